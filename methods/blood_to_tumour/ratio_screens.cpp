#include "methods/blood_to_tumour/ratio_screens.hpp"

#include <array>

#include "harness/core/parallel.hpp"
#include "harness/numerics/correlation.hpp"
#include "harness/numerics/distributions.hpp"
#include "harness/numerics/float_matrix.hpp"
#include "harness/numerics/roc.hpp"
#include "methods/blood_to_tumour/missing.hpp"

namespace phenoproof::blood_to_tumour {
namespace {

// Statistics are correlations summed in floats. Those this close count as tied, which can only raise a p
// value.
constexpr float kTiedStatistics = 1e-5F;
constexpr size_t kRatiosPerBlock = 256;

// Missing values stay missing.
Numbers known_ranks(Numbers values) {
  const Indices known = known_in_both(values, values);
  const Numbers ranks = average_ranks(pick(values, known));
  for (size_t k = 0; k < known.size(); ++k) values[known[k]] = ranks[k];
  return values;
}

// Centred and of length 1, so that all products of two such columns have one variance under shuffling.
// Missing values and constant columns are zero.
void set_unit_column(FloatMatrix& matrix, size_t column, const Numbers& values) {
  const Numbers known = without_missing(values);
  const double centre = mean(known);
  const double length = std::sqrt(variance(known) * (static_cast<double>(known.size()) - 1));
  for (size_t i = 0; i < values.size() && length > 0; ++i) {
    if (!std::isnan(values[i])) matrix.row(i)[column] = static_cast<float>((values[i] - centre) / length);
  }
}

// Collects the statistics of blocks of ratios under each labelling, of which 0 is the real one.
class FamilyMaxima {
 public:
  FamilyMaxima(size_t ratios, const ScreenOptions& options)
      : sides_(options.sides),
        observed_(ratios),
        maxima_(block_count(ratios, kRatiosPerBlock), Numbers(options.permutations)) {}

  void record(const Block& block, size_t labelling, const float* statistics) {
    const float mirror = sides_ == Sides::two ? -1 : 1;
    const auto extremity = [&](size_t k) { return std::max(statistics[k], mirror * statistics[k]); };
    if (labelling == 0) {
      for (size_t k = 0; k < block.size(); ++k) observed_[block.begin + k] = extremity(k);
      return;
    }
    std::array<float, kLaneGroup> lanes;
    lanes.fill(extremity(0));
    const size_t whole = block.size() / kLaneGroup * kLaneGroup;
    for (size_t k = 0; k < whole; k += kLaneGroup) {
      for (size_t lane = 0; lane < kLaneGroup; ++lane)
        lanes[lane] = std::max(lanes[lane], extremity(k + lane));
    }
    for (size_t k = whole; k < block.size(); ++k) lanes[0] = std::max(lanes[0], extremity(k));
    maxima_[block.index][labelling - 1] = std::ranges::max(lanes);
  }

  void correct(std::vector<ScreenedRatio>& ratios) const {
    if (maxima_.empty() || maxima_[0].empty()) return;
    Numbers largest = maxima_[0];
    for (const Numbers& block : maxima_) {
      for (size_t d = 0; d < largest.size(); ++d) largest[d] = std::max(largest[d], block[d]);
    }
    std::ranges::sort(largest);
    for (size_t k = 0; k < ratios.size(); ++k) {
      if (std::isnan(ratios[k].value)) continue;
      const auto as_extreme =
          largest.end() - std::ranges::lower_bound(largest, observed_[k] - kTiedStatistics);
      ratios[k].family_p = static_cast<double>(as_extreme + 1) / static_cast<double>(largest.size() + 1);
    }
  }

