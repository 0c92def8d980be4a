#include "harness/study/gene_levels.hpp"

#include "harness/core/error.hpp"
#include "harness/expression/gene_matching.hpp"
#include "harness/expression/imputation.hpp"
#include "harness/expression/normalise.hpp"

namespace phenoproof {
namespace {

constexpr double kLeastCoverageOfFewGenes = 0.9;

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

Prediction begin_prediction(const MethodInput& input, const Names& views, const Names& genes) {
  const Names found = genes_in_views(input, views, genes);
  const double coverage = static_cast<double>(found.size()) / static_cast<double>(genes.size());
  Prediction prediction{.status = coverage < kLeastCoverageOfFewGenes ? kTooFewGenes : "",
                        .figures = {{"gene_coverage", coverage}}};
  Names lacking = genes;
  std::erase_if(lacking, [&](const std::string& gene) { return position_of(found, gene).has_value(); });
  if (!lacking.empty())
    prediction.notes.push_back(fmt::format("The cells lack {} of its {}: {}.", lacking.size(),
                                           count_of(genes.size(), "gene"), list_some(lacking)));
  return prediction;
}

}  // namespace phenoproof
