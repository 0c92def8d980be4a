#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace phenoproof {

using Path = std::filesystem::path;

std::string read_file(const Path& path);

/// Throws std::system_error if any byte could not be written.
void write_file(const Path& path, std::string_view bytes);

/// A file that takes its name only once it is whole. It is removed if it is never committed.
class PendingFile {
 public:
  explicit PendingFile(Path destination);
  ~PendingFile();
  PendingFile(const PendingFile&) = delete;
  PendingFile& operator=(const PendingFile&) = delete;

  /// Where to write.
  const Path& path() const { return temporary_; }
  const Path& destination() const { return destination_; }
  void commit();

 private:
  Path destination_;
  Path temporary_;
};

/// A user's name as one safe path component. Different names stay different.
std::string file_name_for(std::string_view name);

}  // namespace phenoproof
