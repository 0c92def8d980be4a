#pragma once

#include <atomic>
#include <optional>

#include "harness/core/files.hpp"
#include "harness/core/hash.hpp"

namespace phenoproof {

/// The results of costly steps, one file a key. An entry appears whole or not at all and carries a checksum,
/// so runs may share a folder and be killed at any moment.
class Store {
 public:
  /// `build` identifies the code: entries of other builds are never served.
  Store(Path folder, std::string build, bool reuse)
      : folder_(std::move(folder)), build_(std::move(build)), reuse_(reuse) {}

  /// Nothing if the entry is absent or damaged.
  std::optional<std::string> load(const Digest& key) const;
  /// A failure is only counted, since the run still has the result.
  void save(const Digest& key, const std::string& bytes) const;
  size_t failed_saves() const { return failed_saves_; }

 private:
  Path path_of(const Digest& key) const;

  Path folder_;
  std::string build_;
  bool reuse_;
  mutable std::atomic<size_t> failed_saves_{0};
};

}  // namespace phenoproof
