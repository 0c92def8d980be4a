#include "methods/blood_to_tumour/replicates.hpp"

#include <tuple>

#include "methods/blood_to_tumour/active_set.hpp"

namespace phenoproof::blood_to_tumour {

// Some terms for each sample, whose means over a split's training samples cost only its test samples.
template <size_t kTerms>
class TermTable {
 public:
  using Row = Doubles<kTerms>;

  explicit TermTable(size_t terms) : totals_(zeros<kTerms>(terms)), means_(totals_) {}

  void add(const Row& row) {
    rows_.push_back(row);
    for (size_t t = 0; t < row.size(); ++t) totals_[t] += row[t];
  }
  const Row& operator[](size_t sample) const { return rows_[sample]; }
  const Row& totals() const { return totals_; }

  // Valid until the next call.
  const Row& training_means(const Indices& test) {
    Row sums = std::move(means_);
    sums = totals_;
    for (const uint32_t sample : test) {
      for (size_t t = 0; t < sums.size(); ++t) sums[t] -= rows_[sample][t];
    }
    const double share = 1 / static_cast<double>(std::max<size_t>(rows_.size() - test.size(), 1));
    for (double& sum : sums) sum *= share;
    return means_ = std::move(sums);
  }

 private:
  std::vector<Row> rows_;
  Row totals_;
  Row means_;
};

namespace {

constexpr double kSumRounding = 1e-12;
constexpr size_t kFewestTested = 3;

// The splits of the kept samples alone, as positions among them.
Splits splits_within(Splits splits, const Indices& kept) {
  const Indices positions = invert(kept, kept.empty() ? 0 : kept.back() + 1);
  for (Indices& test : splits) {
    for (uint32_t& sample : test) sample = sample < positions.size() ? positions[sample] : kAbsent;
    std::erase(test, kAbsent);
  }
  return splits;
}

// Pearson's r and the normalised mean absolute error, in one pass. Measuring from the first sample makes a
// constant side exactly zero.
template <class Measured, class Predicted>
std::pair<double, double> score_test(const Indices& test, Measured measured, Predicted predicted) {
  const double first_y = measured(test[0]);
  const double first_p = predicted(test[0]);
  double errors = std::abs(first_y - first_p);
  double sum_y = 0, sum_p = 0, sum_yy = 0, sum_pp = 0, sum_yp = 0, lowest = 0, highest = 0;
  for (size_t i = 1; i < test.size(); ++i) {
    const double y = measured(test[i]) - first_y;
    const double p = predicted(test[i]) - first_p;
    errors += std::abs(y - p + (first_y - first_p));
    sum_y += y;
    sum_p += p;
    sum_yy += y * y;
    sum_pp += p * p;
    sum_yp += y * p;
    lowest = std::min(y, lowest);
    highest = std::max(y, highest);
  }
  const auto n = static_cast<double>(test.size());
  const double spread = (n * sum_yy - sum_y * sum_y) * (n * sum_pp - sum_p * sum_p);
  return {spread > 0 ? std::clamp((n * sum_yp - sum_y * sum_p) / std::sqrt(spread), -1.0, 1.0) : kMissing,
          errors / (n * (highest - lowest + 1e-8))};
}

}  // namespace

ScaledColumn::ScaledColumn(const Numbers& column, const Splits& splits)
    : origin(median(column)), values(column) {
  TermTable<2> table(2);
  Indices known;
  for (uint32_t i = 0; i < values.size(); ++i) {
    values[i] -= origin;
    if (std::isnan(values[i])) continue;
    table.add({values[i], values[i] * values[i]});
    known.push_back(i);
  }
  const double noise = kSumRounding * table.totals()[1] / static_cast<double>(known.size());
  const bool whole = known.size() == values.size();
  const Splits narrowed = whole ? Splits() : splits_within(splits, known);
  for (const Indices& test : whole ? splits : narrowed) {
    const auto [centre, square] = table.training_means(test);
    const bool varies = square - centre * centre > noise;
    centres.push_back(centre);
    scales.push_back(varies ? std::sqrt(square - centre * centre) : 1);
    inverse_scales.push_back(varies ? 1 / scales.back() : 0);
  }
}

ReplicateDesign::ReplicateDesign(const CovariateBlock& block, Indices known, const Splits& splits)
    : complete_(std::move(known)) {
  for (const Numbers& column : block) {
    covariates_.emplace_back(column, splits);
    std::erase_if(complete_, [&](uint32_t i) { return std::isnan(column[i]); });
  }
  tests_ = splits_within(splits, complete_);
  const size_t count = block.size();
  TermTable<0> table(count + count * count);
  for (const uint32_t i : complete_) {
    Numbers row;
    for (const ScaledColumn& column : covariates_) row.push_back(column.values[i]);
    for (size_t pair = 0; pair < count * count; ++pair) row.push_back(row[pair / count] * row[pair % count]);
    table.add(row);
  }
  for (size_t split = 0; split < tests_.size(); ++split) {
    const Numbers& means = table.training_means(tests_[split]);
    moments_.insert(moments_.end(), means.data(), means.data() + count);
    for (size_t j = 0; j < count; ++j) {
      for (size_t k = 0; k < count; ++k) {
        moments_.push_back((means[count + j * count + k] - means[j] * means[k]) *
                           (covariates_[j].inverse_scales[split] * covariates_[k].inverse_scales[split]));
      }
    }
  }
}

// One target's fits, of kWidth columns with the blood's first.
template <size_t kWidth>
class ReplicateDesign::Fitter {
 public:
  Fitter(const ReplicateDesign& design, const Numbers& target, const ScaledColumn& blood)
      : design_(design),
        columns_{&blood},
        origin_(median(pick(target, design.complete_))),
        means_(zeros<kWidth>(design.covariates_.size() + 1)),
        inverse_scales_(means_),
        products_(means_),
        slopes_(means_),
        gram_(zeros<kWidth * kWidth>(width() * width())),
        table_(2 * width() + 2) {
    for (const ScaledColumn& column : design.covariates_) columns_.push_back(&column);
    for (const uint32_t i : design.complete_) {
      const double y = target[i] - origin_;
      auto terms = zeros<kTerms>(2 * width() + 2);
      terms[0] = blood.values[i];
      terms[1] = y;
      for (size_t j = 0; j < width(); ++j) {
        const double value = columns_[j]->values[i];
        rows_.push_back(value);
        terms[2 + 2 * j] = value * blood.values[i];
        terms[3 + 2 * j] = value * y;
      }
      table_.add(terms);
      spread_ = std::max(spread_, std::abs(y));
    }
  }

