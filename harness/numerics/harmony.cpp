#include "harness/numerics/harmony.hpp"

#include <cmath>

#include "harness/core/parallel.hpp"
#include "harness/numerics/neighbours.hpp"
#include "harness/numerics/ranks.hpp"

namespace phenoproof {
namespace {

constexpr float kSoftness = 0.1F;
constexpr double kRidge = 1;
constexpr size_t kRounds = 8;
constexpr size_t kSweepsPerRound = 4;
constexpr size_t kBlocksPerSweep = 20;

FloatMatrix unit_rows(FloatMatrix matrix) {
  for (size_t i = 0; i < matrix.rows(); ++i) {
    float* const row = matrix.row(i);
    const float length = std::sqrt(std::inner_product(row, row + matrix.columns(), row, 0.0F));
    for (size_t j = 0; j < matrix.columns() && length > 0; ++j) row[j] /= length;
  }
  return matrix;
}

class SoftClusters {
 public:
  SoftClusters(const FloatMatrix& directions, const Indices& batches, const Random& random)
      : batches_(batches),
        members_(group_positions(batches, std::ranges::max(batches) + 1)),
        count_(std::clamp<size_t>(directions.rows() / 30, 1, 100)),
        shares_(directions.rows(), count_),
        observed_(members_.size(), Numbers(count_)) {
    const Indices everyone = all_indices(directions.rows());
    assign(everyone, affinities(directions, cluster_centres(directions, count_, random)),
           std::vector(members_.size(), Numbers(count_, 1)));
    tally(everyone, 1);
  }

  // Each block of points is reassigned given how well the others mix.
  void sweep(const FloatMatrix& directions, Random& random) {
    const FloatMatrix affinity =
        affinities(directions, multiply(directions.transposed(), shares_).transposed());
    std::vector<Indices> blocks(kBlocksPerSweep);
    for (uint32_t i = 0; i < directions.rows(); ++i) blocks[random.below(kBlocksPerSweep)].push_back(i);
    for (const Indices& block : blocks) {
      tally(block, -1);
      assign(block, affinity, diversity_bonuses());
      tally(block, 1);
    }
  }

  FloatMatrix corrected(FloatMatrix points) const {
    std::vector<FloatMatrix> shifts(members_.size());
    parallel_for(members_.size(), [&](size_t b) {
      shifts[b] = multiply(shares_.select_rows(members_[b]).transposed(), points.select_rows(members_[b]));
    });
    for (size_t k = 0; k < count_; ++k) {
      for (size_t j = 0; j < points.columns(); ++j) solve_shifts(shifts, k, j);
    }
    parallel_for(members_.size(), [&](size_t b) {
      const FloatMatrix moves = multiply(shares_.select_rows(members_[b]), shifts[b]);
      for (size_t i = 0; i < moves.rows(); ++i) {
        for (size_t j = 0; j < points.columns(); ++j) points.row(members_[b][i])[j] -= moves.row(i)[j];
      }
    });
    return points;
  }

 private:
  static FloatMatrix affinities(const FloatMatrix& directions, const FloatMatrix& centres) {
    FloatMatrix values = multiply(directions, unit_rows(centres).transposed());
    parallel_blocks(values.rows(), 512, [&](const Block& block) {
      for (size_t i = block.begin; i < block.end; ++i) {
        for (size_t k = 0; k < values.columns(); ++k)
          values.row(i)[k] = std::exp(2 * (values.row(i)[k] - 1) / kSoftness);
      }
    });
    return values;
  }

  // The squared ratio of a batch's expected to its observed weight in each cluster.
  std::vector<Numbers> diversity_bonuses() const {
    std::vector<Numbers> bonuses = observed_;
    for (size_t k = 0; k < count_; ++k) {
      double total = 0;
      for (const Numbers& batch : observed_) total += batch[k];
      for (size_t b = 0; b < members_.size(); ++b) {
        const double expected =
            total * static_cast<double>(members_[b].size()) / static_cast<double>(batches_.size());
        bonuses[b][k] = std::pow((expected + 1) / (observed_[b][k] + 1), 2);
      }
    }
    return bonuses;
  }

  void assign(const Indices& points, const FloatMatrix& affinity, const std::vector<Numbers>& bonuses) {
    for (const uint32_t i : points) {
      const Numbers& bonus = bonuses[batches_[i]];
      const double scale = 1 / std::transform_reduce(bonus.begin(), bonus.end(), affinity.row(i), 0.0);
      for (size_t k = 0; k < count_; ++k)
        shares_.row(i)[k] = static_cast<float>(affinity.row(i)[k] * bonus[k] * scale);
    }
  }

  void tally(const Indices& points, double sign) {
    for (const uint32_t i : points) {
      for (size_t k = 0; k < count_; ++k) observed_[batches_[i]][k] += sign * shares_.row(i)[k];
    }
  }

  // Turns each batch's weighted sum into its ridge coefficient beside a free intercept.
  void solve_shifts(std::vector<FloatMatrix>& sums, size_t cluster, size_t column) const {
    double pulled = 0;
    double weight = 1e-12;
    for (size_t b = 0; b < sums.size(); ++b) {
      pulled += sums[b].row(cluster)[column] / (observed_[b][cluster] + kRidge);
      weight += std::max(observed_[b][cluster], 0.0) / (observed_[b][cluster] + kRidge);
    }
    for (size_t b = 0; b < sums.size(); ++b) {
      float& sum = sums[b].row(cluster)[column];
      sum = static_cast<float>((sum - observed_[b][cluster] * pulled / weight) /
                               (observed_[b][cluster] + kRidge));
    }
  }

  const Indices& batches_;
  std::vector<Indices> members_;
  size_t count_;
  /// Points by clusters; each row sums to 1.
  FloatMatrix shares_;
  /// By batch and cluster, the sum of the shares.
  std::vector<Numbers> observed_;
};

}  // namespace

FloatMatrix harmonised(const FloatMatrix& points, const Indices& batches, Random random) {
  if (distinct(batches).size() < 2) return points;
  FloatMatrix corrected = points;
  SoftClusters clusters(unit_rows(points), batches, random.child("centres"));
  for (size_t round = 0; round < kRounds; ++round) {
    const FloatMatrix directions = unit_rows(corrected);
    for (size_t sweep = 0; sweep < kSweepsPerRound; ++sweep) clusters.sweep(directions, random);
    corrected = clusters.corrected(points);
  }
  return corrected;
}

}  // namespace phenoproof
