#pragma once

#include <chrono>
#include <cstdio>

#include "harness/core/error.hpp"
#include "harness/core/files.hpp"

namespace phenoproof {

/// Its text is the reason alone, as in "the server answered 404".
class DownloadFailed : public InputError {
 public:
  using InputError::InputError;
};

struct DownloadOptions {
  /// For progress; a null stream shows none.
  std::FILE* log = nullptr;
  /// Nothing is fetched or written.
  bool dry_run = false;
  int attempts = 4;
  /// It doubles after each attempt.
  std::chrono::milliseconds first_pause{500};
  /// How long a server may take to connect, or send next to nothing.
  std::chrono::seconds patience{30};
};

/// In lower-case hexadecimal.
std::string sha256_of(const Path& file);

/// Where a download is kept: phenoproof/downloads/SHA256/NAME in the user's cache folder.
Path download_path(const std::string& sha256, const Path& name);

/// Makes `destination` a file with this hash, fetching it over http or https unless it already is one. The
/// file takes its name only once it is checked, and runs that want the same one take turns.
void download(const std::string& url, const std::string& sha256, const Path& destination,
              const DownloadOptions& options);

}  // namespace phenoproof
