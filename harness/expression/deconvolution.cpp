#include "harness/expression/deconvolution.hpp"

#include <cmath>

#include "harness/core/error.hpp"
#include "harness/core/parallel.hpp"
#include "harness/expression/markers.hpp"
#include "harness/expression/normalise.hpp"
#include "harness/expression/pseudobulk.hpp"
#include "harness/numerics/support_vectors.hpp"

namespace phenoproof {
namespace {

// False if the values are all equal, or one is missing.
bool standardise_together(std::vector<Numbers>& vectors) {
  Numbers all;
  for (const Numbers& values : vectors) append(all, values);
  const double centre = mean(all);
  const double deviation = std::sqrt(variance(all));
  for (Numbers& values : vectors) {
    for (double& value : values) value = (value - centre) / deviation;
  }
  return deviation > 0;
}

struct Unmixing {
  Numbers fractions;
  double squared_error = std::numeric_limits<double>::infinity();
};

Unmixing unmix(const std::vector<Numbers>& levels, const Numbers& mixture, double nu) {
  Numbers fractions = fit_support_vectors(levels, mixture, nu).slopes;
  double total = 0;
  for (double& fraction : fractions) total += fraction = std::max(fraction, 0.0);
  if (total == 0) return {Numbers(levels.size(), kMissing)};
  for (double& fraction : fractions) fraction /= total;
  const Numbers errors =
      differences(predict_regression({0, fractions}, Link::identity, levels, mixture.size()), mixture);
  return {fractions, std::inner_product(errors.begin(), errors.end(), errors.begin(), 0.0)};
}

}  // namespace

Numbers deconvolve(const std::vector<Numbers>& levels, const Numbers& mixture) {
  std::vector<Numbers> predictors = levels;
  std::vector<Numbers> response{mixture};
  const Numbers nus{0.25, 0.5, 0.75};
  std::vector tried(nus.size(), Unmixing{Numbers(levels.size(), kMissing)});
  if (standardise_together(predictors) && standardise_together(response))
    parallel_for(nus.size(), [&](size_t k) { tried[k] = unmix(predictors, response[0], nus[k]); });
  return tried[order_by(tried.size(), [&](size_t k) { return tried[k].squared_error; })[0]].fractions;
}

SignatureMatrix derive_signature_matrix(const Cells& cells, const Column& types, size_t genes_per_type) {
  if (!has_gene_levels(cells.scale))
    throw InputError(
        "A signature matrix needs the genes' levels, but the values are of scale '{}'. Give counts, linear "
        "values or logs.",
        name_of(cells.scale));
  const Indices typed = indices_where(cells.size(), [&](size_t i) { return !types.missing(i); });
  const Matrix matrix = cells.matrix.select_rows(typed);
  const Indices codes = pick(types.codes(), typed);
  const GeneNames names = cells.gene_names();
  SignatureMatrix signature{.types = types.levels()};
  Indices genes;
  for (const auto& markers :
       find_markers(matrix, cells.scale, names.names, codes, signature.types.size(), {})) {
    for (size_t k = 0; k < std::min(genes_per_type, markers.size()); ++k) genes.push_back(markers[k].gene);
  }
  genes = distinct(genes);
  for (const uint32_t gene : genes) signature.genes.push_back(names.symbol(gene));
  const Profiles means = pooled(linear_values(matrix, cells.scale).select_columns(genes),
                                group_positions(codes, signature.types.size()), Pooling::mean);
  for (size_t type = 0; type < means.rows(); ++type) signature.levels.push_back(means.dense_row(type));
  return signature;
}

}  // namespace phenoproof
