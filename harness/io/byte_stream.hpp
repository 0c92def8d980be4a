#pragma once

#include <cstdio>
#include <memory>
#include <vector>

#include "harness/core/files.hpp"

struct inflate_state;

namespace phenoproof {

/// The bytes of a file, unpacked if it is gzipped. A damaged or unfinished gzip stream is an InputError.
class ByteStream {
 public:
  explicit ByteStream(const Path& path);

  /// Returns how many bytes it gave, which is `count` unless the file has ended.
  size_t read(char* to, size_t count);
  /// How far into the file it is, from 0 to 1.
  double share_read() const;

 private:
  size_t read_stored(char* to, size_t count);
  bool has_input();
  size_t unpack(char* to, size_t count);

  Path path_;
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_;
  size_t bytes_read_ = 0;
  std::vector<char> input_;
  size_t input_used_ = 0;
  /// Null for a plain file.
  std::shared_ptr<inflate_state> gzip_;
};

}  // namespace phenoproof
