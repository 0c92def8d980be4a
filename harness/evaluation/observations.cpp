#include "harness/evaluation/observations.hpp"

#include <cmath>

#include "harness/study/folds.hpp"

namespace phenoproof {
namespace {

// Null if it was not scored. Only repeated splits need the fold.
const SampleResult* find_sample(const SplitResult& result, uint32_t sample, uint32_t fold) {
  const auto found = std::partition_point(
      result.samples.begin(), result.samples.end(),
      [&](const SampleResult& own) { return std::pair(own.sample, own.fold) < std::pair(sample, fold); });
  return found != result.samples.end() && found->sample == sample &&
                 (result.folds.empty() || found->fold == fold)
             ? &*found
             : nullptr;
}

}  // namespace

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
                      per_cell, pick(cutoffs, positions),  raw_scores,
                      profiles};
  for (const Numbers& output : scores) chosen.scores.push_back(pick(output, positions));
  return chosen;
}

double Observations::free_patients() const {
  if (folds.empty()) return count_patients();
  const double rounds = static_cast<double>(size()) / static_cast<double>(distinct(units).size());
  return count_patients() + 1 - static_cast<double>(distinct(folds).size()) / rounds;
}

Observations Observations::feature(size_t output) const {
  const Numbers measured = pick(profiles->values[output], {truth.begin(), truth.end()});
  const Observations own{
      {OutcomeKind::continuous, {}}, units, measured, {scores[output]}, patients, folds, per_cell, cutoffs};
  return own.select(
      indices_where(size(), [&](size_t i) { return !std::isnan(measured[i] + scores[output][i]); }));
}

Observations Observations::averaged_by(const Indices& keys) const {
  std::vector<Indices> groups = group_positions(keys, keys.empty() ? 0 : std::ranges::max(keys) + 1);
  std::erase(groups, Indices{});
  Indices firsts;
  for (const Indices& group : groups) firsts.push_back(group[0]);
  Observations averaged = select(firsts);
  averaged.folds.clear();
  for (size_t k = 0; k < scores.size(); ++k) {
    for (size_t i = 0; i < groups.size(); ++i) averaged.scores[k][i] = mean(pick(scores[k], groups[i]));
  }
  return averaged;
}

// Both are in ascending order of their units.
std::pair<Indices, Indices> Observations::match(const Observations& other) const {
  std::pair<Indices, Indices> shared;
  for (uint32_t i = 0, j = 0; i < size() && j < other.size();) {
    if (units[i] == other.units[j]) {
      shared.first.push_back(i++);
      shared.second.push_back(j++);
    } else {
      ++(units[i] < other.units[j] ? i : j);
    }
  }
  return shared;
}

Observations observe(const SplitResult& result, const Outcomes& outcomes, bool per_cell) {
  Observations observed{.type = outcomes.type,
                        .scores = std::vector<Numbers>(result.plan->type.outputs().size()),
                        .per_cell = per_cell,
                        .raw_scores = result.plan->method->emits.raw_scores};
  if (outcomes.profiles)
    observed.profiles =
        std::make_shared<const FeatureTable>(outcomes.profiles->select_features(outcomes.type.features));
  const auto add = [&](uint32_t unit, double truth, const SampleResult& sample, const auto& score) {
    if (std::isnan(truth) || (observed.scores.size() == 1 && std::isnan(score(0)))) return;
    observed.units.push_back(unit);
    observed.truth.push_back(truth);
    observed.patients.push_back(sample.patient);
    observed.cutoffs.push_back(sample.cutoff);
    if (result.cross_validated()) observed.folds.push_back(sample.fold);
    for (size_t k = 0; k < observed.scores.size(); ++k) observed.scores[k].push_back(score(k));
  };
  const Column& samples = result.cohort().samples;
  if (!per_cell) {
    Numbers truths(samples.levels().size(), kMissing);
    for (const uint32_t row : result.rows) {
      if (!std::isnan(outcomes.values[row])) truths[samples.codes()[row]] = outcomes.values[row];
    }
    for (const SampleResult& sample : result.samples)
      add(sample.sample, truths[sample.sample], sample, [&](size_t k) { return sample.scores[k]; });
    return observed;
  }
  for (size_t i = 0; i < result.rows.size(); ++i) {
    const uint32_t row = result.rows[i];
    if (const SampleResult* sample =
            find_sample(result, samples.codes()[row], result.folds.empty() ? 0 : result.folds[i]))
      add(row, outcomes.values[row], *sample, [&](size_t k) {
        return result.cells.cell_scores.empty() ? sample->scores[k] : result.cells.cell_scores[k][i];
      });
  }
  return observed;
}

Observations observe(const SplitResult& result) {
  const Selection& selection = *result.plan->selection;
  return observe(result, {result.plan->type, selection.outcomes->values, selection.outcomes->profiles},
                 selection.judged_per_cell);
}

Observations observe_samples(const SplitResult& result) {
  const Observations all =
      observe(result, {{OutcomeKind::continuous, {}}, Numbers(result.cohort().cells.size())}, false);
  return result.plan->repeated ? all.averaged_by(all.units) : all;
}

}  // namespace phenoproof
