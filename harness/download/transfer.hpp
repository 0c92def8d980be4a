#pragma once

#include <functional>

#include "harness/download/download.hpp"

namespace phenoproof {

struct Transfer {
  /// Empty if the body arrived.
  std::string fault;
  /// Another attempt may end otherwise: the fault may pass, or a body of unstated length may have been cut.
  bool worth_repeating = false;
};

/// One attempt to write a URL's body to a file. It ends within a second of `stopped` turning true.
Transfer transfer(const std::string& url, const Path& file, const DownloadOptions& options,
                  const std::function<bool()>& stopped);

}  // namespace phenoproof
