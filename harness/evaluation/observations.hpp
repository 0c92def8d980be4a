#pragma once

#include "harness/evaluation/split_result.hpp"
#include "harness/numerics/bootstrap.hpp"

namespace phenoproof {

/// Scores beside their truth: one for each sample or, where the outcome varies within samples, each cell.
struct Observations {
  OutcomeType type;
  /// The cohort's sample, or its row if per cell.
  Indices units;
  Numbers truth;
  /// By output.
  std::vector<Numbers> scores;
  Indices patients;
  /// Empty unless cross-validated.
  Indices folds;
  bool per_cell = false;
  /// With two classes, what each score is called positive above.
  Numbers cutoffs = {};
  /// The scores are on a scale of their own.
  bool raw_scores = false;
  /// With a profile, the truth is a row of these, which follow the outputs.
  std::shared_ptr<const FeatureTable> profiles = {};

  size_t size() const { return truth.size(); }
  bool cross_validated() const { return !folds.empty(); }
  std::vector<bool> in_class(size_t position) const;
  /// The class that a score calls; kAbsent for a tie between classes.
  uint32_t call(size_t i) const;
  /// How many patients have a flagged observation.
  double count_patients(const std::vector<bool>& flags) const;
  double count_patients() const { return static_cast<double>(distinct(patients).size()); }
  /// The patients less one for each further fold, which centring uses up.
  double free_patients() const;
  /// Patients, stratified by outcome.
  Clusters clusters() const;
  Observations select(const Indices& positions) const;
  /// One feature of a profile, as a continuous outcome.
  Observations feature(size_t output) const;
  /// One observation for each distinct key, with the mean of its scores, and no folds.
  Observations averaged_by(const Indices& keys) const;
  /// The positions here and there of the units that both have. A unit's repeats pair up in order.
  std::pair<Indices, Indices> match(const Observations& other) const;
};

/// Observations whose outcome, given by row of the cohort, is known.
Observations observe(const SplitResult& result, const Outcomes& outcomes, bool per_cell);

/// Against the split's own outcome.
Observations observe(const SplitResult& result);

/// Every scored sample once, whether or not it has an outcome; the truth is all zero.
Observations observe_samples(const SplitResult& result);

}  // namespace phenoproof
