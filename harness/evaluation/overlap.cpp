#include "harness/evaluation/overlap.hpp"

namespace phenoproof {

std::vector<OverlapRow> overlap(const SplitResult& reference, const SplitResult& perturbed) {
  std::vector<OverlapRow> rows{
      {.label = kInputLabel, .n_reference = reference.rows.size(), .n_perturbed = perturbed.rows.size()}};
  const bool labelled = reference.has_labels() && perturbed.has_labels();
  if (labelled) {
    for (const std::string& label : reference.plan->type.labels()) rows.push_back({.label = label});
    rows.push_back({.label = kRejectedLabel});
  }
  const auto row_of = [&](int16_t label) -> OverlapRow& {
    return label == kRejected ? rows.back() : rows[static_cast<size_t>(label) + 1];
  };
  for (size_t i = 0, j = 0; i < reference.rows.size(); ++i) {
    while (j < perturbed.rows.size() && perturbed.rows[j] < reference.rows[i]) ++j;
    if (j == perturbed.rows.size() || perturbed.rows[j] != reference.rows[i]) continue;
    ++rows[0].n_both;
    if (!labelled) continue;
    ++row_of(reference.cells.labels[i]).n_reference;
    ++row_of(perturbed.cells.labels[j]).n_perturbed;
    if (reference.cells.labels[i] == perturbed.cells.labels[j]) ++row_of(reference.cells.labels[i]).n_both;
  }
  for (OverlapRow& row : rows) {
    const size_t either = row.n_reference + row.n_perturbed - row.n_both;
    if (either > 0) row.jaccard = static_cast<double>(row.n_both) / static_cast<double>(either);
  }
  return rows;
}

bool is_substantial(const OverlapRow& row, size_t cells) {
  return row.label != kRejectedLabel &&
         std::max(row.n_reference, row.n_perturbed) * 100 >= std::max<size_t>(cells, 1);
}

double worst_overlap(const std::vector<OverlapRow>& rows) {
  if (rows[0].n_both == 0) return kMissing;
  double worst = 1;
  size_t agreeing = 0;
  for (size_t k = 1; k < rows.size(); ++k) {
    if (is_substantial(rows[k], rows[0].n_both)) worst = std::min(worst, rows[k].jaccard);
    agreeing += rows[k].n_both;
  }
  return std::min(worst, static_cast<double>(agreeing) / static_cast<double>(rows[0].n_both));
}

}  // namespace phenoproof
