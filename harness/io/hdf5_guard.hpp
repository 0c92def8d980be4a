#pragma once

#include <array>
#include <csignal>
#include <ctime>
#include <string>

namespace phenoproof {

/// The HDF5 library trusts the heap that holds a file's text, and crashes or spins when that is damaged.
/// Nothing can be thrown from there. So while this lives, a crash or `seconds` of this thread's processor
/// time prints the message and ends the program with the status of bad input. Only one may live at a time.
class Hdf5Guard {
 public:
  Hdf5Guard(const std::string& message, size_t seconds);
  ~Hdf5Guard();
  Hdf5Guard(const Hdf5Guard&) = delete;
  Hdf5Guard& operator=(const Hdf5Guard&) = delete;

 private:
  static constexpr std::array kSignals{SIGSEGV, SIGBUS, SIGABRT, SIGFPE, SIGVTALRM};

  std::string line_;
  std::array<struct sigaction, kSignals.size()> earlier_{};
  timer_t timer_{};
  bool timed_ = false;
};

}  // namespace phenoproof
