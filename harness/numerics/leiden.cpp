#include "harness/numerics/leiden.hpp"

#include <deque>

#include "harness/core/parallel.hpp"
#include "harness/numerics/ranks.hpp"

namespace phenoproof {
namespace {

// Rounds end when modularity gains less than this.
constexpr double kLeastGain = 2e-5;
constexpr size_t kMostRounds = 20;
// Smaller graphs are clustered several times, and the best is kept.
constexpr size_t kNodesOverAllStarts = 40'000;
constexpr size_t kMostStarts = 4;

Numbers degrees_of(const WeightedGraph& graph) {
  Numbers degrees(graph.nodes());
  for (size_t node = 0; node < graph.nodes(); ++node) {
    for (const Edge& edge : graph.edges_of(node)) degrees[node] += edge.weight;
  }
  return degrees;
}

Numbers totals_by(const Indices& clusters, const Numbers& degrees) {
  Numbers totals(clusters.size());
  for (size_t node = 0; node < clusters.size(); ++node) totals[clusters[node]] += degrees[node];
  return totals;
}

// Numbers the clusters from 0 in the order that they occur, and says how many there are.
uint32_t renumber(Indices& clusters, size_t bound) {
  Indices number(bound, kAbsent);
  uint32_t count = 0;
  for (uint32_t& cluster : clusters) {
    if (number[cluster] == kAbsent) number[cluster] = count++;
    cluster = number[cluster];
  }
  return count;
}

// The weight from one node or group to each cluster that it touches.
class Links {
 public:
  explicit Links(size_t clusters) : weights_(clusters) {}

  void add(uint32_t cluster, float weight) {
    if (weight <= 0) return;
    if (weights_[cluster] == 0) touched_.push_back(cluster);
    weights_[cluster] += weight;
  }
  void clear() {
    for (const uint32_t cluster : touched_) weights_[cluster] = 0;
    touched_.clear();
  }
  const Indices& touched() const { return touched_; }
  double to(uint32_t cluster) const { return weights_[cluster]; }

 private:
  Numbers weights_;
  Indices touched_;
};

// One level of aggregation. Edges within a node are dropped, and live on in its degree.
struct Level {
  const WeightedGraph& graph;
  const Numbers& degrees;
  /// The resolution over the sum of all degrees.
  double cost;

  // The cluster that the node gains most by joining, with that gain; `stay` unless another is better.
  std::pair<uint32_t, double> best_cluster(uint32_t node, uint32_t stay, const Links& links,
                                           const Numbers& totals) const {
    std::pair best(stay, links.to(stay) - cost * degrees[node] * totals[stay]);
    for (const uint32_t cluster : links.touched()) {
      const double gain = links.to(cluster) - cost * degrees[node] * totals[cluster];
      if (gain > best.second + 1e-10) best = {cluster, gain};
    }
    return best;
  }

  void move_nodes(Indices& clusters, Random& random) const {
    Numbers totals = totals_by(clusters, degrees);
    Indices sizes(graph.nodes());
    for (const uint32_t cluster : clusters) ++sizes[cluster];
    Indices unused = indices_where(sizes.size(), [&](size_t cluster) { return sizes[cluster] == 0; });
    const Indices order = random.permutation(graph.nodes());
    std::deque<uint32_t> queue(order.begin(), order.end());
    std::vector<bool> queued(graph.nodes(), true);
    Links links(graph.nodes());
    for (; !queue.empty(); queue.pop_front(), links.clear()) {
      const uint32_t node = queue.front();
      const uint32_t from = clusters[node];
      queued[node] = false;
      for (const Edge& edge : graph.edges_of(node)) links.add(clusters[edge.to], edge.weight);
      totals[from] -= degrees[node];
      auto [to, gain] = best_cluster(node, from, links, totals);
      if (gain < -1e-10 && sizes[from] > 1) {
        to = unused.back();
        unused.pop_back();
      }
      totals[to] += degrees[node];
      if (to == from) continue;
      clusters[node] = to;
      ++sizes[to];
      if (--sizes[from] == 0) unused.push_back(from);
      for (const Edge& edge : graph.edges_of(node)) {
        if (queued[edge.to] || clusters[edge.to] == to) continue;
        queued[edge.to] = true;
        queue.push_back(edge.to);
      }
    }
  }

