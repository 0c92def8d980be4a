#include "harness/numerics/breslow_loss.hpp"

namespace phenoproof {

RiskSets::RiskSets(const Survival& survival, const Indices& subjects) : residuals_(survival.times.size()) {
  for (const auto& [time, events, censored] : departures_backwards(survival.select(subjects))) {
    append(order_, pick(subjects, censored));
    events_.resize(order_.size(), 0);
    append(order_, pick(subjects, events));
    events_.resize(order_.size(), 1);
    if (events.empty()) continue;
    sets_.push_back({order_.size(), static_cast<double>(events.size())});
    saturated_ -= sets_.back().events * std::log(sets_.back().events);
  }
  // Those censored before the first event are in no set.
  order_.resize(sets_.empty() ? 0 : sets_.back().size);
  hazards_.resize(order_.size());
  expected_.resize(order_.size());
}

double RiskSets::deviance(const Numbers& log_hazards) {
  // One wild subject must not make the others' hazards zero.
  constexpr double kLowestLogHazard = -600;
  double highest = -std::numeric_limits<double>::infinity();
  for (const uint32_t i : order_) highest = std::max(highest, log_hazards[i]);
  double log_likelihood = 0;
  double at_risk = 0;
  size_t k = 0;
  for (Set& set : sets_) {
    for (; k < set.size; ++k) {
      const double log_hazard = std::max(log_hazards[order_[k]] - highest, kLowestLogHazard);
      log_likelihood += events_[k] * log_hazard;
      at_risk += hazards_[k] = std::exp(log_hazard);
    }
    set.hazard = at_risk;
    log_likelihood -= set.events * std::log(at_risk);
  }
  double baseline = 0;
  for (auto set = sets_.rbegin(); k-- > 0;) {
    if (set != sets_.rend() && k < set->size) {
      baseline += set->events / set->hazard;
      ++set;
    }
    expected_[k] = hazards_[k] * baseline;
    residuals_[order_[k]] = events_[k] - expected_[k];
  }
  return 2 * (saturated_ - log_likelihood);
}

CoxInformation RiskSets::information() const {
  CoxInformation found;
  double at_risk = 0;
  for (size_t k = 0; k < order_.size(); ++k) {
    at_risk += hazards_[k];
    const double share = hazards_[k] / at_risk;
    found.newcomers.push_back({order_[k], share, std::sqrt(expected_[k] * (1 - share))});
  }
  return found;
}

Numbers CoxInformation::factor(const Numbers& predictor) const {
  Numbers deviations(newcomers.size());
  double centre = 0;
  for (size_t k = 0; k < newcomers.size(); ++k) {
    const auto& [subject, share, root] = newcomers[k];
    deviations[k] = root * (predictor[subject] - centre);
    centre = (1 - share) * centre + share * predictor[subject];
  }
  return deviations;
}

BreslowLoss::BreslowLoss(const std::vector<Numbers>& predictors, Indices chosen, const Survival& survival,
                         const Indices& subjects)
    : predictors_(predictors),
      chosen_(std::move(chosen)),
      sets_(survival, subjects),
      share_(1 / static_cast<double>(std::max<size_t>(subjects.size(), 1))),
      log_hazards_(survival.times.size()) {
  for (const uint32_t j : chosen_) {
    const Numbers values = pick(predictors[j], subjects);
    const bool varies = std::ranges::adjacent_find(values, std::not_equal_to()) != values.end();
    scales_.push_back(varies ? 1 / std::sqrt(variance(values) * (1 - share_)) : 0);
  }
}

double BreslowLoss::move_to(const Numbers& weights) {
  std::ranges::fill(log_hazards_, 0);
  for (size_t j = 0; j < weights.size(); ++j) {
    if (weights[j] != 0) add_multiple(log_hazards_, weights[j] * scales_[j], predictors_[chosen_[j]]);
  }
  return sets_.deviance(log_hazards_) * share_ / 2;
}

// The residuals sum to zero, so the predictor needs no centring.
double BreslowLoss::gradient(size_t predictor) const {
  return dot_product(predictors_[chosen_[predictor]], sets_.residuals()) * scales_[predictor] * share_;
}

// The information changes by at most the exponential of the spread of the log hazards' changes. It only
// guides a step, and costs far more than one, so it is kept while that spread is under one.
void BreslowLoss::renew_stale_curvature() {
  if (curvature_) {
    const auto [lowest, highest] = std::ranges::minmax(differences(log_hazards_, curvature_->log_hazards));
    if (highest - lowest < 1) return;
  }
  curvature_ = {sets_.information(), log_hazards_, Indices(chosen_.size(), kAbsent)};
}

void BreslowLoss::extend_curvature(size_t predictor) {
  Curvature& known = *curvature_;
  if (known.places[predictor] != kAbsent) return;
  known.places[predictor] = static_cast<uint32_t>(known.factors.size());
  Numbers& factor = known.factors.emplace_back(known.information.factor(predictors_[chosen_[predictor]]));
  const double scale = scales_[predictor] * std::sqrt(share_);
  for (double& value : factor) value *= scale;
  Numbers& products = known.products.emplace_back(known.factors.size());
  for (size_t k = 0; k < products.size(); ++k) products[k] = dot_product(factor, known.factors[k]);
}

std::unique_ptr<Quadratic> BreslowLoss::expand(const Indices& chosen, Numbers gradients) {
  renew_stale_curvature();
  for (const uint32_t j : chosen) extend_curvature(j);
  const Indices places = pick(curvature_->places, chosen);
  gram_.resize(places.size() * places.size());
  auto entry = gram_.begin();
  for (const uint32_t row : places) {
    for (const uint32_t column : places)
      *entry++ = curvature_->products[std::max(row, column)][std::min(row, column)];
  }
  gradients_ = std::move(gradients);
  return std::make_unique<GramQuadratic>(gram_, gradients_);
}

Numbers BreslowLoss::coefficients(const Numbers& weights) const {
  Numbers all(predictors_.size());
  for (size_t j = 0; j < weights.size(); ++j) all[chosen_[j]] = weights[j] * scales_[j];
  return all;
}

}  // namespace phenoproof
