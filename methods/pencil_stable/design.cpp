#include "methods/pencil_stable/design.hpp"

#include <cmath>

#include "harness/study/outcome_shuffler.hpp"

namespace phenoproof::stable {
namespace {

// With this many cells, a mean is about as noisy as patients differ.
constexpr double kHalfWeightCells = 20;
constexpr size_t kBinsWithinSample = 5;

double reliability(double cells) { return cells / (cells + kHalfWeightCells); }

// Values with many levels are binned, so that a unit has more than a cell or two.
Numbers levels_of(const Outcomes& outcomes) {
  if (outcomes.type.has_classes() || distinct(outcomes.values).size() <= kBinsWithinSample)
    return outcomes.values;
  Numbers bins = average_ranks(outcomes.values);
  for (double& bin : bins) bin = std::floor((bin - 1) * kBinsWithinSample / static_cast<double>(bins.size()));
  return bins;
}

}  // namespace

Numbers Design::weights(const std::vector<Indices>& groups) const {
  Numbers weights(groups.size());
  for (const Indices& own : group_positions(patients, std::ranges::max(patients) + 1)) {
    double cells = 0;
    double total = 0;
    for (const uint32_t unit : own) {
      cells += static_cast<double>(groups[unit].size());
      total += weights[unit] = reliability(static_cast<double>(groups[unit].size()));
    }
    for (const uint32_t unit : own) weights[unit] *= total > 0 ? reliability(cells) / total : 0;
  }
  const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
  for (double& weight : weights) weight /= total > 0 ? total : 1;
  return weights;
}

FloatMatrix Design::contrasts(const Numbers& response, const Numbers& weights) const {
  FloatMatrix shuffled(units.size(), shuffles.size());
  for (size_t b = 0; b < shuffles.size(); ++b) {
    for (size_t unit = 0; unit < units.size(); ++unit)
      shuffled.row(unit)[b] = static_cast<float>(response[shuffles[b][unit]]);
  }
  shuffled = standardised_columns(std::move(shuffled), weights);
  for (size_t unit = 0; unit < units.size(); ++unit) {
    for (size_t b = 0; b < shuffles.size(); ++b) shuffled.row(unit)[b] *= static_cast<float>(weights[unit]);
  }
  return shuffled;
}

Design make_design(const Indices& samples, const Indices& patients, const Outcomes& outcomes,
                   size_t permutations, const Random& random) {
  const Numbers levels = levels_of(outcomes);
  std::map<std::pair<uint32_t, double>, Indices> members;
  for (uint32_t cell = 0; cell < samples.size(); ++cell)
    members[{samples[cell], levels[cell]}].push_back(cell);
  Design design{.units_are_samples = members.size() == distinct(samples).size()};
  Numbers values;
  for (const auto& [key, cells] : members) {
    design.units.push_back(cells);
    design.patients.push_back(patients[cells[0]]);
    values.push_back(outcomes.type.has_classes() ? key.second : median(pick(outcomes.values, cells)));
  }
  const OutcomeType& type = outcomes.type;
  if (!type.has_classes()) {
    design.centre = mean(values);
    design.spread = std::max(std::sqrt(variance(values)), 1e-300);
  }
  for (size_t k = 0; k < type.outputs().size(); ++k) {
    Numbers& response = design.responses.emplace_back(values);
    const auto own_class = static_cast<double>(type.class_of_output(k));
    for (double& value : response)
      value = type.has_classes() ? 2 * static_cast<double>(value == own_class) - 1
                                 : (value - design.centre) / design.spread;
  }
  const Indices each = all_indices(values.size());
  design.arrangements = OutcomeShuffler(values, each, design.patients, each).arrangements();
  const OutcomeShuffler shuffler({each.begin(), each.end()}, each, design.patients, each);
  for (design.shuffles = {each}; design.shuffles.size() <= permutations;) {
    const Numbers donors = shuffler.shuffled(random.child(design.shuffles.size()));
    design.shuffles.emplace_back(donors.begin(), donors.end());
  }
  return design;
}

Numbers shares_reaching(const Numbers& statistics, const Numbers& values) {
  const Numbers sorted = pick(statistics, order_of(statistics));
  Numbers shares;
  for (const double value : values) {
    // A shuffle that equals the truth must reach it, whatever the rounding.
    shares.push_back(
        static_cast<double>(sorted.end() - std::ranges::lower_bound(sorted, value - 1e-5 * std::abs(value))) /
        static_cast<double>(sorted.size()));
  }
  return shares;
}

FloatMatrix standardised_columns(FloatMatrix features, const Numbers& weights) {
  Numbers means(features.columns());
  Numbers squares(features.columns());
  for (size_t i = 0; i < features.rows(); ++i) {
    for (size_t j = 0; j < means.size(); ++j) {
      const double value = features.row(i)[j];
      means[j] += weights[i] * value;
      squares[j] += weights[i] * value * value;
    }
  }
  for (size_t j = 0; j < means.size(); ++j) {
    const double spread = squares[j] - means[j] * means[j];
    squares[j] = spread > 1e-9 * squares[j] ? 1 / std::sqrt(spread) : 0;
  }
  for (size_t i = 0; i < features.rows(); ++i) {
    for (size_t j = 0; j < means.size(); ++j)
      features.row(i)[j] = static_cast<float>((features.row(i)[j] - means[j]) * squares[j]);
  }
  return features;
}

}  // namespace phenoproof::stable
