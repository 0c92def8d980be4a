#include "harness/core/process.hpp"
#include "harness/core/interrupt.hpp"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>
#include <array>
#include <chrono>
#include <csignal>
#include <system_error>
#include <utility>

namespace phenoproof {
namespace {

constexpr size_t kMostOutput = size_t{1} << 20U;
constexpr int kPollMilliseconds = 20;

class Pipe {
 public:
  Pipe() {
    if (pipe2(ends_.data(), O_CLOEXEC) != 0)
      throw std::system_error(errno, std::generic_category(), "cannot make a pipe");
  }
  ~Pipe() {
    close_writer();
    close(ends_[0]);
  }
  Pipe(const Pipe&) = delete;
  Pipe& operator=(const Pipe&) = delete;

  int reader() const { return ends_[0]; }
  int writer() const { return ends_[1]; }
  void close_writer() {
    if (ends_[1] >= 0) close(std::exchange(ends_[1], -1));
  }

 private:
  std::array<int, 2> ends_{};
};

std::vector<char*> pointers_to(Names& texts) {
  std::vector<char*> pointers;
  for (std::string& text : texts) pointers.push_back(text.data());
  pointers.push_back(nullptr);
  return pointers;
}

// Into a process group, or with 0 a new one. A stream that is negative is /dev/null.
pid_t spawn(Names arguments, const ProgramOptions& options, pid_t group, int input, int output) {
  Names environment;
  for (char** entry = environ; *entry != nullptr; ++entry) environment.emplace_back(*entry);
  for (const std::string& entry : options.defaults) {
    if (std::getenv(entry.substr(0, entry.find('=')).c_str()) == nullptr) environment.push_back(entry);
  }
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  for (const auto& [stream, given] :
       {std::pair(STDIN_FILENO, input), {STDOUT_FILENO, output}, {STDERR_FILENO, output}})
    given >= 0 ? posix_spawn_file_actions_adddup2(&actions, given, stream)
               : posix_spawn_file_actions_addopen(&actions, stream, "/dev/null", O_RDWR, 0);
  if (!options.folder.empty()) posix_spawn_file_actions_addchdir_np(&actions, options.folder.c_str());
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
  posix_spawnattr_setpgroup(&attributes, group);
  pid_t child = 0;
  const int error = posix_spawnp(&child, arguments[0].c_str(), &actions, &attributes,
                                 pointers_to(arguments).data(), pointers_to(environment).data());
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) throw std::system_error(error, std::generic_category(), "cannot run " + arguments[0]);
  return child;
}

// A process group whose leader ends it once our end of a pipe closes, which happens however we die.
class WatchedGroup {
 public:
  explicit WatchedGroup(const Path& scratch)
      : leader_(
            spawn({"/bin/sh", "-c",
                   R"(trap '' TERM; read -r _; kill -TERM 0; [ -z "$1" ] || rm -rf -- "$1"; kill -KILL 0)",
                   "watch", scratch.string()},
                  {}, 0, lifeline_.reader(), -1)) {}
  ~WatchedGroup() {
    end();
    waitpid(leader_, nullptr, 0);
  }
  WatchedGroup(const WatchedGroup&) = delete;
  WatchedGroup& operator=(const WatchedGroup&) = delete;

  pid_t id() const { return leader_; }
  void end() const { kill(-leader_, SIGKILL); }

 private:
  Pipe lifeline_;
  pid_t leader_;
};

// False if nothing came in that time, or the stream has ended.
bool read_some(int stream, int milliseconds, std::string& output) {
  pollfd waited{stream, POLLIN, 0};
  std::array<char, 1U << 16U> buffer{};
  if (poll(&waited, 1, milliseconds) <= 0) return false;
  const ssize_t count = read(stream, buffer.data(), buffer.size());
  if (count > 0) output.append(buffer.data(), static_cast<size_t>(count));
  if (output.size() > 2 * kMostOutput) output.erase(0, output.size() - kMostOutput);
  // A closed stream is always ready, and its program is about to end.
  if (count <= 0) poll(nullptr, 0, std::min(milliseconds, 1));
  return count > 0;
}

}  // namespace

ProgramResult run_program(const Names& arguments, const ProgramOptions& options) {
  const WatchedGroup group(options.scratch);
  Pipe output;
  const pid_t child = spawn(arguments, options, group.id(), -1, output.writer());
  output.close_writer();
  const auto start = std::chrono::steady_clock::now();
  ProgramResult result;
  int status = 0;
  while (waitpid(child, &status, WNOHANG) == 0) {
    read_some(output.reader(), kPollMilliseconds, result.output);
    const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start;
    if (!interrupted() && (options.timeout == 0 || elapsed.count() < options.timeout)) continue;
    result.timed_out = true;
    group.end();
    kill(child, SIGKILL);
  }
  stop_if_interrupted();
  group.end();
  while (read_some(output.reader(), 0, result.output)) {
  }
  result.status = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
  return result;
}

}  // namespace phenoproof
