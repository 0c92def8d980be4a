#include "harness/study/graph.hpp"

#include <mutex>
#include <set>
#include <utility>

#include "harness/core/interrupt.hpp"
#include "harness/core/parallel.hpp"

namespace phenoproof {

namespace {

// The steps whose inputs are there. A fit is admitted once it has a thread and its memory, or would be alone.
// Until then, the running steps borrow its thread.
class ReadySteps {
 public:
  explicit ReadySteps(double memory) : memory_(memory) {}

  void add(size_t id, const std::optional<Estimate>& fit) {
    if (fit) {
      waiting_[id] = fit->bytes;
    } else {
      admitted_.emplace(false, id);
      ++newly_admitted_;
    }
  }

  /// How many steps have been admitted since the last call.
  size_t admit() {
    while (!waiting_.empty() && fits_ < thread_count() &&
           (fits_ == 0 || waiting_.begin()->second <= memory_)) {
      const auto fit = waiting_.extract(waiting_.begin());
      admitted_.emplace(true, fit.key());
      memory_ -= fit.mapped();
      ++fits_;
      ++newly_admitted_;
    }
    return std::exchange(newly_admitted_, 0);
  }

  /// Other steps go before fits, so that a model is used and freed as soon as it exists.
  size_t take() { return admitted_.extract(admitted_.begin()).value().second; }

  void release(const Estimate& fit) {
    memory_ += fit.bytes;
    --fits_;
  }

 private:
  double memory_;
  std::map<size_t, double> waiting_;
  std::set<std::pair<bool, size_t>> admitted_;
  int fits_ = 0;
  size_t newly_admitted_ = 0;
};

}  // namespace

size_t Graph::insert(Node node) {
  Hasher key;
  key.add(node.info.identity);
  for (const size_t input : node.inputs) key.add(nodes_[input].key);
  node.key = key.digest();
  const auto [entry, is_new] = by_key_.emplace(node.key, nodes_.size());
  if (is_new) {
    nodes_.push_back(std::move(node));
  } else if (node.info.stored) {
    nodes_[entry->second].info.stored = true;
  }
  return entry->second;
}

Workload Graph::prepare(const Store* store) {
  Workload workload;
  for (size_t id = nodes_.size(); id-- > 0;) {
    Node& node = nodes_[id];
    if (!node.wanted && node.consumers.empty()) continue;
    node.consumers_pending = node.consumers.size();
    if (const auto bytes = store != nullptr && node.info.stored ? store->load(node.key) : std::nullopt) {
      node.result = node.decode(*bytes);
      continue;
    }
    node.to_run = true;
    for (const size_t input : node.inputs) nodes_[input].consumers.push_back(id);
    if (!node.info.fit) continue;
    ++workload.fits;
    workload.seconds += node.info.fit->seconds;
    workload.bytes = std::max(workload.bytes, node.info.fit->bytes);
  }
  return workload;
}

void Graph::execute(Node& node, const Store* store, Progress& progress) const {
  const double seconds = node.info.fit ? node.info.fit->seconds : 0;
  double reported = 0;
  const auto report = [&](double share) {
    stop_if_interrupted();
    progress.advance((share - std::exchange(reported, share)) * seconds);
  };
  for (const size_t input : node.inputs) {
    if (!nodes_[input].result) node.failure = nodes_[input].failure;
  }
  try {
    if (node.failure.empty()) node.result = node.compute(*this, report);
  } catch (const std::bad_alloc&) {
    node.failure = "out of memory";
  } catch (const StepFailure& failure) {
    node.failure = failure.what();
    node.log = failure.log;
  } catch (const std::exception& error) {
    node.failure = *error.what() != '\0' ? error.what() : "unknown error";
  }
  if (node.result && node.info.stored && store != nullptr) store->save(node.key, node.encode(node.result));
  if (node.info.fit) progress.advance((1 - reported) * seconds, 1);
}

Names Graph::failure_logs() const {
  Names logs;
  for (const Node& node : nodes_) {
    if (!node.log.empty() && !position_of(logs, node.log)) logs.push_back(node.log);
  }
  return logs;
}

Names Graph::failures() const {
  Names all;
  for (const Node& node : nodes_) {
    if (!node.failure.empty()) all.push_back(node.failure);
  }
  return distinct(all);
}

void Graph::run(const Store* store, Progress& progress, double memory) {
  ReadySteps ready(memory);
  const auto offer = [&](size_t id) {
    if (nodes_[id].to_run && nodes_[id].inputs_pending == 0) ready.add(id, nodes_[id].info.fit);
  };
  for (size_t id = 0; id < nodes_.size(); ++id) {
    for (const size_t input : nodes_[id].inputs) nodes_[id].inputs_pending += nodes_[input].to_run ? 1U : 0U;
    offer(id);
  }
  std::mutex mutex;
  parallel_jobs(ready.admit(), [&] {
    std::unique_lock lock(mutex);
    Node& node = nodes_[ready.take()];
    lock.unlock();
    execute(node, store, progress);
    lock.lock();
    for (const size_t input : node.inputs) {
      if (--nodes_[input].consumers_pending == 0 && !nodes_[input].wanted) nodes_[input].result.reset();
    }
    if (node.info.fit) ready.release(*node.info.fit);
    for (const size_t consumer : node.consumers) {
      --nodes_[consumer].inputs_pending;
      offer(consumer);
    }
    return ready.admit();
  });
}

}  // namespace phenoproof
