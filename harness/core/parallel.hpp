#pragma once

#include <cstddef>
#include <functional>

#include "harness/core/indices.hpp"

namespace phenoproof {

/// 0 means OpenMP's default: OMP_NUM_THREADS, or every core.
void set_thread_count(int threads);
int thread_count();

/// Calls `run_one` once for each job that is ready. It returns how many more jobs it has made ready. The
/// first exception stops new jobs and is rethrown.
void parallel_jobs(size_t ready, const std::function<size_t()>& run_one);

/// Calls `body` for 0 to count - 1 and rethrows the first exception. Inside a job or another loop it borrows
/// whichever threads are idle.
void parallel_for(size_t count, const std::function<void(size_t)>& body);

inline size_t block_count(size_t count, size_t block_size) { return (count + block_size - 1) / block_size; }

struct Block {
  size_t index;
  size_t begin;
  size_t end;

  size_t size() const { return end - begin; }
  Indices indices() const {
    Indices indices(size());
    std::ranges::iota(indices, static_cast<uint32_t>(begin));
    return indices;
  }
};

/// parallel_for over consecutive blocks. They do not depend on the thread count, so neither do their sums.
void parallel_blocks(size_t count, size_t block_size, const std::function<void(const Block&)>& body);

}  // namespace phenoproof
