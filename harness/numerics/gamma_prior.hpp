#pragma once

#include "harness/data/sparse_rows.hpp"
#include "harness/numerics/ranks.hpp"

namespace phenoproof {

/// A count is Poisson with mean size * rate, and the rate is gamma about a mean of its own.
struct GammaPrior {
  double scale = 1;
  /// 0, 1 or 2, for a variance that follows the squared mean, follows the mean, or is constant.
  int power = 0;

  double shape(double mean) const { return scale * (power > 0 ? mean : 1) * (power > 1 ? mean : 1); }
  double posterior_mean(double count, double size, double mean) const {
    return mean > 0 ? mean * (count + shape(mean)) / (size * mean + shape(mean)) : 0;
  }
};

/// The power and scale of the highest marginal likelihood. Sizes and means must be positive.
GammaPrior fit_gamma_prior(const Numbers& counts, const Numbers& sizes, const Numbers& means);

/// Positive sizes in bins a tenth wide, for fits whose cost follows the counts that are not zero.
class SizeBins {
 public:
  explicit SizeBins(const Numbers& sizes);

  /// The prior of rates that share one positive mean, where the power cannot matter. The columns of `counts`
  /// are positions among the sizes.
  GammaPrior fit_prior(const SparseRow& counts, double mean) const;

 private:
  Indices bin_of_;
  Numbers members_;
  Numbers sizes_;
};

}  // namespace phenoproof
