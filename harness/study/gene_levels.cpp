#include "harness/study/gene_levels.hpp"

#include <cmath>
#include <numbers>
#include "harness/core/error.hpp"
#include "harness/expression/gene_matching.hpp"
#include "harness/expression/imputation.hpp"
#include "harness/expression/normalise.hpp"
#include "harness/expression/pseudobulk.hpp"
#include "harness/study/gene_score.hpp"

namespace phenoproof {
namespace {

constexpr double kLeastCoverageOfFewGenes = 0.9;

// A decimal of up to six digits is the only one that rounds to its float.
double as_written(float value) {
  double power = 1;
  while (value != 0 && std::abs(value) * power < 1e5 && power < 1e20) power *= 10;
  const double decimal = std::nearbyint(value * power) / power;
  return static_cast<float>(decimal) == value ? decimal : value;
}

double bulk_level(float value, Scale scale) {
  const double exact = as_written(value);
  if (scale == Scale::linear) return std::log2(1 + exact);
  return scale == Scale::log     ? exact / std::numbers::ln2
         : scale == Scale::log10 ? exact * std::log2(10.0)
                                 : exact;
}

Indices columns_in_view(const MethodInput& input, const std::string& view, const Names& genes) {
  return match_genes({genes},
                     input.views.contains(view) ? GeneNames{input.views.at(view).names} : input.known_as);
}

}  // namespace

InputNeeds needs_of_views(const Names& views) {
  InputNeeds needs{.whole = WholeMatrix::alone, .takes_features = true, .views = views};
  std::erase(needs.views, kPlainView);
  return needs;
}

Names genes_in_views(const MethodInput& input, const Names& views, const Names& genes) {
  Names found = genes;
  for (const std::string& view : views) {
    const Indices columns = columns_in_view(input, view, found);
    found = pick(found, indices_where(found.size(), [&](size_t j) { return columns[j] != kAbsent; }));
  }
  return found;
}

std::vector<Numbers> gene_levels(const MethodInput& input, const std::string& view, const Names& genes) {
  const Indices columns = columns_in_view(input, view, genes);
  if (view == kPlainView)
    return FeatureTable::of(log_normalised(input.matrix, input.scale, columns), genes).values;
  if (!input.views.contains(view) && input.scale != Scale::counts)
    throw InputError("The view '{}' is made from counts, but the values are {}.", view, name_of(input.scale));
  const Indices present = indices_where(columns.size(), [&](size_t j) { return columns[j] != kAbsent; });
  std::vector<Numbers> found =
      input.views.contains(view)
          ? pick(input.views.at(view).values, pick(columns, present))
          : imputed_view(input.matrix, input.patients, pick(columns, present), Random(hash_of(kImputedView)));
  std::vector<Numbers> levels(genes.size(), Numbers(input.samples.size()));
  for (size_t k = 0; k < present.size(); ++k) levels[present[k]] = std::move(found[k]);
  return levels;
}

std::vector<Numbers> sample_levels(const MethodInput& input, const Indices& columns) {
  const std::vector<Indices> samples = group_positions(input.samples, input.sample_count);
  std::vector<Numbers> levels(columns.size(), Numbers(samples.size()));
  if (input.samples.size() == samples.size() && input.scale != Scale::counts) {
    const Matrix chosen = input.matrix.select_columns(columns);
    for (size_t row = 0; row < chosen.rows(); ++row) {
      const std::vector<float> values = chosen.dense_row(row);
      for (size_t j = 0; j < values.size(); ++j)
        levels[j][input.samples[row]] = bulk_level(values[j], input.scale);
    }
    return levels;
  }
  const bool genes = has_gene_levels(input.scale);
  const Profiles means = pooled(
      (genes ? linear_values(input.matrix, input.scale) : widened(input.matrix)).select_columns(columns),
      samples, Pooling::mean);
  for (size_t sample = 0; sample < samples.size(); ++sample) {
    const Numbers values = means.dense_row(sample);
    for (size_t j = 0; j < values.size(); ++j)
      levels[j][sample] = genes ? std::log2(1 + 100 * values[j]) : values[j];
  }
  return levels;
}

Indices columns_of(const MethodInput& input, const Setting& genes) {
  if (genes.is_word("all")) return all_indices(input.genes.size());
  Indices columns = distinct(match_genes({genes.as_names()}, input.known_as));
  std::erase(columns, kAbsent);
  return columns;
}

Prediction begin_prediction(const MethodInput& input, const Names& views, const Names& genes) {
  const Names found = genes_in_views(input, views, genes);
  return with_coverage(genes, Column(found).rows_of(Column(genes)), kLeastCoverageOfFewGenes);
}

}  // namespace phenoproof
