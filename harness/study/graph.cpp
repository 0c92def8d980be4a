#include "harness/study/graph.hpp"

#include <mutex>
#include <set>
#include <utility>

#include "harness/core/interrupt.hpp"
#include "harness/core/parallel.hpp"

namespace phenoproof {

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

void Graph::run(const Store* store, Progress& progress) {
  // Other steps go before fits, so that a model is used and freed as soon as it exists.
  std::set<std::pair<bool, size_t>> ready;
  const auto offer = [&](size_t id) {
    if (nodes_[id].to_run && nodes_[id].inputs_pending == 0)
      ready.emplace(nodes_[id].info.fit.has_value(), id);
  };
  for (size_t id = 0; id < nodes_.size(); ++id) {
    for (const size_t input : nodes_[id].inputs) nodes_[id].inputs_pending += nodes_[input].to_run ? 1U : 0U;
    offer(id);
  }
  std::mutex mutex;
  parallel_jobs(ready.size(), [&] {
    std::unique_lock lock(mutex);
    Node& node = nodes_[ready.extract(ready.begin()).value().second];
    lock.unlock();
    execute(node, store, progress);
    lock.lock();
    for (const size_t input : node.inputs) {
      if (--nodes_[input].consumers_pending == 0 && !nodes_[input].wanted) nodes_[input].result.reset();
    }
    const size_t waiting = ready.size();
    for (const size_t consumer : node.consumers) {
      --nodes_[consumer].inputs_pending;
      offer(consumer);
    }
    return ready.size() - waiting;
  });
}

}  // namespace phenoproof
