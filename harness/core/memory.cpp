#include "harness/core/memory.hpp"

#include <cstdlib>
#include <fstream>
#include <limits>

#include "harness/core/error.hpp"
#include "harness/core/files.hpp"
#include "harness/core/text.hpp"

namespace phenoproof {
namespace {

constexpr double kNoLimit = std::numeric_limits<double>::infinity();

std::optional<double> bytes_listed(const char* file, std::string_view key) {
  std::ifstream lines(file);
  double kilobytes = 0;
  for (std::string word; lines >> word;) {
    if (word == key && lines >> kilobytes) return 1024 * kilobytes;
  }
  return {};
}

// The least of this process's control groups and their parents, of either version.
double group_limit() {
  double least = kNoLimit;
  std::ifstream groups("/proc/self/cgroup");
  for (std::string line; std::getline(groups, line);) {
    const bool unified = line.starts_with("0::");
    if (!unified && !line.contains(":memory:")) continue;
    Path folder = unified ? "/sys/fs/cgroup" : "/sys/fs/cgroup/memory";
    for (const std::string& part : split_words("./" + line.substr(line.rfind(':') + 1), "/")) {
      folder /= part;
      if (double limit = 0;
          std::ifstream(folder / (unified ? "memory.max" : "memory.limit_in_bytes")) >> limit)
        least = std::min(least, limit);
    }
  }
  return least;
}

}  // namespace

double free_memory() {
  const double used = bytes_listed("/proc/self/status", "RssAnon:").value_or(0);
  if (const char* given = std::getenv("PHENOPROOF_MEMORY_GB"); given != nullptr && *given != '\0') {
    const double gigabytes = parse_number(given).value_or(0);
    if (gigabytes <= 0)
      throw InputError("PHENOPROOF_MEMORY_GB: expected a number above 0, found '{}'.", given);
    return std::max(0.0, 1e9 * gigabytes - used);
  }
  return std::max(
      0.0, std::min(bytes_listed("/proc/meminfo", "MemAvailable:").value_or(kNoLimit), group_limit() - used));
}

void require_memory(double bytes, const std::string& for_what) {
  if (const double free = free_memory(); bytes > free) {
    throw InputError(
        "{} would need about {} more memory, but {} is free. Use fewer cells or a larger machine, or set "
        "PHENOPROOF_MEMORY_GB to what may be used.",
        for_what, describe_bytes(bytes), describe_bytes(free));
  }
}

std::string describe_bytes(double bytes) {
  return bytes < 1e9 ? fmt::format("{:.0f} MB", bytes / 1e6) : fmt::format("{:.1f} GB", bytes / 1e9);
}

}  // namespace phenoproof
