#pragma once

#include <unistd.h>

#include <cstdint>
#include <cstdlib>

#include "harness/core/error.hpp"
#include "harness/core/files.hpp"
#include "harness/core/parallel.hpp"

/// Defines libFuzzer's entry point as a function of `std::string_view bytes`.
#define FUZZ(bytes)                                                         \
  static void fuzz(std::string_view);                                       \
  extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) { \
    phenoproof::set_thread_count(1);                                        \
    fuzz({reinterpret_cast<const char*>(data), size});                      \
    return 0;                                                               \
  }                                                                         \
  static void fuzz(std::string_view bytes)

namespace phenoproof {

/// The bytes as a file in the temporary folder, which each call overwrites.
inline Path as_file(std::string_view bytes, std::string_view extension) {
  Path path = std::filesystem::temp_directory_path() / fmt::format("input{}{}", getpid(), extension);
  write_file(path, bytes);
  return path;
}

/// Whether `read` accepts its input. Any exception but an InputError is a finding.
template <class Read>
bool accepts(const Read& read) {
  try {
    read();
    return true;
  } catch (const InputError&) {
    return false;
  }
}

inline void require(bool holds) {
  if (!holds) std::abort();
}

}  // namespace phenoproof
