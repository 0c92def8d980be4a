#include "harness/core/parallel.hpp"
#include "harness/core/interrupt.hpp"

#include <omp.h>

#include <algorithm>
#include <atomic>
#include <exception>
#include <mutex>

namespace phenoproof {
namespace {

std::atomic<int> requested_threads{0};
// Threads of the current team that run neither a job nor part of a loop.
std::atomic<int> idle_threads{0};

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

// Workers are OpenMP tasks that end when nothing is ready, which leaves their threads free to join the loops
// inside the jobs that still run.
class JobQueue {
 public:
  explicit JobQueue(const std::function<size_t()>& run_one) : run_one_(run_one) {}

  void add(size_t jobs, int taken_by_caller) {
    std::unique_lock lock(mutex_);
    ready_ += jobs;
    const int wanted = static_cast<int>(ready_) - taken_by_caller;
    const int hired = std::clamp(wanted, 0, omp_get_num_threads() - workers_);
    workers_ += hired;
    idle_threads -= hired;
    lock.unlock();
    for (int i = 0; i < hired; ++i) {
#pragma omp task
      work();
    }
  }

  void rethrow() const { failure_.rethrow(); }

 private:
  void work() {
    std::unique_lock lock(mutex_);
    while (ready_ > 0 && !failure_.raised()) {
      --ready_;
      lock.unlock();
      failure_.guard([&] { add(run_one_(), 1); });
      lock.lock();
    }
    --workers_;
    ++idle_threads;
  }

  const std::function<size_t()>& run_one_;
  std::mutex mutex_;
  size_t ready_ = 0;
  int workers_ = 0;
  FirstException failure_;
};

void share_loop(size_t count, const std::function<void(size_t)>& body) {
  std::atomic<size_t> next{0};
  FirstException failure;
  const auto work = [&] {
    for (size_t i = next++; i < count && !failure.raised(); i = next++) failure.guard([&] { body(i); });
  };
  const int helpers = std::clamp(idle_threads.load(), 0, static_cast<int>(std::min<size_t>(count - 1, 4096)));
  idle_threads -= helpers;
#pragma omp taskgroup
  {
    for (int i = 0; i < helpers; ++i) {
#pragma omp task shared(work)
      {
        work();
        ++idle_threads;
      }
    }
    work();
  }
  failure.rethrow();
}

}  // namespace

void set_thread_count(int threads) { requested_threads = threads; }

int thread_count() { return requested_threads > 0 ? requested_threads.load() : omp_get_max_threads(); }

void parallel_jobs(size_t ready, const std::function<size_t()>& run_one) {
  JobQueue queue(run_one);
#pragma omp parallel num_threads(thread_count())
#pragma omp single
  {
    idle_threads = omp_get_num_threads();
    queue.add(ready, 0);
  }
  queue.rethrow();
}

void parallel_for(size_t count, const std::function<void(size_t)>& body) {
  if (count <= 1 || thread_count() == 1) {
    for (size_t i = 0; i < count; ++i) {
      stop_if_interrupted();
      body(i);
    }
  } else if (omp_get_level() > 0) {
    share_loop(count, body);
  } else {
    parallel_jobs(1, [&] {
      share_loop(count, body);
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
