#include "harness/core/files.hpp"

#include <cctype>
#include <fstream>
#include <random>
#include <sstream>

#include "harness/core/error.hpp"
#include "harness/core/hash.hpp"

namespace phenoproof {

std::string read_file(const Path& path) {
  const std::ifstream file(path, std::ios::binary);
  if (!file || is_directory(path)) {
    throw InputError("{}: cannot be read: {}.", path.string(),
                     file ? "it is a folder" : std::generic_category().message(errno));
  }
  std::ostringstream bytes;
  bytes << file.rdbuf();
  return std::move(bytes).str();
}

void write_file(const Path& path, std::string_view bytes) {
  std::ofstream file(path, std::ios::binary);
  file.write(bytes.data(), std::ssize(bytes));
  file.close();
  if (!file) throw std::system_error(errno, std::generic_category(), "cannot write " + path.string());
}

// The name is random because runs on several hosts may share a folder.
PendingFile::PendingFile(Path destination)
    : destination_(std::move(destination)),
      temporary_(destination_.parent_path() /
                 fmt::format(".{}.{:08x}.part", destination_.filename().string(), std::random_device{}())) {
  if (destination_.has_parent_path()) create_directories(destination_.parent_path());
}

PendingFile::~PendingFile() {
  std::error_code ignored;
  remove(temporary_, ignored);
}

void PendingFile::commit() { rename(temporary_, destination_); }

std::string file_name_for(std::string_view name) {
  std::string safe;
  for (const char letter : name.substr(0, 80)) {
    const bool inner = !safe.empty() && (letter == '.' || letter == '-');
    safe += std::isalnum(static_cast<unsigned char>(letter)) != 0 || inner ? letter : '_';
  }
  return safe == name && !safe.empty() ? safe : safe + "-" + hash_of(name).hex().substr(0, 8);
}

}  // namespace phenoproof
