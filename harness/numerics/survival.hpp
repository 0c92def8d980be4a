#pragma once

#include "harness/numerics/ranks.hpp"

namespace phenoproof {

/// Follow-up, with no missing time. A subject without an event is censored, and still at risk at that time.
struct Survival {
  Numbers times;
  std::vector<bool> events;
};

/// The subjects whose follow-up ends at one time.
struct Departures {
  double time;
  Indices events;
  Indices censored;
};

/// Latest first, the order in which the set at risk grows. Times are tied only if exactly equal.
std::vector<Departures> departures_backwards(const Survival& survival);

struct SurvivalStep {
  double time;
  size_t at_risk;
  size_t events;
  size_t censored;
  /// Just after the time.
  double survival;
};

/// One step for each distinct time, ascending.
std::vector<SurvivalStep> kaplan_meier(const Survival& survival);

/// Two-sided, of the group against the rest. NaN if no event tells them apart.
double log_rank_p(const Survival& survival, const std::vector<bool>& group);

/// Harrell's C: of the pairs in which one subject is known to fail first, the share where that one has the
/// higher risk, with equal risks counting half. A subject counts as often as its weight says, and pairs are
/// formed only within a group; no groups means one. NaN if there is no pair, or a risk is missing.
double concordance(const Survival& survival, const Numbers& risks, const Numbers& weights = {},
                   const Indices& groups = {});

}  // namespace phenoproof