 private:
  Sides sides_;
  Numbers observed_;
  std::vector<Numbers> maxima_;
};

ScreenedRatio compare_classes(const Numbers& values, const std::vector<bool>& positive, Sides sides) {
  std::array<Numbers, 2> classes;
  for (size_t i = 0; i < values.size(); ++i) {
    if (!std::isnan(values[i])) classes[positive[i] ? 1 : 0].push_back(values[i]);
  }
  const Indices known = known_in_both(values, values);
  return {.value = RankedScores(pick(values, known), pick(positive, known)).auc(),
          .p = rank_sum_p(classes[1], classes[0], sides)};
}

ScreenedRatio test_pearson(double r, size_t count, Sides sides) {
  if (std::isnan(r) || count < 3) return {};
  const auto freedom = static_cast<double>(count - 2);
  const double tail =
      std::abs(r) < 1 ? student_tail(std::abs(r) * std::sqrt(freedom / (1 - r * r)), freedom) : 0;
  if (sides == Sides::two) return {r, 2 * tail};
  return {r, r > 0 ? tail : 1 - tail};
}

// The sums of products of the columns of two matrices, with the second's rows taken in the given order.
void column_products(const FloatMatrix& first, const FloatMatrix& second, const Indices& order,
                     float* products) {
  for (size_t k = 0; k < first.width(); k += kLaneGroup) {
    std::array<float, kLaneGroup> sums{};
    for (size_t i = 0; i < order.size(); ++i) {
      const float* a = first.row(i) + k;
      const float* b = second.row(order[i]) + k;
      for (size_t lane = 0; lane < kLaneGroup; ++lane) sums[lane] += a[lane] * b[lane];
    }
    std::ranges::copy(sums, products + k);
  }
}

std::vector<ScreenedRatio> screen_correlations(const std::vector<Numbers>& inferred,
                                               const std::vector<Numbers>& measured, bool on_ranks,
                                               const std::vector<Indices>& orders,
                                               const ScreenOptions& options) {
  std::vector<ScreenedRatio> screened(inferred.size());
  FamilyMaxima maxima(inferred.size(), options);
  parallel_blocks(inferred.size(), kRatiosPerBlock, [&](const Block& block) {
    FloatMatrix first(orders[0].size(), block.size());
    FloatMatrix second = first;
    for (size_t k = block.begin; k < block.end; ++k) {
      const Indices known = known_in_both(inferred[k], measured[k]);
      const double r =
          (on_ranks ? spearman : pearson)(pick(inferred[k], known), pick(measured[k], known), {});
      screened[k] = test_pearson(r, known.size(), options.sides);
      set_unit_column(first, k - block.begin, on_ranks ? known_ranks(inferred[k]) : inferred[k]);
      set_unit_column(second, k - block.begin, on_ranks ? known_ranks(measured[k]) : measured[k]);
    }
    std::array<float, kRatiosPerBlock> products;
    for (size_t d = 0; d < orders.size(); ++d) {
      column_products(first, second, orders[d], products.data());
      maxima.record(block, d, products.data());
    }
  });
  maxima.correct(screened);
  return screened;
}

}  // namespace

std::vector<ScreenedRatio> screen_against_classes(const std::vector<Numbers>& ratios,
                                                  const std::vector<bool>& positive,
                                                  const std::function<std::vector<bool>(size_t)>& shuffled,
                                                  const ScreenOptions& options) {
  FloatMatrix labellings(positive.size(), options.permutations + 1);
  for (size_t d = 0; d < labellings.columns(); ++d) {
    const std::vector<bool> labels = d == 0 ? positive : shuffled(d - 1);
    set_unit_column(labellings, d, Numbers(labels.begin(), labels.end()));
  }
  labellings = labellings.transposed();
  std::vector<ScreenedRatio> screened(ratios.size());
  FamilyMaxima maxima(ratios.size(), options);
  parallel_blocks(ratios.size(), kRatiosPerBlock, [&](const Block& block) {
    FloatMatrix ranks(positive.size(), block.size());
    for (size_t k = block.begin; k < block.end; ++k) {
      screened[k] = compare_classes(ratios[k], positive, options.sides);
      set_unit_column(ranks, k - block.begin, known_ranks(ratios[k]));
    }
    FloatMatrix products(labellings.rows(), block.size());
    multiply_into(labellings, ranks, products);
    for (size_t d = 0; d < products.rows(); ++d) maxima.record(block, d, products.row(d));
  });
  maxima.correct(screened);
  return screened;
}

std::vector<RatioAgreement> screen_against_measured(const std::vector<Numbers>& inferred,
                                                    const std::vector<Numbers>& measured,
                                                    const std::function<Indices(size_t)>& shuffled,
                                                    const ScreenOptions& options) {
  if (inferred.empty()) return {};
  std::vector<Indices> orders{all_indices(inferred[0].size())};
  for (size_t d = 0; d < options.permutations; ++d) orders.push_back(shuffled(d));
  const std::vector<ScreenedRatio> linear = screen_correlations(inferred, measured, false, orders, options);
  const std::vector<ScreenedRatio> ranked = screen_correlations(inferred, measured, true, orders, options);
  std::vector<RatioAgreement> agreements;
  for (size_t k = 0; k < inferred.size(); ++k) agreements.push_back({linear[k], ranked[k]});
  return agreements;
}

}  // namespace phenoproof::blood_to_tumour
