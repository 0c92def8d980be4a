#include "harness/expression/gene_reference.hpp"

#include <cmath>

#include "harness/expression/moments.hpp"
#include "harness/numerics/sorting.hpp"

namespace phenoproof {
namespace {

constexpr size_t kMostExactRows = 1024;
constexpr size_t kMostRows = 5000;
constexpr size_t kMergedPoints = 128;

// Welford's running mean and sum of squares, merged by Chan's formula.
struct Spread {
  double count = 0;
  double mean = 0;
  double squares = 0;

  void operator+=(const Spread& other) {
    if (other.count == 0) return;
    const double gap = other.mean - mean;
    const double share = other.count / (count + other.count);
    squares += other.squares + gap * gap * count * share;
    mean += gap * share;
    count += other.count;
  }
};

void add_every_point(const Profiles& profiles, GeneReference& reference) {
  const size_t rows = profiles.rows();
  reference.points.resize(rows * profiles.columns());
  parallel_blocks(rows, 32, [&](const Block& block) {
    Profile row;
    for (size_t i = block.begin; i < block.end; ++i) {
      profiles.read(i, row);
      for (size_t k = 0; k < row.size(); ++k) reference.points[row.columns[k] * rows + i] = row.values[k];
    }
  });
  for (size_t gene = 0; gene < profiles.columns(); ++gene) {
    reference.starts.push_back(gene * rows);
    reference.ends.push_back((gene + 1) * rows);
  }
}

// Runs of sorted values become one point each. A run never parts equal values.
void add_merged(const Numbers& sorted, GeneReference& reference) {
  const size_t least_run =
      distinct(sorted).size() <= kMergedPoints ? 1 : block_count(sorted.size(), kMergedPoints);
  for (auto begin = sorted.begin(), end = begin; begin != sorted.end(); begin = end) {
    end = std::upper_bound(
        begin, sorted.end(),
        *(begin + std::min<std::ptrdiff_t>(static_cast<std::ptrdiff_t>(least_run), sorted.end() - begin) -
          1));
    reference.weights.push_back(static_cast<double>(end - begin));
    reference.points.push_back(std::accumulate(begin, end, 0.0) / reference.weights.back());
  }
}

void add_merged_points(const Profiles& profiles, GeneReference& reference) {
  const size_t rows = std::min(profiles.rows(), kMostRows);
  std::vector<Numbers> by_gene(profiles.columns());
  Profile row;
  for (size_t i = 0; i < rows; ++i) {
    profiles.read(i * profiles.rows() / rows, row);
    for (size_t k = 0; k < row.size(); ++k) by_gene[row.columns[k]].push_back(row.values[k]);
  }
  parallel_for(by_gene.size(), [&](size_t gene) { sort_keys(by_gene[gene]); });
  for (const Numbers& values : by_gene) {
    reference.starts.push_back(reference.points.size());
    reference.points.push_back(0);
    reference.weights.push_back(static_cast<double>(rows - values.size()));
    add_merged(values, reference);
    reference.ends.push_back(reference.points.size());
  }
}

}  // namespace

KernelPoints GeneReference::points_of(size_t gene) const {
  const auto slice = [&](const Numbers& all) {
    return std::span(all).subspan(starts[gene], ends[gene] - starts[gene]);
  };
  return {slice(points), weights.empty() ? std::span<const double>() : slice(weights)};
}

GeneReference GeneReference::select(const Indices& genes) && {
  const auto choose = [&](auto& values) {
    if (values.empty()) return;
    const auto before = std::exchange(values, {});
    for (const uint32_t gene : genes) values.push_back(gene == kAbsent ? 0 : before[gene]);
  };
  choose(means);
  choose(deviations);
  choose(starts);
  choose(ends);
  return std::move(*this);
}

GeneReference learn_reference(const Profiles& profiles, ReferencePoints points) {
  const auto rows = static_cast<double>(profiles.rows());
  GeneReference reference;
  for (Spread spread :
       summarise_columns<Spread>(profiles, [](Spread& sum, uint32_t, double value) { sum += {1, value}; })) {
    spread += {rows - spread.count};
    const double deviation = rows > 1 ? std::sqrt(spread.squares / (rows - 1)) : 0;
    reference.means.push_back(spread.mean);
    // Means of one value over different numbers of cells differ in their last bits.
    reference.deviations.push_back(deviation > 1e-11 * std::abs(spread.mean) ? deviation : 0);
  }
  if (points == ReferencePoints::none) return reference;
  points == ReferencePoints::all || profiles.rows() <= kMostExactRows
      ? add_every_point(profiles, reference)
      : add_merged_points(profiles, reference);
  return reference;
}

}  // namespace phenoproof
