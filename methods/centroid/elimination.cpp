#include "methods/centroid/elimination.hpp"

#include "methods/centroid/elimination_kernels.hpp"

namespace phenoproof::centroid {
namespace {

ClassValues class_values(const std::vector<Numbers>& genes, const Indices& members, bool is_positive) {
  ClassValues own{is_positive, members.size(), pad_to_lanes(members.size())};
  own.values.resize(genes.size() * own.width, kMissing);
  own.scores.resize((genes.size() + 1) * own.width);
  for (size_t gene = 0; gene < genes.size(); ++gene) {
    const Numbers values = pick(genes[gene], members);
    std::ranges::copy(values, &own.values[gene * own.width]);
    own.centroid.push_back(mean(values));
  }
  return own;
}

EliminationStep step_of(uint32_t dropped, const PairCount& count, size_t tied) {
  return {dropped,
          count.pairs > 0 ? static_cast<double>(count.half_wins) / static_cast<double>(2 * count.pairs)
                          : kMissing,
          tied, count.unscored};
}

}  // namespace

std::vector<EliminationStep> eliminate_genes(const std::vector<Numbers>& genes,
                                             const std::vector<bool>& positive,
                                             const EliminationOptions& options) {
  require_enough_genes(genes.size());
  const Classes classes = split_classes(positive, options.leave_one_out ? 2 : 1);
  ClassValues positives = class_values(genes, classes.positive, true);
  ClassValues negatives = class_values(genes, classes.negative, false);
  Indices left = all_indices(genes.size());
  std::vector<EliminationStep> path;
  while (true) {
    score_shorter_lists(positives, negatives.centroid, left, options);
    score_shorter_lists(negatives, positives.centroid, left, options);
    if (path.empty())
      path.push_back(step_of(kAbsent, best_list(positives, negatives, left.size(), 1).count, 0));
    if (left.size() <= std::max(options.stop_at, kFewestGenes)) return path;
    const BestList best = best_list(positives, negatives, 0, left.size());
    path.push_back(step_of(left[best.row], best.count, best.tied));
    left.erase(left.begin() + static_cast<std::ptrdiff_t>(best.row));
  }
}

Indices genes_left(const std::vector<EliminationStep>& path, size_t gene_count, size_t size) {
  Indices left = all_indices(gene_count);
  for (size_t step = 1; step < path.size() && left.size() > size; ++step)
    std::erase(left, path[step].dropped);
  return left;
}

}  // namespace phenoproof::centroid
