#include "harness/study/kept_cells.hpp"

namespace phenoproof {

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
