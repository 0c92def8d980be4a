#include "harness/study/gene_score.hpp"

#include <cmath>

#include "harness/core/parallel.hpp"
#include "harness/expression/gene_matching.hpp"
#include "harness/expression/normalise.hpp"
#include "harness/study/method_parts.hpp"

namespace phenoproof {

Model gene_score_model(Names genes, Numbers centres, Numbers weights) {
  return {.arrays = {{"centres", {{}, std::move(centres)}}, {"weights", {{}, std::move(weights)}}},
          .names = {{"genes", std::move(genes)}}};
}

Model model_of_chosen_genes(const MethodInput& input, std::vector<GeneWeight> genes) {
  if (genes.empty()) return {.status = "no_genes_selected"};
  std::map<std::string, double> signs;
  for (const GeneWeight& gene : genes) signs[gene.gene] += std::copysign(1, gene.weight);
  Names names;
  for (const auto& [name, sign] : signs) names.push_back(name);
  const Indices columns = match_genes({names}, input.known_as);
  const Scaling scaling = learn_scaling(log_normalised(input.matrix, input.scale, columns));
  Numbers weights;
  for (size_t j = 0; j < names.size(); ++j)
    weights.push_back(scaling.deviations[j] > 0
                          ? std::clamp(signs[names[j]], -1.0, 1.0) / scaling.deviations[j] /
                                static_cast<double>(names.size())
                          : 0);
  Model model = gene_score_model(names, scaling.means, weights);
  model.genes = std::move(genes);
  return model;
}

Prediction with_coverage(const Names& genes, const Indices& columns, double least_coverage) {
  const Names lacking =
      pick(genes, indices_where(genes.size(), [&](size_t j) { return columns[j] == kAbsent; }));
  const double coverage =
      1 - static_cast<double>(lacking.size()) / static_cast<double>(std::max<size_t>(genes.size(), 1));
  Prediction prediction{.status = coverage < least_coverage ? kTooFewGenes : "",
                        .figures = {{"gene_coverage", coverage}}};
  if (!lacking.empty())
    prediction.notes.push_back(fmt::format("The cells lack {} of its {}: {}.", lacking.size(),
                                           count_of(genes.size(), "gene"), list_some(lacking)));
  return prediction;
}

Prediction predict_gene_score(const Model& model, const MethodInput& input) {
  const Names& genes = model.names.at("genes");
  const Indices columns = match_genes({genes}, input.known_as);
  Prediction prediction = with_coverage(genes, columns, 0.5);
  if (!prediction.status.empty()) return prediction;
  const Numbers& weights = model.arrays.at("weights").values;
  const Matrix levels = log_normalised(input.matrix, input.scale, columns);
  double offset = 0;
  for (size_t j = 0; j < genes.size(); ++j)
    offset += columns[j] != kAbsent
                  ? weights.at(j) * (levels.background()[j] - model.arrays.at("centres").values.at(j))
                  : 0;
  Numbers scores(levels.rows(), offset);
  parallel_blocks(scores.size(), 1024, [&](const Block& block) {
    SparseRow row;
    for (size_t cell = block.begin; cell < block.end; ++cell) {
      levels.read(cell, row);
      for (size_t k = 0; k < row.size(); ++k)
        scores[cell] += weights[row.columns[k]] * (row.values[k] - levels.background()[row.columns[k]]);
    }
  });
  add_cell_scores(scores, input, prediction);
  prediction.figures["cutoff"] = prediction.cutoff = 0;
  return prediction;
}

}  // namespace phenoproof
