#include <set>

#include "harness/study/graph.hpp"

namespace phenoproof {
namespace {

// Scoring and judging are not estimated, and must not all fall to one shard.
constexpr double kLeastStepSeconds = 1e-4;

}  // namespace

std::vector<size_t> Graph::steps_behind(size_t id) const {
  std::set<size_t> pending{id};
  std::vector<size_t> behind;
  while (!pending.empty()) {
    const Node& node = nodes_[behind.emplace_back(pending.extract(std::prev(pending.end())).value())];
    pending.insert(node.inputs.begin(), node.inputs.end());
  }
  return behind;
}

void Graph::keep_shard(size_t shard, size_t count) {
  const Indices results =
      indices_where(nodes_.size(), [&](size_t id) { return nodes_[id].wanted && nodes_[id].info.stored; });
  std::vector<std::vector<size_t>> needs;
  for (const uint32_t id : results) needs.push_back(steps_behind(id));
  std::vector<std::vector<bool>> has(count, std::vector<bool>(nodes_.size()));
  const auto added_cost = [&](size_t result, size_t to) {
    double seconds = 0;
    for (const size_t id : needs[result])
      seconds += has[to][id] ? 0 : nodes_[id].info.fit.value_or(Estimate{}).seconds + kLeastStepSeconds;
    return seconds;
  };
  std::vector<double> costs;
  for (size_t k = 0; k < results.size(); ++k) costs.push_back(-added_cost(k, 0));
  for (Node& node : nodes_) node.wanted = false;
  std::vector<double> loads(count);
  for (const uint32_t k : order_of(costs)) {
    // Work that is done twice counts double, so a result stays with its fit unless that shard is well behind.
    std::vector<double> ends;
    for (size_t to = 0; to < count; ++to) ends.push_back(loads[to] + 2 * added_cost(k, to));
    const auto best = static_cast<size_t>(std::ranges::min_element(ends) - ends.begin());
    loads[best] += added_cost(k, best);
    for (const size_t id : needs[k]) has[best][id] = true;
    nodes_[results[k]].wanted = best == shard;
  }
}

}  // namespace phenoproof
