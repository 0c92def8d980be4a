#include "harness/study/method_parts.hpp"
#include "harness/numerics/ranks.hpp"

#include <cmath>

namespace phenoproof {

OptionSpec variable_genes_option() {
  return {"variable_genes", OptionKind::count, "2000", "genes kept by vst", 1};
}

OptionSpec class_weights_option() {
  return {.name = "class_weights",
          .kind = OptionKind::class_weights,
          .default_value = "balanced",
          .help = "balanced: inverse to each class's size",
          .words = {"balanced", "equal"}};
}

std::vector<double> class_weights(const Setting& option, const Outcomes& outcomes) {
  const Names& classes = outcomes.type.classes;
  if (!outcomes.type.has_classes()) return {};
  if (option.is_map()) return weights_by_class(option, classes);
  std::vector<double> weights(classes.size(), 1);
  for (size_t k = 0; k < classes.size() && option.is_word("balanced"); ++k) {
    weights[k] /= static_cast<double>(std::ranges::count(outcomes.values, static_cast<double>(k)));
  }
  return weights;
}

Names symbols_of(const MethodInput& input, const Indices& columns) {
  Names symbols;
  for (const uint32_t column : columns) symbols.push_back(input.known_as.symbol(column));
  return symbols;
}

Matrix by_gene_name(const MethodInput& input) { return input.matrix.select_columns(order_of(input.genes)); }

void add_cell_scores(const Numbers& scores, const MethodInput& input, Prediction& prediction) {
  prediction.cell_scores.emplace_back(scores.begin(), scores.end());
  Numbers& means = prediction.sample_scores.emplace_back();
  for (const Indices& cells : group_positions(input.samples, input.sample_count))
    means.push_back(mean(pick(scores, cells)));
}

Outcomes sample_outcomes(const MethodInput& input, const Outcomes& by_cell) {
  return by_cell.select(invert(input.samples, input.sample_count));
}

OutcomeShuffler sample_shuffler(const MethodInput& input, std::vector<double> values) {
  const Indices samples = all_indices(input.sample_count);
  return {std::move(values), samples, pick(input.patients, invert(input.samples, input.sample_count)),
          samples};
}

Scaling standardise_levels(std::vector<Numbers>& levels) {
  Scaling scaling;
  for (Numbers& gene : levels) {
    const double centre = scaling.means.emplace_back(mean(gene));
    const double spread = scaling.deviations.emplace_back(std::sqrt(variance(gene)));
    for (double& value : gene) value = spread > 0 ? (value - centre) / spread : 0;
  }
  return scaling;
}

std::vector<GeneWeight> strongest_genes(const Names& genes, const std::vector<double>& weights,
                                        double threshold) {
  std::vector<GeneWeight> strongest;
  for (const uint32_t j : order_by(genes.size(), [&](uint32_t k) {
         return std::pair(-std::abs(weights[k]), std::string_view(genes[k]));
       })) {
    if (std::abs(weights[j]) > threshold) strongest.push_back({genes[j], weights[j]});
  }
  return strongest;
}

std::vector<std::vector<double>> score_samples_by_kept_cells(const Prediction& cells,
                                                             const MethodInput& input,
                                                             const OutcomeType& type, double neutral_value) {
  std::vector<std::vector<double>> sums(type.labels().size(), std::vector<double>(input.sample_count));
  std::vector<double> kept(input.sample_count);
  for (size_t cell = 0; cell < cells.labels.size(); ++cell) {
    if (cells.labels[cell] == kRejected) continue;
    const uint32_t sample = input.samples[cell];
    sums[static_cast<size_t>(cells.labels[cell])][sample] +=
        type.has_classes() ? 1 : cells.cell_scores[0][cell];
    ++kept[sample];
  }
  const double neutral = type.has_classes() ? 1 / static_cast<double>(sums.size()) : neutral_value;
  for (std::vector<double>& scores : sums) {
    for (size_t sample = 0; sample < kept.size(); ++sample) {
      scores[sample] = kept[sample] > 0 ? scores[sample] / kept[sample] : neutral;
    }
  }
  if (type.kind == OutcomeKind::two_classes) return {sums[type.positive]};
  return sums;
}

}  // namespace phenoproof
