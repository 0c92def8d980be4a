#pragma once

#include "methods/blood_to_tumour/replicates.hpp"

namespace phenoproof::blood_to_tumour {

enum class ModelChoice {
  /// The largest median r, if positive. Its block stays if Mood's test tells its r or its NMAE from those of
  /// the blood alone.
  fractions,
  /// The largest mean r, where an r that is never defined counts as 0.01. Its block stays if Mood's test
  /// tells
  /// its r from that of the blood alone.
  genes,
};

struct TargetOptions {
  double alpha = 0.001;
  double l1_share = 0.5;
  ModelChoice choice = ModelChoice::fractions;
  /// Without it only the chosen model has a summary.
  bool summarise_losers = true;
  /// Without it the signed-rank p values are NaN, and no target is predictable by its tests.
  bool test_replicates = true;
};

/// Means and medians are over the splits that define them.
struct ModelSummary {
  double mean_r = kMissing;
  double median_r = kMissing;
  double mean_nmae = kMissing;
  double median_nmae = kMissing;
  StandardisedModel averaged;
};

struct TargetFit {
  /// Model 0 has the blood partner alone, and model b + 1 adds block b. The first wins a tie.
  size_t chosen = 0;
  std::vector<ModelSummary> models;
  /// One-sided signed-rank tests of the chosen model's r > 0.3 and NMAE < 1. They take splits of the same
  /// patients as independent, so they shrink as splits are added.
  double p_r = kMissing;
  double p_nmae = kMissing;

  const ModelSummary& best() const { return models[chosen]; }
};

/// Fits every model of each target in every split, and chooses one. Target t is predicted from
/// blood[partners[t]]. Columns are standardised on their known training values, and then incomplete samples
/// drop out. The target is not scaled.
std::vector<TargetFit> fit_targets(const std::vector<Numbers>& targets, const std::vector<Numbers>& blood,
                                   const Indices& partners, const std::vector<CovariateBlock>& blocks,
                                   const Splits& splits, const TargetOptions& options = {});

/// y = intercept + the sum of slope * x, on the blood column and then the block's as they were given.
struct RawModel {
  double intercept;
  Numbers slopes;
};

RawModel on_raw_columns(const StandardisedModel& model);

struct Predictability {
  /// Benjamini-Hochberg, across the targets.
  double q_r;
  double q_nmae;
  /// Mean r > 0.3 and mean NMAE < 1, each with q < 0.05.
  bool by_tests;
  /// Median r > 0.3 and median NMAE < 1.
  bool by_medians;
};

std::vector<Predictability> call_predictable(const std::vector<TargetFit>& fits);

}  // namespace phenoproof::blood_to_tumour
