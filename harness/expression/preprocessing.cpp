#include "harness/expression/preprocessing.hpp"

#include "harness/expression/gene_matching.hpp"
#include "harness/expression/moments.hpp"
#include "harness/expression/variable_genes.hpp"

namespace phenoproof {
namespace {

Indices choose_genes(const Cells& cells, size_t count) {
  if (cells.genes.empty()) return {};
  const ColumnMoments moments = column_moments(cells.matrix);
  if (cells.scale == Scale::features || cells.scale == Scale::scaled) {
    return most_variable(moments.variances, cells.genes.size());
  }
  // Logs of arrays and of CPM can be negative, and then have no mean-variance trend on a log scale.
  const bool negative = std::ranges::min(moments.minima) < 0;
  return most_variable(negative ? moments.variances : standardised_variances(cells.matrix, moments), count);
}

Indices find_by_name(const Cells& cells, const Names& genes) {
  const Names& sorted = cells.cohort->genes;
  const Indices column_of = invert(cells.genes, sorted.size());
  Indices columns;
  for (const std::string& gene : genes) {
    const auto found = std::ranges::lower_bound(sorted, gene);
    const bool present = found != sorted.end() && *found == gene;
    columns.push_back(present ? column_of[static_cast<size_t>(found - sorted.begin())] : kAbsent);
  }
  return columns;
}

}  // namespace

Preprocessing learn_preprocessing(const Cells& cells, const PreprocessingOptions& options) {
  const Indices columns = choose_genes(cells, options.variable_genes);
  return {pick(cells.cohort->genes, pick(cells.genes, columns)),
          learn_scaling(log_normalised(cells.matrix, cells.scale, columns)), options.standardise, cells.scale,
          cells.cohort->other_names.empty() ? Names{}
                                            : pick(cells.cohort->other_names, pick(cells.genes, columns))};
}

bool scales_alone(const Cells& cells, const Preprocessing& preprocessing, ScaleBy scale_by) {
  // Training data that came scaled has no scaling to hand on.
  return scale_by == ScaleBy::own_cells && cells.scale != Scale::scaled &&
         (preprocessing.scale == Scale::scaled || cells.count_patients() >= kFewestToScaleAlone);
}

Preprocessed preprocess(const Cells& cells, const Preprocessing& preprocessing, ScaleBy scale_by) {
  Indices columns = find_by_name(cells, preprocessing.genes);
  const auto missing = [&] { return static_cast<size_t>(std::ranges::count(columns, kAbsent)); };
  const size_t not_by_name = missing();
  if (not_by_name > 0 && cells.scale != Scale::features)
    columns = match_genes({preprocessing.genes, preprocessing.other_names}, cells.gene_names());
  Matrix matrix = log_normalised(cells.matrix, cells.scale, columns);
  if (preprocessing.standardise && cells.scale != Scale::scaled) {
    matrix = standardised(
        matrix, scales_alone(cells, preprocessing, scale_by) ? learn_scaling(matrix) : preprocessing.scaling);
  }
  return {matrix, missing(), not_by_name - missing()};
}

}  // namespace phenoproof
