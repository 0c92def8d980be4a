#pragma once

#include "harness/evaluation/observations.hpp"

namespace phenoproof {

// The one metric by which runs and methods are compared.

inline std::string headline_metric(const OutcomeType& type) {
  return type.has_classes() ? "auc" : type.is_survival() ? "c_index" : "spearman";
}

/// Of one of OutcomeType::headlines(), within folds.
WeightedStatistic headline_statistic(const Observations& observed, size_t output);
/// Of each, without an interval.
Numbers headline_values(const Observations& observed);

struct Resampling {
  size_t draws;
  Random random;
};

/// With fewer draws for a profile, each of whose features is ranked again in every one.
Resampling affordable(Resampling resampling, const Observations& observed);

}  // namespace phenoproof
