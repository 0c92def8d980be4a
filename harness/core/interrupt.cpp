#include "harness/core/interrupt.hpp"

#include <atomic>

namespace phenoproof {
namespace {

std::atomic<bool> is_interrupted{false};

}  // namespace

void set_interrupted(bool set) { is_interrupted = set; }

bool interrupted() { return is_interrupted.load(std::memory_order_relaxed); }

void stop_if_interrupted() {
  if (interrupted()) throw Interrupted{};
}

}  // namespace phenoproof
