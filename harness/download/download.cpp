#include "harness/download/download.hpp"

#include <fcntl.h>
#include <fmt/ranges.h>
#include <openssl/evp.h>
#include <sys/file.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <csignal>
#include <fstream>
#include <memory>
#include <thread>

#include "harness/core/interrupt.hpp"
#include "harness/core/text.hpp"
#include "harness/download/transfer.hpp"

namespace phenoproof {
namespace {

std::atomic<int> deferred_signal = 0;

// Ctrl-C and its like take effect when this ends, once the partial file has been removed.
class DeferredSignals {
 public:
  DeferredSignals() {
    for (auto& [number, handler] : earlier_) {
      handler = std::signal(number, [](int caught) { deferred_signal = caught; });
      if (handler == SIG_IGN) std::signal(number, SIG_IGN);
    }
  }
  ~DeferredSignals() {
    for (const auto& [number, handler] : earlier_) std::signal(number, handler);
    if (const int caught = deferred_signal.exchange(0)) std::raise(caught);
  }
  DeferredSignals(const DeferredSignals&) = delete;
  DeferredSignals& operator=(const DeferredSignals&) = delete;

 private:
  std::array<std::pair<int, void (*)(int)>, 3> earlier_{
      {{SIGINT, nullptr}, {SIGTERM, nullptr}, {SIGHUP, nullptr}}};
};

// It only saves a second transfer, so a file system without locks does no harm.
class FolderLock {
 public:
  explicit FolderLock(const Path& folder) : descriptor_(open(folder.c_str(), O_RDONLY | O_CLOEXEC)) {
    flock(descriptor_, LOCK_EX);
  }
  ~FolderLock() { close(descriptor_); }
  FolderLock(const FolderLock&) = delete;
  FolderLock& operator=(const FolderLock&) = delete;

 private:
  int descriptor_;
};

// What a run left when it was killed outright. A recent part may be another host's, which the lock misses.
void remove_abandoned_parts(const Path& folder) {
  const auto long_ago = std::filesystem::file_time_type::clock::now() - std::chrono::minutes(10);
  std::error_code ignored;
  for (const auto& entry : std::filesystem::directory_iterator(folder)) {
    if (entry.path().extension() == ".part" && entry.last_write_time(ignored) < long_ago)
      remove(entry.path(), ignored);
  }
}

Transfer attempt_download(const std::string& url, const std::string& sha256, const Path& destination,
                          const DownloadOptions& options) {
  const DeferredSignals signals;
  PendingFile pending(destination);
  Transfer result =
      transfer(url, pending.path(), options, [] { return deferred_signal != 0 || interrupted(); });
  stop_if_interrupted();
  if (!result.fault.empty()) return result;
  if (const std::string found = sha256_of(pending.path()); found == sha256) {
    pending.commit();
  } else {
    result.fault = fmt::format("its {} have the sha256 {}, not {}",
                               count_of(file_size(pending.path()), "byte"), found, sha256);
  }
  return result;
}

void download_in_turn(const std::string& url, const std::string& sha256, const Path& destination,
                      const DownloadOptions& options) {
  const auto say = [&](const std::string& line) {
    if (options.log != nullptr) fmt::print(options.log, "{}\n", printable(line));
  };
  create_directories(destination.parent_path());
  const FolderLock lock(destination.parent_path());
  if (exists(destination) && sha256_of(destination) == sha256) return;
  remove(destination);
  remove_abandoned_parts(destination.parent_path());
  say(fmt::format("Downloading {} to {}", url, destination.string()));
  for (int attempt = 1;; ++attempt) {
    const Transfer result = attempt_download(url, sha256, destination, options);
    if (result.fault.empty()) return;
    if (!result.worth_repeating || attempt >= options.attempts) throw DownloadFailed("{}", result.fault);
    say(fmt::format("Attempt {} of {} failed: {}.", attempt, options.attempts, result.fault));
    std::this_thread::sleep_for(options.first_pause * (1 << (attempt - 1)));
  }
}

}  // namespace

std::string sha256_of(const Path& file) {
  std::ifstream stream(file, std::ios::binary);
  const std::unique_ptr<EVP_MD_CTX, void (*)(EVP_MD_CTX*)> state(EVP_MD_CTX_new(), EVP_MD_CTX_free);
  EVP_DigestInit_ex(state.get(), EVP_sha256(), nullptr);
  std::string piece(size_t{1} << 18U, '\0');
  while (stream.read(piece.data(), std::ssize(piece)).gcount() > 0)
    EVP_DigestUpdate(state.get(), piece.data(), static_cast<size_t>(stream.gcount()));
  if (!stream.eof())
    throw InputError("{}: cannot be read: {}.", file.string(), std::generic_category().message(errno));
  std::array<unsigned char, 32> digest{};
  EVP_DigestFinal_ex(state.get(), digest.data(), nullptr);
  return fmt::format("{:02x}", fmt::join(digest, ""));
}

Path download_path(const std::string& sha256, const Path& name) {
  for (const auto& [variable, inner] : {std::pair("XDG_CACHE_HOME", ""), std::pair("HOME", ".cache")}) {
    const char* const folder = std::getenv(variable);
    if (folder != nullptr && Path(folder).is_absolute())
      return Path(folder) / inner / "phenoproof" / "downloads" / sha256 / name.filename();
  }
  throw DownloadFailed("neither XDG_CACHE_HOME nor HOME names a folder to keep it in");
}

void download(const std::string& url, const std::string& sha256, const Path& destination,
              const DownloadOptions& options) {
  try {
    download_in_turn(url, sha256, destination, options);
  } catch (const std::filesystem::filesystem_error& error) {
    throw DownloadFailed("cannot write in {}: {}", destination.parent_path().string(),
                         error.code().message());
  }
}

}  // namespace phenoproof