  // Splits each cluster into connected parts, by letting nodes that are still alone join a neighbour.
  Indices refine(const Indices& clusters, Random& random) const {
    Indices parts = all_indices(graph.nodes());
    Numbers totals = degrees;
    std::vector<bool> alone(graph.nodes(), true);
    Links links(graph.nodes());
    for (const uint32_t node : random.permutation(graph.nodes())) {
      if (!alone[node]) continue;
      links.clear();
      for (const Edge& edge : graph.edges_of(node)) {
        if (clusters[edge.to] == clusters[node]) links.add(parts[edge.to], edge.weight);
      }
      totals[node] = 0;
      parts[node] = best_cluster(node, node, links, totals).first;
      totals[parts[node]] += degrees[node];
      alone[parts[node]] = parts[node] == node;
    }
    return parts;
  }

  WeightedGraph aggregate(const Indices& parts, size_t count) const {
    WeightedGraph merged;
    Links links(count);
    for (const Indices& members : group_positions(parts, count)) {
      for (const uint32_t node : members) {
        for (const Edge& edge : graph.edges_of(node)) {
          if (parts[edge.to] != parts[node]) links.add(parts[edge.to], edge.weight);
        }
      }
      for (const uint32_t part : links.touched())
        merged.edges.push_back({part, static_cast<float>(links.to(part))});
      merged.starts.push_back(merged.edges.size());
      links.clear();
    }
    return merged;
  }

  Indices improve(Indices clusters, Random& random) const {
    move_nodes(clusters, random);
    Indices parts = refine(clusters, random);
    const uint32_t count = renumber(parts, graph.nodes());
    if (count == graph.nodes()) return clusters;
    Indices cluster_of_part(count);
    for (size_t node = 0; node < parts.size(); ++node) cluster_of_part[parts[node]] = clusters[node];
    renumber(cluster_of_part, graph.nodes());
    Numbers part_degrees = totals_by(parts, degrees);
    part_degrees.resize(count);
    return pick(Level{aggregate(parts, count), part_degrees, cost}.improve(cluster_of_part, random), parts);
  }
};

}  // namespace

double modularity(const WeightedGraph& graph, const Indices& clusters, double resolution) {
  const Numbers totals = totals_by(clusters, degrees_of(graph));
  const double whole = std::accumulate(totals.begin(), totals.end(), 0.0);
  double quality = 0;
  for (size_t node = 0; node < graph.nodes(); ++node) {
    for (const Edge& edge : graph.edges_of(node))
      quality += clusters[edge.to] == clusters[node] ? edge.weight : 0;
    quality -= resolution * totals[node] * totals[node] / whole;
  }
  return quality / whole;
}

Indices leiden(const WeightedGraph& graph, double resolution, const Random& random) {
  if (graph.edges.empty()) return all_indices(graph.nodes());
  const Numbers degrees = degrees_of(graph);
  const Level level{graph, degrees, resolution / std::accumulate(degrees.begin(), degrees.end(), 0.0)};
  std::vector<Indices> starts(std::clamp<size_t>(kNodesOverAllStarts / graph.nodes(), 2, kMostStarts),
                              all_indices(graph.nodes()));
  Numbers qualities(starts.size(), -std::numeric_limits<double>::infinity());
  parallel_for(starts.size(), [&](size_t start) {
    Random own = random.child(start);
    for (size_t round = 0, idle = 0; round < kMostRounds && idle < 2; ++round) {
      starts[start] = level.improve(starts[start], own);
      const double before = std::exchange(qualities[start], modularity(graph, starts[start], resolution));
      idle = qualities[start] - before < kLeastGain ? idle + 1 : 0;
    }
  });
  Indices best = starts[static_cast<size_t>(std::ranges::max_element(qualities) - qualities.begin())];
  const std::vector<Indices> members = group_positions(best, renumber(best, graph.nodes()));
  return pick(
      invert(order_by(members.size(), [&](uint32_t k) { return -std::ssize(members[k]); }), members.size()),
      best);
}

}  // namespace phenoproof
