#pragma once

#include <functional>

#include "harness/numerics/rank_tests.hpp"

namespace phenoproof::blood_to_tumour {

struct ScreenOptions {
  Sides sides = Sides::two;
  /// With none, the corrected p values are NaN.
  size_t permutations = 1000;
};

/// A statistic of one ratio, on the samples where it is known. All three are NaN if it is undefined.
struct ScreenedRatio {
  double value = kMissing;
  double p = kMissing;
  /// Corrected for the whole screen by Westfall and Young's single step: the share of labellings, the real
  /// one among them, in which any ratio's standardised statistic is as extreme.
  double family_p = kMissing;
};

/// Each ratio's AUC, with high values standing for the positive class, and its rank-sum test. `ratios` is
/// what `ratio_values` gives. `shuffled(d)` is the d-th shuffle of `positive`, and is called in order.
std::vector<ScreenedRatio> screen_against_classes(const std::vector<Numbers>& ratios,
                                                  const std::vector<bool>& positive,
                                                  const std::function<std::vector<bool>(size_t)>& shuffled,
                                                  const ScreenOptions& options = {});

/// Each is corrected across the ratios, apart from the other.
struct RatioAgreement {
  ScreenedRatio pearson;
  ScreenedRatio spearman;
};

/// The correlations of each inferred ratio with its measured values. Both p values are from Student's t, as
/// in SciPy. In the d-th shuffle, inferred sample i meets measured sample shuffled(d)[i].
std::vector<RatioAgreement> screen_against_measured(const std::vector<Numbers>& inferred,
                                                    const std::vector<Numbers>& measured,
                                                    const std::function<Indices(size_t)>& shuffled,
                                                    const ScreenOptions& options = {});

}  // namespace phenoproof::blood_to_tumour
