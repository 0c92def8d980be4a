#include "harness/io/hdf5_guard.hpp"

#include <unistd.h>

#include <atomic>

#include "harness/core/text.hpp"

namespace phenoproof {
namespace {

std::atomic<const std::string*> guarded_line;

void end_as_bad_input(int /*signal*/) {
  const std::string& line = *guarded_line;
  [[maybe_unused]] const ssize_t written = write(STDERR_FILENO, line.data(), line.size());
  _exit(2);
}

}  // namespace

Hdf5Guard::Hdf5Guard(const std::string& message, size_t seconds)
    : line_("error: " + printable(message) + "\n") {
  guarded_line = &line_;
  struct sigaction action{};
  action.sa_handler = end_as_bad_input;
  for (size_t i = 0; i < kSignals.size(); ++i) sigaction(kSignals[i], &action, &earlier_[i]);
  sigevent event{};
  event.sigev_notify = SIGEV_SIGNAL;
  event.sigev_signo = SIGVTALRM;
  timed_ = timer_create(CLOCK_THREAD_CPUTIME_ID, &event, &timer_) == 0;
  const itimerspec once{{}, {static_cast<time_t>(seconds), 0}};
  if (timed_) timer_settime(timer_, 0, &once, nullptr);
}

Hdf5Guard::~Hdf5Guard() {
  if (timed_) timer_delete(timer_);
  for (size_t i = 0; i < kSignals.size(); ++i) sigaction(kSignals[i], &earlier_[i], nullptr);
}

}  // namespace phenoproof
