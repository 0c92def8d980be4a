#include "harness/evaluation/observations.hpp"

#include <cmath>

#include "harness/study/folds.hpp"

namespace phenoproof {

std::vector<bool> Observations::in_class(size_t position) const {
  std::vector<bool> flags;
  for (const double value : truth) flags.push_back(value == static_cast<double>(position));
  return flags;
}

uint32_t Observations::call(size_t i) const {
  if (type.kind == OutcomeKind::two_classes)
    return static_cast<uint32_t>(scores[0][i] > cutoffs[i] ? type.positive : 1 - type.positive);
  const Indices order = order_by(scores.size(), [&](uint32_t k) { return -scores[k][i]; });
  return scores[order[0]][i] > scores[order[1]][i] ? order[0] : kAbsent;
}

double Observations::count_patients(const std::vector<bool>& flags) const {
  const Indices chosen = indices_where(size(), [&](size_t i) { return flags[i]; });
  return static_cast<double>(distinct(pick(patients, chosen)).size());
}

Clusters Observations::clusters() const {
  const Indices present = distinct(patients);
  const Indices numbered = pick(invert(present, present.empty() ? 0 : present.back() + 1), patients);
  return {numbered, stratify_patients(numbered, truth, type).groups};
}

Observations Observations::select(const Indices& positions) const {
  Observations chosen{type,     pick(units, positions),    pick(truth, positions),
                      {},       pick(patients, positions), folds.empty() ? folds : pick(folds, positions),
                      per_cell, pick(cutoffs, positions),  raw_scores};
  for (const Numbers& output : scores) chosen.scores.push_back(pick(output, positions));
  return chosen;
}

std::pair<Indices, Indices> Observations::match(const Observations& other) const {
  const Indices there = invert(
      other.units, other.units.empty() ? 0 : *std::max_element(other.units.begin(), other.units.end()) + 1);
  const Indices shared =
      indices_where(size(), [&](size_t i) { return units[i] < there.size() && there[units[i]] != kAbsent; });
  return {shared, pick(there, pick(units, shared))};
}

Observations observe(const SplitResult& result, const Outcomes& outcomes, bool per_cell) {
  Observations observed{.type = outcomes.type,
                        .scores = std::vector<Numbers>(result.plan->type.outputs().size()),
                        .per_cell = per_cell,
                        .raw_scores = result.plan->method->emits.raw_scores};
  const auto add = [&](uint32_t unit, double truth, const SampleResult& sample, const auto& score) {
    if (std::isnan(truth) || std::isnan(score(0))) return;
    observed.units.push_back(unit);
    observed.truth.push_back(truth);
    observed.patients.push_back(sample.patient);
    observed.cutoffs.push_back(sample.cutoff);
    if (result.cross_validated()) observed.folds.push_back(sample.fold);
    for (size_t k = 0; k < observed.scores.size(); ++k) observed.scores[k].push_back(score(k));
  };
  const Column& samples = result.cohort().samples;
  std::vector<const SampleResult*> scored(samples.levels().size());
  for (const SampleResult& sample : result.samples) scored[sample.sample] = &sample;
  for (size_t i = 0; i < result.rows.size(); ++i) {
    const uint32_t row = result.rows[i];
    const SampleResult*& sample = scored[samples.codes()[row]];
    if (sample == nullptr || std::isnan(outcomes.values[row])) continue;
    const bool own_score = per_cell && !result.cells.cell_scores.empty();
    add(per_cell ? row : sample->sample, outcomes.values[row], *sample,
        [&](size_t k) { return own_score ? result.cells.cell_scores[k][i] : sample->scores[k]; });
    if (!per_cell) sample = nullptr;
  }
  return observed;
}

Observations observe(const SplitResult& result) {
  const Selection& selection = *result.plan->selection;
  return observe(result, {result.plan->type, selection.outcomes->values}, selection.judged_per_cell);
}

Observations observe_samples(const SplitResult& result) {
  return observe(result, {{OutcomeKind::continuous, {}}, Numbers(result.cohort().cells.size())}, false);
}

}  // namespace phenoproof
