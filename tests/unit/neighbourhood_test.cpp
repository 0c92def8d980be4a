#include <cmath>

#include "harness/annotation/density_gate.hpp"
#include "harness/annotation/marker_table.hpp"
#include "harness/core/parallel.hpp"
#include "harness/numerics/correlation.hpp"
#include "harness/numerics/density.hpp"
#include "harness/numerics/harmony.hpp"
#include "harness/numerics/layout.hpp"
#include "harness/numerics/leiden.hpp"
#include "harness/numerics/pca.hpp"
#include "tests/support/expression.hpp"

namespace phenoproof {
namespace {

// Point i lies in blob i % blobs, which is `apart` along an axis of its own.
FloatMatrix blobs_of(size_t count, size_t blobs, float apart) {
  Random random(hash_of(count));
  FloatMatrix points(count, 8);
  for (size_t i = 0; i < count; ++i) {
    std::generate_n(points.row(i), 8, [&] { return static_cast<float>(random.normal()); });
    points.row(i)[i % blobs] += apart;
  }
  return points;
}

// The share of each point's 10 neighbours that `group` puts with it.
template <class Group>
double purity(const FloatMatrix& points, Group group) {
  const Neighbours nearest = nearest_neighbours(points, {.count = 10}, Random(hash_of(1)));
  Numbers same;
  for (size_t i = 0; i < nearest.size(); ++i) {
    for (const Neighbour& neighbour : nearest[i]) same.push_back(group(i) == group(neighbour.point) ? 1 : 0);
  }
  return mean(same);
}

TEST(Components, RecoverPlantedFactorsInOrder) {
  Random random(hash_of(1));
  std::array<Numbers, 2> factors;
  Dense values(400, std::vector<float>(40));
  for (std::vector<float>& row : values) {
    for (Numbers& factor : factors) factor.push_back(random.normal());
    for (size_t j = 0; j < 40; ++j)
      row[j] = static_cast<float>(5 + (j < 20 ? 3 * factors[0].back() : factors[1].back()) +
                                  0.1 * random.normal());
  }
  const FloatMatrix components = principal_components(Matrix(sparse_from(values)), 3, random).transposed();
  for (size_t k = 0; k < 2; ++k)
    EXPECT_GT(std::abs(pearson({components.row(k), components.row(k) + 400}, factors[k])), 0.99);
}

TEST(Neighbours, AreExactForFewPointsAndNearlySoForMany) {
  const FloatMatrix points = blobs_of(2500, 4, 4);
  const Neighbours exact = nearest_neighbours(points, {.count = 5}, Random(hash_of(1)));
  const Neighbours rough = nearest_neighbours(points, {.count = 5, .candidates = 900}, Random(hash_of(1)));
  Numbers found;
  for (uint32_t i = 0; i < points.rows(); i += 25) {
    Numbers distances(points.rows());
    for (size_t other = 0; other < points.rows(); ++other) {
      for (size_t j = 0; j < 8; ++j) distances[other] += std::pow(points.row(i)[j] - points.row(other)[j], 2);
    }
    const Indices order = order_of(distances);
    for (size_t k = 0; k < 5; ++k) {
      EXPECT_EQ(exact[i][k].point, order[k + 1]);
      found.push_back(rough[i][k].point == order[k + 1] ? 1 : 0);
    }
  }
  EXPECT_GT(mean(found), 0.95);
}

TEST(Leiden, PartsARingOfCliquesWithTheKnownModularity) {
  WeightedGraph ring;
  for (uint32_t node = 0; node < 40; ++node) {
    for (uint32_t other = node / 5 * 5; other < node / 5 * 5 + 5; ++other) {
      if (other != node) ring.edges.push_back({other, 1});
    }
    if (node % 5 == 0 || node % 5 == 4) ring.edges.push_back({(node + (node % 5 == 0 ? 39 : 1)) % 40, 1});
    ring.starts.push_back(ring.edges.size());
  }
  const Indices clusters = leiden(ring, 1, Random(hash_of(1)));
  for (uint32_t node = 0; node < 40; ++node) EXPECT_EQ(clusters[node], clusters[node - node % 5]);
  EXPECT_NEAR(modularity(ring, clusters, 1), 10.0 / 11 - 1.0 / 8, 1e-12);
}

TEST(Layout, KeepsBlobsApartWhateverTheThreads) {
  const FloatMatrix points = blobs_of(600, 6, 8);
  const auto lay_out = [&](int threads) {
    set_thread_count(threads);
    const Random random(hash_of(1));
    return umap_layout(neighbour_graph(nearest_neighbours(points, {}, random)), points, random);
  };
  const Layout layout = lay_out(3);
  EXPECT_EQ(layout, lay_out(1));
  FloatMatrix plane(600, 2);
  for (size_t i = 0; i < 600; ++i) std::copy_n(layout[i].begin(), 2, plane.row(i));
  EXPECT_GT(purity(plane, [](size_t i) { return i % 6; }), 0.99);
}

TEST(Harmony, MixesBatchesAndKeepsTypes) {
  FloatMatrix points = blobs_of(900, 3, 15);
  Indices batches;
  for (size_t i = 0; i < 900; ++i)
    points.row(i)[7] += 5 * static_cast<float>(batches.emplace_back(i / 450)) - 2.5F;
  const FloatMatrix corrected = harmonised(points, batches, Random(hash_of(1)));
  const auto batch = [](size_t i) { return i / 450; };
  EXPECT_GT(purity(points, batch), 0.95);
  EXPECT_LT(purity(corrected, batch), 0.58);
  EXPECT_EQ(purity(corrected, [](size_t i) { return i % 3; }), 1);
}

TEST(Density, HasSilvermansBandwidthAndATroughBetweenTwoModes) {
  // R: bw.nrd0(c(1, 2, 4, 8, 16))
  EXPECT_NEAR(estimate_density({1, 2, 4, 8, 16}).bandwidth, 0.9 * (6 / 1.34) * std::pow(5, -0.2), 1e-12);
  Random random(hash_of(1));
  Dense values;
  for (size_t i = 0; i < 600; ++i)
    values.push_back({static_cast<float>((i % 3 == 0 ? 4 : 1) + 0.6 * (random.uniform() - 0.5))});
  const Cells cells = cells_of(values, Scale::log);
  const Annotation gated = gate(cells, {0}, {first_trough(cells, 0)}, "high");
  for (size_t i = 0; i < 600; ++i) EXPECT_EQ(gated.codes[i], i % 3 == 0 ? 0 : kAbsent);
}

TEST(MarkerTables, LeaveACellWithNoMarkerOrATieUnknown) {
  const Cells cells = cells_of({{3, 0, 1}, {0, 3, 1}, {0, 0, 1}, {3, 3, 1}, {0, 0, 1}, {0, 0, 1}}, Scale::log,
                               {"A", "B", "C"});
  for (const MarkerTable& table :
       {MarkerTable{{"a", {"A"}}, {"b", {"B"}}}, MarkerTable{{"b", {"B"}}, {"a", {"A"}}}}) {
    const Column types = annotate(cells, table, MarkerScore::sctype, all_indices(6)).as_column();
    EXPECT_THAT((Names{types[0], types[1], types[2], types[3]}), ElementsAre("a", "b", "Unknown", "Unknown"));
  }
}

TEST(MajorityVoting, TakesTheCommonestTypeAndLeavesTies) {
  Annotation annotation{{"a", "b"}, {0, 0, 1, 0, 1}};
  vote_within({0, 0, 0, 1, 1}, annotation);
  EXPECT_THAT(annotation.codes, ElementsAre(0, 0, 0, 0, 1));
}

}  // namespace
}  // namespace phenoproof
