#pragma once

#include <string>

namespace phenoproof {

struct CalibrationOptions {
  size_t cohorts = 1000;
  size_t permutations = 99;
  /// The simulator's; 0 plants no signal.
  double effect = 0;
  /// Chooses the genes on all patients, before the folds are made.
  bool leaky = false;
};

struct Calibration {
  double mean_auc = 0;
  /// The share of cohorts whose permutation_p is at most 0.05.
  double rejections = 0;
  /// The share of intervals that hold the fold models' mean AUC on a large fresh cohort.
  double coverage = 0;
  double mean_width = 0;

  std::string describe() const;
};

/// Runs pseudobulk_logistic, cross-validated, on simulated cohorts of 32 patients with strong patient
/// effects.
Calibration calibrate(const CalibrationOptions& options);

}  // namespace phenoproof
