#pragma once

#include "harness/numerics/ranks.hpp"

namespace phenoproof {

/// Follow-up, with no missing time. A subject without an event is censored, and still at risk at that time.
struct Survival {
  Numbers times;
  std::vector<bool> events;

  Survival select(const Indices& subjects) const { return {pick(times, subjects), pick(events, subjects)}; }
  size_t count_events() const { return static_cast<size_t>(std::ranges::count(events, true)); }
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

/// When the curve first falls to a half. If it rests at exactly a half and falls later, the middle of that
/// stretch, as R prints it. NaN if it stays above.
double median_survival(const std::vector<SurvivalStep>& curve);

/// Weights under which an AUC is the time-dependent one of Blanche et al. (2013). A case, whose event is
/// strictly before the horizon, weighs 1 / G(T-), where G is the Kaplan-Meier curve of censoring. A control,
/// followed strictly beyond it, weighs 1, and anyone else 0.
Numbers horizon_weights(const Survival& survival, double horizon);

/// Two-sided, of the group against the rest. NaN if no event tells them apart.
double log_rank_p(const Survival& survival, const std::vector<bool>& group);

/// Risks with their follow-up, sorted once so that each reweighting costs one pass.
class RankedRisks {
 public:
  /// Pairs are formed only within a group; no groups means one.
  RankedRisks(const Survival& survival, const Numbers& risks, const Indices& groups = {});

  /// Harrell's C: of the pairs in which one subject is known to fail first, the share where that one has the
  /// higher risk, with equal risks counting half. A subject counts as often as its weight says. NaN if there
  /// is no pair, or a risk is missing.
  double concordance(const Numbers& weights) const;

 private:
  /// A subject either joins those who outlive the rest, or fails and is compared with them.
  struct Visit {
    uint32_t subject;
    /// Among the group's distinct risks.
    uint32_t level;
    bool fails;
  };
  struct Group {
    size_t levels;
    /// Latest first.
    std::vector<Visit> visits;
  };
  std::vector<Group> groups_;
};

/// RankedRisks::concordance for one set of weights; none means all 1.
double concordance(const Survival& survival, const Numbers& risks, const Numbers& weights = {},
                   const Indices& groups = {});

}  // namespace phenoproof
