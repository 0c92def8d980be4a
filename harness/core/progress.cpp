#include "harness/core/progress.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>

namespace phenoproof {

Progress::Progress(std::FILE* stream, double total_work, size_t total_items, std::string unit)
    : stream_(total_items > 0 ? stream : nullptr),
      terminal_(stream_ != nullptr && isatty(fileno(stream_)) != 0),
      total_work_(total_work),
      total_items_(total_items),
      unit_(std::move(unit)) {}

Progress::~Progress() {
  if (terminal_) std::fputs("\r\033[K", stream_);
}

void Progress::advance(double work, size_t items) {
  if (stream_ == nullptr) return;
  const std::scoped_lock lock(mutex_);
  work_ += work;
  items_ += items;
  const double share = std::clamp(work_ / total_work_, 0.0, 1.0);
  const double elapsed = std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
  const int tenths = static_cast<int>(share * 10);
  const double pause = elapsed - shown_at_;
  const bool due = terminal_ ? pause > 0.1 : (tenths > shown_tenths_ && pause > 1) || pause > 60;
  if (!due || share == 0) return;
  shown_at_ = elapsed;
  shown_tenths_ = tenths;
  const std::string state =
      fmt::format("{:3.0f}%  {}/{} {}  {} left", std::floor(share * 100), items_, total_items_, unit_,
                  describe_duration(elapsed * (1 - share) / share));
  const std::string bar(static_cast<size_t>(share * 30), '#');
  const std::string line = terminal_ ? fmt::format("\r[{:-<30}] {}\033[K", bar, state) : state + "\n";
  std::fputs(line.c_str(), stream_);
  std::fflush(stream_);
}

std::string describe_duration(double seconds) {
  const auto whole = static_cast<long>(std::ceil(seconds));
  if (whole < 60) return fmt::format("{} s", whole);
  if (whole < 3600) return fmt::format("{} min {:02} s", whole / 60, whole % 60);
  return fmt::format("{} h {:02} min", whole / 3600, whole / 60 % 60);
}

}  // namespace phenoproof
