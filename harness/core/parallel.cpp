#include "harness/core/parallel.hpp"
#include "harness/core/interrupt.hpp"

#include <omp.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <exception>
#include <mutex>
#include <thread>
#include <utility>

namespace phenoproof {
namespace {

std::atomic<int> requested_threads{0};

class FirstException {
 public:
  template <class Action>
  void guard(const Action& action) noexcept {
    try {
      stop_if_interrupted();
      action();
    } catch (...) {
      if (!raised_.exchange(true)) exception_ = std::current_exception();
    }
  }
  bool raised() const { return raised_; }
  void rethrow() const {
    if (raised_) std::rethrow_exception(exception_);
  }

 private:
  std::atomic<bool> raised_{false};
  std::exception_ptr exception_;
};

struct Loop;
// The innermost one whose body this thread is in.
thread_local const Loop* current_loop = nullptr;

struct Loop {
  size_t count;
  const std::function<void(size_t)>& body;
  const Loop* outer = current_loop;
  std::atomic<size_t> next{0};
  FirstException failure = {};
  // The threads in it besides its owner.
  int helpers = 0;

  bool is_open() const { return next < count && !failure.raised(); }
  // Every loop is inside null.
  bool is_inside(const Loop* other) const {
    return outer == other || (outer != nullptr && outer->is_inside(other));
  }

  void work() {
    const Loop* const before = std::exchange(current_loop, this);
    for (size_t i = next++; i < count && !failure.raised(); i = next++) failure.guard([&] { body(i); });
    current_loop = before;
  }
};

// The threads of one OpenMP region. Each runs a job if one is ready, and otherwise joins a loop of a running
// job. OpenMP's own tasks would do, but they crash LLVM's runtime, which conda puts in place of GCC's.
class Team {
 public:
  Team(size_t ready, const std::function<size_t()>& run_one) : run_one_(run_one), ready_(ready) {}

  void work() {
    std::unique_lock lock(mutex_);
    while (has_job() || running_ > 0) has_job() ? run_job(lock) : help_inside(nullptr, lock);
  }

  void share(size_t count, const std::function<void(size_t)>& body) {
    Loop loop{count, body};
    std::unique_lock lock(mutex_);
    loops_.push_back(&loop);
    announce_change();
    lock.unlock();
    loop.work();
    lock.lock();
    std::erase(loops_, &loop);
    // Any other loop could keep it long after this one is done.
    while (loop.helpers > 0) help_inside(&loop, lock);
    loop.failure.rethrow();
  }

  void rethrow() const { failure_.rethrow(); }

 private:
  using Lock = std::unique_lock<std::mutex>;

  bool has_job() const { return ready_ > 0 && !failure_.raised(); }

  void run_job(Lock& lock) {
    --ready_;
    ++running_;
    lock.unlock();
    size_t more = 0;
    failure_.guard([&] { more = run_one_(); });
    lock.lock();
    ready_ += more;
    --running_;
    announce_change();
  }

  // Joins an open loop, or waits for a change.
  void help_inside(const Loop* outer, Lock& lock) {
    const auto open = std::ranges::find_if(
        loops_, [&](const Loop* loop) { return loop->is_open() && loop->is_inside(outer); });
    if (open == loops_.end()) return await_change(lock);
    Loop& loop = **open;
    ++loop.helpers;
    lock.unlock();
    loop.work();
    lock.lock();
    if (--loop.helpers == 0) announce_change();
  }

  void announce_change() {
    ++changes_;
    changes_.notify_all();
  }

  // A training step's loops follow each other sooner than a sleeping thread wakes.
  void await_change(Lock& lock) {
    const uint32_t seen = changes_;
    lock.unlock();
    const auto bedtime = std::chrono::steady_clock::now() + std::chrono::microseconds(200);
    while (changes_ == seen && std::chrono::steady_clock::now() < bedtime) std::this_thread::yield();
    changes_.wait(seen);
    lock.lock();
  }

  const std::function<size_t()>& run_one_;
  std::mutex mutex_;
  size_t ready_;
  size_t running_ = 0;
  std::vector<Loop*> loops_;
  std::atomic<uint32_t> changes_{0};
  FirstException failure_;
};

thread_local Team* own_team = nullptr;

}  // namespace

void set_thread_count(int threads) { requested_threads = threads; }

int thread_count() { return requested_threads > 0 ? requested_threads.load() : omp_get_max_threads(); }

void parallel_jobs(size_t ready, const std::function<size_t()>& run_one) {
  Team team(ready, run_one);
#pragma omp parallel num_threads(thread_count())
  {
    Team* const outer = std::exchange(own_team, &team);
    team.work();
    own_team = outer;
  }
  team.rethrow();
}

void parallel_for(size_t count, const std::function<void(size_t)>& body) {
  if (count <= 1 || thread_count() == 1) {
    for (size_t i = 0; i < count; ++i) {
      stop_if_interrupted();
      body(i);
    }
  } else if (own_team != nullptr) {
    own_team->share(count, body);
  } else {
    parallel_jobs(1, [&] {
      own_team->share(count, body);
      return size_t{0};
    });
  }
}

void parallel_blocks(size_t count, size_t block_size, const std::function<void(const Block&)>& body) {
  parallel_for(block_count(count, block_size), [&](size_t index) {
    body({index, index * block_size, std::min(count, (index + 1) * block_size)});
  });
}

}  // namespace phenoproof
