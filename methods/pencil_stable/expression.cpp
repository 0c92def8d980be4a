#include "methods/pencil_stable/expression.hpp"

#include <cmath>

#include "harness/core/parallel.hpp"
#include "harness/expression/normalise.hpp"
#include "harness/expression/pseudobulk.hpp"
#include "harness/numerics/leiden.hpp"

namespace phenoproof::stable {
namespace {

constexpr std::array kResolutions{0.25, 0.5, 1.0};
constexpr size_t kFewestCells = 50;
constexpr double kLeastHeldOutCorrelation = 0.5;

// For each shuffle, how far different patients with like responses are alike in expression (Goeman's global
// test), in deviations from the shuffles' mean.
Numbers likeness(const FloatMatrix& similarities, const FloatMatrix& contrasts) {
  const FloatMatrix pulled = multiply(similarities, contrasts);
  Numbers sums(contrasts.columns());
  for (size_t unit = 0; unit < contrasts.rows(); ++unit) {
    for (size_t b = 0; b < sums.size(); ++b) sums[b] += contrasts.row(unit)[b] * pulled.row(unit)[b];
  }
  const double centre = mean(sums);
  const double deviation = std::sqrt(variance(sums));
  for (double& sum : sums) sum = deviation > 1e-6 ? (sum - centre) / deviation : 0;
  return sums;
}

// By response, then shuffle.
std::vector<Numbers> statistics_of(const Matrix& standardised, const Design& design,
                                   const TestedCluster& candidate) {
  const Numbers weights = design.weights(candidate.groups);
  const FloatMatrix means = standardised_columns(group_means(standardised, candidate.groups), weights);
  FloatMatrix similarities = multiply(means, means.transposed());
  for (size_t a = 0; a < weights.size(); ++a) {
    for (size_t b = 0; b < weights.size(); ++b)
      similarities.row(a)[b] *= design.patients[a] == design.patients[b] ? 0.0F : 1.0F;
  }
  std::vector<Numbers> statistics;
  for (const Numbers& response : design.responses)
    statistics.push_back(likeness(similarities, design.contrasts(response, weights)));
  return statistics;
}

void add_candidates(size_t partition, const Indices& of_cells, const std::vector<bool>& taken,
                    const Design& design, std::vector<TestedCluster>& candidates) {
  std::map<uint32_t, std::vector<Indices>> by_cluster;
  std::map<uint32_t, size_t> sizes;
  std::map<uint32_t, size_t> whole_sizes;
  for (size_t unit = 0; unit < design.units.size(); ++unit) {
    for (const uint32_t cell : design.units[unit]) {
      ++whole_sizes[of_cells[cell]];
      if (taken[cell]) continue;
      by_cluster.try_emplace(of_cells[cell], design.units.size()).first->second[unit].push_back(cell);
      ++sizes[of_cells[cell]];
    }
  }
  for (auto& [cluster, groups] : by_cluster) {
    // What is left of a cluster that was nearly all taken is only the fringe of another state.
    if (sizes[cluster] >= kFewestCells && 5 * sizes[cluster] >= whole_sizes[cluster])
      candidates.push_back({partition, cluster, std::move(groups)});
  }
}

}  // namespace

FloatMatrix group_means(const Matrix& standardised, const std::vector<Indices>& groups) {
  const Profiles means = pooled(widened(standardised), groups, Pooling::mean);
  FloatMatrix dense(groups.size(), standardised.columns());
  for (size_t i = 0; i < groups.size(); ++i)
    std::copy_n(means.dense_row(i).begin(), dense.columns(), dense.row(i));
  return dense;
}

std::vector<Indices> partition_map(const CellMap& map, const Random& random) {
  std::vector<Indices> partitions(kResolutions.size());
  const WeightedGraph graph = map.graph();
  parallel_for(partitions.size(),
               [&](size_t k) { partitions[k] = leiden(graph, kResolutions[k], random.child(k)); });
  return partitions;
}

ExpressionTest test_expression(const Matrix& standardised, const std::vector<Indices>& partitions,
                               const Places& places, const std::vector<bool>& taken, const Design& design) {
  ExpressionTest test;
  for (size_t k = 0; k < partitions.size(); ++k)
    add_candidates(k, regions_of_cells(partitions[k], places), taken, design, test.clusters);
  std::vector<std::vector<Numbers>> statistics(test.clusters.size());
  parallel_for(statistics.size(),
               [&](size_t k) { statistics[k] = statistics_of(standardised, design, test.clusters[k]); });
  // The largest of each shuffle holds the level over all the clusters (Westfall and Young).
  Numbers largest(design.shuffles.size());
  for (size_t k = 0; k < statistics.size(); ++k) {
    for (const Numbers& own : statistics[k]) {
      std::transform(own.begin(), own.end(), largest.begin(), largest.begin(),
                     [](double a, double b) { return std::max(a, b); });
      test.clusters[k].p.push_back(own[0]);
    }
  }
  for (TestedCluster& cluster : test.clusters) cluster.p = shares_reaching(largest, cluster.p);
  test.p = shares_reaching(largest, largest);
  return test;
}

std::vector<Region> read_regions(const Matrix& standardised, const ExpressionTest& test, const Design& design,
                                 double level) {
  std::vector<Region> regions;
  for (const TestedCluster& cluster : test.clusters) {
    for (const uint32_t output :
         indices_where(cluster.p.size(), [&](size_t k) { return cluster.p[k] <= level; })) {
      Reading reading = fit_reading(group_means(standardised, cluster.groups), design.responses[output],
                                    design.weights(cluster.groups), design.patients);
      if (reading.correlation >= kLeastHeldOutCorrelation)
        regions.push_back({cluster.partition, cluster.cluster, output, std::move(reading)});
    }
  }
  return regions;
}

}  // namespace phenoproof::stable
