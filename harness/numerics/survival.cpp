#include "harness/numerics/survival.hpp"

#include <cmath>
#include <map>

#include "harness/numerics/rank_tests.hpp"

namespace phenoproof {
namespace {

// Fenwick's tree of the weight at each distinct risk.
class WeightsByRisk {
 public:
  explicit WeightsByRisk(const Numbers& risks) : levels_(distinct(risks)), sums_(levels_.size() + 1) {}

  void add(double risk, double weight) {
    for (size_t node = level(risk) + 1; node < sums_.size(); node += node & -node) sums_[node] += weight;
  }
  /// With half of the weight at the risk itself.
  double below(double risk) const {
    const size_t lower = level(risk);
    return (lowest(lower) + lowest(lower + 1)) / 2;
  }
  double total() const { return lowest(levels_.size()); }

 private:
  size_t level(double risk) const {
    return static_cast<size_t>(std::lower_bound(levels_.begin(), levels_.end(), risk) - levels_.begin());
  }
  double lowest(size_t count) const {
    double sum = 0;
    for (size_t node = count; node > 0; node &= node - 1) sum += sums_[node];
    return sum;
  }

  Numbers levels_;
  Numbers sums_;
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
  std::reverse(steps.begin(), steps.end());
  double surviving = 1;
  for (SurvivalStep& step : steps) {
    surviving *= 1 - static_cast<double>(step.events) / static_cast<double>(step.at_risk);
    step.survival = surviving;
  }
  return steps;
}

double log_rank_p(const Survival& survival, const std::vector<bool>& group) {
  const auto members = [&](const Indices& subjects) {
    return static_cast<double>(
        std::count_if(subjects.begin(), subjects.end(), [&](size_t i) { return group[i]; }));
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

double concordance(const Survival& survival, const Numbers& risks, const Numbers& weights,
                   const Indices& groups) {
  if (std::any_of(risks.begin(), risks.end(), [](double risk) { return std::isnan(risk); })) return kMissing;
  std::map<uint32_t, Indices> by_group;
  for (uint32_t i = 0; i < risks.size(); ++i) by_group[groups.empty() ? 0 : groups[i]].push_back(i);
  double concordant = 0;
  double pairs = 0;
  for (const auto& [group, members] : by_group) {
    const Numbers risk = pick(risks, members);
    const Numbers weight = weights.empty() ? Numbers(members.size(), 1) : pick(weights, members);
    WeightsByRisk outliving(risk);
    for (const Departures& leaving :
         departures_backwards({pick(survival.times, members), pick(survival.events, members)})) {
      for (const uint32_t i : leaving.censored) outliving.add(risk[i], weight[i]);
      for (const uint32_t i : leaving.events) {
        concordant += weight[i] * outliving.below(risk[i]);
        pairs += weight[i] * outliving.total();
      }
      for (const uint32_t i : leaving.events) outliving.add(risk[i], weight[i]);
    }
  }
  return pairs > 0 ? concordant / pairs : kMissing;
}

}  // namespace phenoproof
