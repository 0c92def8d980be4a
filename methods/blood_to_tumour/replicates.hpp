#pragma once

#include "harness/numerics/coordinate_descent.hpp"
#include "harness/numerics/ranks.hpp"
#include "methods/blood_to_tumour/splits.hpp"

namespace phenoproof::blood_to_tumour {

/// The columns that enter a model together, such as the indicators of one covariate.
using CovariateBlock = std::vector<Numbers>;

/// A column with the mean and SD (over n) of its known training values in each split. Training sums are
/// totals less the test samples', so a spread under a millionth of the whole column's counts as none.
struct ScaledColumn {
  ScaledColumn(const Numbers& column, const Splits& splits);

  /// The median, from which `values` and `centres` are measured so that sums of squares lose no digits.
  double origin;
  Numbers values;
  Numbers centres;
  /// 1 for a constant column.
  Numbers scales;
  /// 0 for a constant column.
  Numbers inverse_scales;
};

/// y = intercept + the sum of weight * (x - centre) / scale. The blood column comes first.
struct StandardisedModel {
  double intercept = 0;
  Numbers weights;
  Numbers centres;
  Numbers scales;
};

struct Replicates {
  /// On each split's test samples. Both are NaN with fewer than three, and r also if either side is constant.
  Numbers r;
  Numbers nmae;
  /// Each parameter's mean over the splits that have training samples; NaN if none has.
  StandardisedModel averaged;
};

/// The part of one model's fits that all targets with the same known samples share.
class ReplicateDesign {
 public:
  /// `known` lists the samples with both a target and a blood value. Those that lack a covariate drop out
  /// too.
  ReplicateDesign(const CovariateBlock& block, Indices known, const Splits& splits);

  /// The elastic net of the target on the blood column and the block, in every split.
  Replicates fit(const Numbers& target, const ScaledColumn& blood, Penalty penalty) const;

 private:
  template <size_t kWidth>
  class Fitter;

  std::vector<ScaledColumn> covariates_;
  Indices complete_;
  /// Positions in `complete_`.
  Splits tests_;
  /// For each split, over its complete training samples: the covariates' means, then their Gram matrix.
  Numbers moments_;
};

}  // namespace phenoproof::blood_to_tumour