  Replicates fit(Penalty penalty) {
    // Without an L1 penalty, a target that is constant in training would get weights made of rounding error.
    penalty.l1 = std::max(penalty.l1, kSumRounding * spread_);
    ActiveSet<kWidth> solver(width(), penalty, 4 + 4 * width());
    const Splits& tests = design_.tests_;
    Replicates result{Numbers(tests.size(), kMissing),
                      Numbers(tests.size(), kMissing),
                      {0, Numbers(width()), Numbers(width()), Numbers(width())}};
    StandardisedModel& model = result.averaged;
    double fitted = 0;
    for (size_t split = 0; split < tests.size(); ++split) {
      if (tests[split].size() == design_.complete_.size()) continue;
      double offset = set_up(split);
      const auto& weights = solver.solve(gram_, products_);
      for (size_t j = 0; j < width(); ++j) {
        slopes_[j] = weights[j] * inverse_scales_[j];
        offset -= slopes_[j] * means_[j];
        model.intercept += slopes_[j] * columns_[j]->centres[split];
        model.weights[j] += weights[j];
        model.centres[j] += columns_[j]->centres[split];
        model.scales[j] += columns_[j]->scales[split];
      }
      model.intercept += offset;
      ++fitted;
      if (tests[split].size() < kFewestTested) continue;
      std::tie(result.r[split], result.nmae[split]) = score_test(
          tests[split], [&](size_t i) { return table_[i][1] - offset; },
          [&](size_t i) { return slope_sum(i); });
    }
    model.intercept = origin_ + model.intercept / fitted;
    for (size_t j = 0; j < width(); ++j) {
      model.weights[j] /= fitted;
      model.centres[j] = columns_[j]->origin + model.centres[j] / fitted;
      model.scales[j] /= fitted;
    }
    return result;
  }

 private:
  // The blood value and the target, then each column's products with those two.
  static constexpr size_t kTerms = kWidth == 0 ? 0 : 2 * kWidth + 2;

  size_t width() const { return means_.size(); }

  // Fills in a split's problem, and returns the target's training mean.
  double set_up(size_t split) {
    const size_t n = width();
    const auto& terms = table_.training_means(design_.tests_[split]);
    const double* shared = design_.moments_.data() + split * (n - 1) * n;
    for (size_t j = 0; j < n; ++j) {
      means_[j] = j == 0 ? terms[0] : shared[j - 1];
      inverse_scales_[j] = columns_[j]->inverse_scales[split];
      gram_[j] = gram_[j * n] =
          (terms[2 + 2 * j] - means_[j] * terms[0]) * inverse_scales_[j] * inverse_scales_[0];
      products_[j] = (terms[3 + 2 * j] - means_[j] * terms[1]) * inverse_scales_[j];
    }
    for (size_t j = 1; j < n; ++j) {
      for (size_t k = 1; k < n; ++k) gram_[j * n + k] = shared[j * (n - 1) + k - 1];
    }
    return terms[1];
  }

  double slope_sum(size_t sample) const {
    double sum = slopes_[0] * rows_[sample * width()];
    for (size_t j = 1; j < width(); ++j) sum += slopes_[j] * rows_[sample * width() + j];
    return sum;
  }

  const ReplicateDesign& design_;
  std::vector<const ScaledColumn*> columns_;
  double origin_;
  double spread_ = 0;
  Doubles<kWidth> means_;
  Doubles<kWidth> inverse_scales_;
  Doubles<kWidth> products_;
  Doubles<kWidth> slopes_;
  Doubles<kWidth * kWidth> gram_;
  TermTable<kTerms> table_;
  // The columns' values, by complete sample.
  Numbers rows_;
};

Replicates ReplicateDesign::fit(const Numbers& target, const ScaledColumn& blood, Penalty penalty) const {
  switch (covariates_.size()) {
    case 0:
      return Fitter<1>(*this, target, blood).fit(penalty);
    case 1:
      return Fitter<2>(*this, target, blood).fit(penalty);
    case 2:
      return Fitter<3>(*this, target, blood).fit(penalty);
    case 3:
      return Fitter<4>(*this, target, blood).fit(penalty);
    default:
      return Fitter<0>(*this, target, blood).fit(penalty);
  }
}

}  // namespace phenoproof::blood_to_tumour
