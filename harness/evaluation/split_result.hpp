#pragma once

#include "harness/numerics/ranks.hpp"
#include "harness/study/plan.hpp"

namespace phenoproof {

/// Statuses that mean a figure would say nothing about the method.
inline const std::string kFailed = "failed";
inline const std::string kDegenerate = "degenerate";
inline const std::string kOneClass = "one_class";

struct SampleResult {
  /// The cohort's codes.
  uint32_t sample;
  uint32_t patient;
  uint32_t fold;
  size_t cells = 0;
  size_t kept = 0;
  /// By output.
  Numbers scores = {};
  double cutoff = 0.5;
};

/// One run's predictions for one cohort and split, with its folds put together.
struct SplitResult {
  const PlannedSplit* plan = nullptr;
  /// The folds' results, or the only one. Empty if a step failed.
  std::vector<const Scored*> parts;
  /// The cohort's rows, ascending, which `cells` follows.
  Indices rows;
  Prediction cells;
  /// Each row's fold, if the splits are repeated.
  Indices folds;
  /// Those that are large enough, and that the method gave a score or whose cells are judged by their own.
  std::vector<SampleResult> samples;
  size_t unscored_samples = 0;
  std::string status = kOk;
  std::string failure;

  const Cohort& cohort() const { return *plan->selection->cells.cohort; }
  bool cross_validated() const { return plan->key.split == kCrossValidated; }
  /// With no cell kept, or only one class, the sample scores are made up or all alike.
  bool has_meaningful_scores() const {
    return !samples.empty() && status != kDegenerate && status != kOneClass;
  }
  bool has_labels() const { return !cells.labels.empty(); }
  size_t count_label(int16_t label) const {
    return static_cast<size_t>(std::ranges::count(cells.labels, label));
  }
};

SplitResult collect_split(const PlannedSplit& plan, const Graph& graph);
SplitResult collect_split(const PlannedSplit& plan, const std::vector<const Scored*>& parts);

}  // namespace phenoproof
