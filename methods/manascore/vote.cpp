#include "methods/manascore/vote.hpp"

#include <cmath>

#include "harness/core/error.hpp"

namespace phenoproof {
namespace {

const Indices kSearchedTreeCounts{100, 500, 1000, 2000, 2500};
constexpr size_t kSearchFolds = 10;

struct Labelled {
  std::vector<Numbers> levels;
  std::vector<bool> positive;

  Labelled select(const Indices& cells) const {
    Labelled chosen{{}, pick(positive, cells)};
    for (const Numbers& gene : levels) chosen.levels.push_back(pick(gene, cells));
    return chosen;
  }
  size_t smaller_class() const {
    const auto count = static_cast<size_t>(std::ranges::count(positive, true));
    return std::min(count, positive.size() - count);
  }
};

FloatMatrix by_cell(const std::vector<Numbers>& levels) {
  FloatMatrix features(levels[0].size(), levels.size());
  for (size_t gene = 0; gene < levels.size(); ++gene) {
    for (size_t cell = 0; cell < features.rows(); ++cell)
      features.row(cell)[gene] = static_cast<float>(levels[gene][cell]);
  }
  return features;
}

// Of three genes, the published 1, 2 and 3.
Indices searched_feature_counts(size_t genes) {
  return distinct(Indices{1, static_cast<uint32_t>(std::ceil(std::sqrt(static_cast<double>(genes)))),
                          static_cast<uint32_t>(genes)});
}

// The first of the most accurate is the smallest.
ForestOptions best_forest(const Labelled& cells, const Random& random) {
  const std::vector<ForestTrial> trials =
      search_forests(by_cell(cells.levels), cells.positive,
                     stratified_folds(cells.positive, std::min(kSearchFolds, cells.positive.size())),
                     searched_feature_counts(cells.levels.size()), kSearchedTreeCounts, random);
  return std::ranges::max_element(trials, {}, &ForestTrial::accuracy)->options;
}

LinearFit fit_logistic(const Labelled& cells) {
  return fit_regression(cells.levels, {cells.positive.begin(), cells.positive.end()}, {.ridge = 1});
}

}  // namespace

Vote fit_vote(const std::vector<Numbers>& levels, const std::vector<bool>& positive, const Indices& patients,
              const VoteOptions& options, const Random& random) {
  const Labelled all{levels, positive};
  std::vector<Labelled> parts;
  if (options.per_patient || !options.forest_options) {
    for (const Indices& cells : group_positions(patients, distinct(patients).back() + 1))
      parts.push_back(all.select(cells));
    std::erase_if(parts, [](const Labelled& part) { return part.smaller_class() == 0; });
  }
  if (parts.empty() && !options.per_patient) parts.push_back(all);
  Vote vote;
  if (options.logistic && !options.per_patient) vote.logistics.push_back(fit_logistic(all));
  for (const Labelled& part : parts) {
    if (options.logistic && options.per_patient) vote.logistics.push_back(fit_logistic(part));
    if (!options.forest) continue;
    const Labelled& training = options.per_patient ? part : all;
    vote.forests.push_back(
        grow_forest(by_cell(training.levels), training.positive,
                    options.forest_options ? *options.forest_options : best_forest(part, random), random));
  }
  return vote;
}

Numbers vote_scores(const Vote& vote, const std::vector<Numbers>& levels) {
  Numbers scores(levels[0].size());
  const auto add = [&](const Numbers& own, size_t alike) {
    const size_t voters = alike * (vote.logistics.empty() || vote.forests.empty() ? 1 : 2);
    for (size_t cell = 0; cell < scores.size(); ++cell)
      scores[cell] += own[cell] / static_cast<double>(voters);
  };
  for (const LinearFit& fit : vote.logistics)
    add(predict_regression(fit, Link::logit, levels, scores.size()), vote.logistics.size());
  const FloatMatrix features = vote.forests.empty() ? FloatMatrix() : by_cell(levels);
  for (const Forest& forest : vote.forests) add(forest_probabilities(forest, features), vote.forests.size());
  return scores;
}

void store_vote(const Vote& vote, const std::string& name, Model& model) {
  for (size_t k = 0; k < vote.logistics.size(); ++k) {
    Numbers& weights = model.arrays[fmt::format("{}_logistic_{}", name, k)].values = vote.logistics[k].slopes;
    weights.push_back(vote.logistics[k].intercept);
  }
  for (size_t k = 0; k < vote.forests.size(); ++k)
    model.arrays[fmt::format("{}_forest_{}", name, k)].values = flatten(vote.forests[k]);
}

Vote stored_vote(const Model& model, const std::string& name, size_t genes) {
  const auto next = [&](std::string_view learner, size_t k) {
    const auto found = model.arrays.find(fmt::format("{}_{}_{}", name, learner, k));
    return found != model.arrays.end() ? &found->second.values : nullptr;
  };
  Vote vote;
  while (const Numbers* weights = next("logistic", vote.logistics.size())) {
    if (weights->size() != genes + 1)
      throw InputError("the model is damaged: its weights do not fit its genes.");
    vote.logistics.push_back({weights->back(), {weights->begin(), weights->end() - 1}});
  }
  while (const Numbers* nodes = next("forest", vote.forests.size()))
    vote.forests.push_back(unflatten_forest(*nodes, genes));
  if (vote.empty()) throw InputError("the model is damaged: it has no learner.");
  return vote;
}

}  // namespace phenoproof
