#include "harness/numerics/survival.hpp"

#include <cmath>
#include <map>

#include "harness/numerics/rank_tests.hpp"

namespace phenoproof {
namespace {

// Fenwick's tree of the weight at each distinct risk.
class WeightsByRisk {
 public:
  explicit WeightsByRisk(size_t levels) : own_(levels), sums_(levels + 1) {}

  void add(size_t level, double weight) {
    total_ += weight;
    own_[level] += weight;
    for (size_t node = level + 1; node < sums_.size(); node += node & -node) sums_[node] += weight;
  }
  /// With half of the weight at the level itself.
  double below(size_t level) const {
    double sum = own_[level] / 2;
    for (size_t node = level; node > 0; node &= node - 1) sum += sums_[node];
    return sum;
  }
  double total() const { return total_; }

 private:
  Numbers own_;
  Numbers sums_;
  double total_ = 0;
};

}  // namespace

std::vector<Departures> departures_backwards(const Survival& survival) {
  std::vector<Departures> all;
  for (const uint32_t i : order_by(survival.times.size(), [&](size_t k) { return -survival.times[k]; })) {
    if (all.empty() || all.back().time != survival.times[i]) all.push_back({survival.times[i], {}, {}});
    (survival.events[i] ? all.back().events : all.back().censored).push_back(i);
  }
  return all;
}

std::vector<SurvivalStep> kaplan_meier(const Survival& survival) {
  std::vector<SurvivalStep> steps;
  size_t at_risk = 0;
  for (const auto& [time, events, censored] : departures_backwards(survival)) {
    at_risk += events.size() + censored.size();
    steps.push_back({time, at_risk, events.size(), censored.size(), 1});
  }
  std::ranges::reverse(steps);
  double surviving = 1;
  for (SurvivalStep& step : steps) {
    surviving *= 1 - static_cast<double>(step.events) / static_cast<double>(step.at_risk);
    step.survival = surviving;
  }
  return steps;
}

double median_survival(const std::vector<SurvivalStep>& curve) {
  constexpr double kRounding = 0x1p-26;
  const auto first_below = [&](double level) {
    return std::ranges::find_if(curve, [&](const SurvivalStep& step) { return step.survival < level; });
  };
  const auto reached = first_below(0.5 + kRounding);
  if (reached == curve.end()) return kMissing;
  const auto passed = first_below(0.5 - kRounding);
  return passed == curve.end() ? reached->time : (reached->time + passed->time) / 2;
}

Numbers horizon_weights(const Survival& survival, double horizon) {
  Numbers weights;
  for (const double time : survival.times) weights.push_back(time > horizon ? 1 : 0);
  const std::vector<Departures> all = departures_backwards(survival);
  size_t at_risk = weights.size();
  double uncensored = 1;
  for (auto leaving = all.rbegin(); leaving != all.rend() && leaving->time < horizon; ++leaving) {
    for (const uint32_t i : leaving->events) weights[i] = 1 / uncensored;
    // At a tied time the events come first, so they are not at risk of censoring.
    at_risk -= leaving->events.size();
    if (leaving->censored.empty()) continue;
    uncensored *= 1 - static_cast<double>(leaving->censored.size()) / static_cast<double>(at_risk);
    at_risk -= leaving->censored.size();
  }
  return weights;
}

double log_rank_p(const Survival& survival, const std::vector<bool>& group) {
  const auto members = [&](const Indices& subjects) {
    return static_cast<double>(std::ranges::count_if(subjects, [&](size_t i) { return group[i]; }));
  };
  double at_risk = 0;
  double members_at_risk = 0;
  double excess = 0;
  double spread = 0;
  for (const Departures& leaving : departures_backwards(survival)) {
    const auto events = static_cast<double>(leaving.events.size());
    at_risk += events + static_cast<double>(leaving.censored.size());
    members_at_risk += members(leaving.events) + members(leaving.censored);
    const double share = members_at_risk / at_risk;
    excess += members(leaving.events) - events * share;
    if (at_risk > 1) spread += events * share * (1 - share) * (at_risk - events) / (at_risk - 1);
  }
  return spread > 0 ? two_sided_normal_p(excess / std::sqrt(spread)) : kMissing;
}

RankedRisks::RankedRisks(const Survival& survival, const Numbers& risks, const Indices& groups) {
  if (std::ranges::any_of(risks, [](double risk) { return std::isnan(risk); })) return;
  std::map<uint32_t, Indices> by_group;
  for (uint32_t i = 0; i < risks.size(); ++i) by_group[groups.empty() ? 0 : groups[i]].push_back(i);
  for (const auto& group : by_group) {
    const Indices& members = group.second;
    const Numbers levels = distinct(pick(risks, members));
    groups_.push_back({levels.size(), {}});
    const auto visit = [&](const Indices& positions, bool fails) {
      for (const uint32_t k : positions) {
        const auto level = std::ranges::lower_bound(levels, risks[members[k]]) - levels.begin();
        groups_.back().visits.push_back({members[k], static_cast<uint32_t>(level), fails});
      }
    };
    for (const Departures& leaving : departures_backwards(survival.select(members))) {
      visit(leaving.censored, false);
      visit(leaving.events, true);
      visit(leaving.events, false);
    }
  }
}

double RankedRisks::concordance(const Numbers& weights) const {
  double concordant = 0;
  double pairs = 0;
  for (const Group& group : groups_) {
    WeightsByRisk outliving(group.levels);
    for (const auto& [subject, level, fails] : group.visits) {
      if (fails) {
        concordant += weights[subject] * outliving.below(level);
        pairs += weights[subject] * outliving.total();
      } else {
        outliving.add(level, weights[subject]);
      }
    }
  }
  return pairs > 0 ? concordant / pairs : kMissing;
}

double concordance(const Survival& survival, const Numbers& risks, const Numbers& weights,
                   const Indices& groups) {
  return RankedRisks(survival, risks, groups)
      .concordance(weights.empty() ? Numbers(risks.size(), 1) : weights);
}

}  // namespace phenoproof
