#include "methods/centroid/centroid.hpp"

#include <cmath>

#include "harness/expression/gene_matching.hpp"
#include "harness/numerics/intervals.hpp"
#include "harness/numerics/roc.hpp"
#include "harness/numerics/two_groups.hpp"
#include "harness/study/gene_levels.hpp"
#include "harness/study/gene_score.hpp"
#include "harness/study/method_parts.hpp"
#include "methods/centroid/alternatives.hpp"
#include "methods/centroid/classifier.hpp"
#include "methods/centroid/elimination.hpp"

namespace phenoproof {
namespace {

using namespace centroid;

Setting elimination_options(const Setting& given) {
  using enum OptionKind;
  return resolve_options({{"size", count, "best", "", kFewestGenes, 1e15, {"best"}},
                          {"within", number, "0.01", "", 0, 1},
                          {"by", word, "resubstitution", "", 0, 0, {"resubstitution", "leave_one_out"}}},
                         given);
}

Distance distance_of(const std::string& name) {
  return static_cast<Distance>(position_of(kDistanceNames, name).value());
}

// The positions of the genes that are left.
Indices eliminate(const std::vector<Numbers>& levels, const Names& names, const std::vector<bool>& positive,
                  const Setting& options, bool detailed, Model& model) {
  const Setting rule = elimination_options(options.at("eliminate"));
  const bool fixed = !rule.at("size").is_word("best");
  size_t size = fixed ? std::min(rule.at("size").as_count(), levels.size()) : levels.size();
  const std::vector<EliminationStep> path =
      eliminate_genes(levels, positive,
                      {distance_of(options.at("distance").text), rule.at("by").is_word("leave_one_out"),
                       fixed && !detailed ? size : kFewestGenes});
  double best = 0;
  for (const EliminationStep& step : path) best = std::fmax(best, step.auc);
  for (size_t k = 0; k < path.size(); ++k) {
    if (!fixed && path[k].auc >= best - rule.at("within").as_number()) size = levels.size() - k;
    if (detailed)
      model.details.push_back({"elimination", k > 0 ? names[path[k].dropped] : "", "auc", path[k].auc,
                               static_cast<double>(levels.size() - k)});
  }
  if (detailed) model.details.push_back({"elimination", "", "chosen", kMissing, static_cast<double>(size)});
  return genes_left(path, levels.size(), size);
}

// The training figures as the paper computed them, beside what they should have been.
void add_published_figures(const std::vector<Numbers>& levels, const std::vector<bool>& positive,
                           Distance distance, Model& model) {
  const Numbers z = score_samples(fit_centroids(levels, positive), levels, distance).z;
  const Classes classes = split_classes(positive);
  if (std::ranges::any_of(z, [](double score) { return std::isnan(score); }) ||
      std::min(classes.positive.size(), classes.negative.size()) < 2)
    return;
  const auto add = [&](const std::string& item, double value, const Interval& stated,
                       const Interval& published) {
    append(model.details, {{"intervals", item, "value", value},
                           {"intervals", item, "low", stated.low},
                           {"intervals", item, "high", stated.high},
                           {"intervals", item, "low_as_published", published.low},
                           {"intervals", item, "high_as_published", published.high}});
  };
  const double auc = RankedScores(z, positive).auc();
  const double error = hanley_mcneil_error(auc, static_cast<double>(classes.positive.size()),
                                           static_cast<double>(classes.negative.size()));
  add("auc", auc, normal_interval(auc, error), {auc - 0.96 * error, auc + 0.96 * error});
  for (const Indices* members : {&classes.positive, &classes.negative}) {
    const bool side = members == &classes.positive;
    const size_t right = indices_where(members->size(), [&](size_t i) {
                           return side ? z[(*members)[i]] > 0 : z[(*members)[i]] < 0;
                         }).size();
    const auto count = static_cast<double>(members->size());
    add(side ? "sensitivity" : "specificity", static_cast<double>(right) / count,
        proportion_interval(static_cast<double>(right) / count, count, 1),
        exact_proportion_interval(right, members->size(), 0.9));
  }
  model.figures["welch_p"] = welch_p(pick(z, classes.positive), pick(z, classes.negative));
  model.figures["auc_leave_one_out"] =
      RankedScores(leave_one_out_scores(levels, positive, distance).z, positive).auc();
}

// Over the genes that the samples have.
Numbers centroid_scores(const Model& model, const std::vector<Numbers>& levels, const Indices& present) {
  const Scores scores = score_samples({pick(model.arrays.at("positive_centroid").values, present),
                                       pick(model.arrays.at("negative_centroid").values, present)},
                                      pick(levels, present), distance_of(model.names.at("distance").at(0)));
  const std::string& score = model.names.at("score").at(0);
  return score == "z"       ? scores.z
         : score == "ratio" ? scores.ratio
                            : differences(Numbers(scores.zeta.size()), scores.zeta);
}

class Centroid : public Method {
 public:
  MethodInfo info() const override {
    using enum OptionKind;
    return {
        .name = "centroid",
        .summary = "a nearest-centroid classifier of samples",
        .options =
            {{"genes", genes, "all", "the candidates", 0, 0, {"all"}},
             {"top",
              count,
              "all",
              "of those, how many are kept by Welch's test",
              kFewestGenes,
              1e15,
              {"all"}},
             {"eliminate",
              any,
              "none",
              "{size: N} or the smallest list {within: AUC} of the best, by: resubstitution or leave_one_out",
              0,
              0,
              {"none"}},
             {"distance", word, "cor", "between a sample and a centroid", 0, 0, kDistanceNames},
             {"score", word, "z", "zeta is negated, so that high is positive", 0, 0, {"z", "ratio", "zeta"}},
             {"classifier",
              word,
              "centroid",
              "what is fitted to the genes that are left",
              0,
              0,
              {"centroid", "svm", "naive_bayes", "knn"}},
             {"neighbours", count, "5", "of knn", 1}},
        .outcomes = {OutcomeKind::two_classes},
        .emits = {.genes = true,
                  .figures = {"gene_coverage", "cutoff", "candidates", "welch_p", "auc_leave_one_out"},
                  .raw_scores = true}};
  }

  InputNeeds needs(const Setting& options) const override {
    if (!options.at("eliminate").is_word("none")) elimination_options(options.at("eliminate"));
    return {.whole = WholeMatrix::alone, .seed = false, .takes_features = true, .by_sample = true};
  }

  Model fit(const MethodInput& input, const Outcomes& outcomes, const Setting& options,
            const FitContext& context) const override {
    const Indices columns = columns_of(input, options.at("genes"));
    if (columns.size() < kFewestGenes) return {.status = kTooFewGenes};
    const std::vector<bool> positive = sample_outcomes(input, outcomes).positives();
    std::vector<Numbers> levels = sample_levels(input, columns);
    Names names = symbols_of(input, columns);
    Model model{.names = {{"distance", {options.at("distance").text}},
                          {"score", {options.at("score").text}},
                          {"classifier", {options.at("classifier").text}}},
                .figures = {{"candidates", columns.size()}}};
    const auto keep = [&](const Indices& positions) {
      levels = pick(levels, positions);
      names = pick(names, positions);
    };
    if (!options.at("top").is_word("all")) {
      Indices best = rank_genes(levels, positive).order;
      best.resize(std::min(best.size(), options.at("top").as_count()));
      keep(distinct(best));
    }
    if (!options.at("eliminate").is_word("none"))
      keep(eliminate(levels, names, positive, options, context.detailed, model));

    const Setting& classifier = options.at("classifier");
    if (classifier.is_word("svm")) model.arrays = fit_svm(levels, positive);
    if (classifier.is_word("naive_bayes")) model.arrays = fit_naive_bayes(levels, positive);
    if (classifier.is_word("knn"))
      model.arrays = fit_nearest_neighbours(levels, positive, options.at("neighbours").as_count());
    if (classifier.is_word("centroid") && context.detailed)
      add_published_figures(levels, positive, distance_of(options.at("distance").text), model);
    const Centroids centroids = fit_centroids(levels, positive);
    model.arrays["positive_centroid"].values = centroids.positive;
    model.arrays["negative_centroid"].values = centroids.negative;
    model.genes = strongest_genes(names, differences(centroids.positive, centroids.negative), -1);
    model.names["genes"] = names;
    return model;
  }

  Prediction predict(const Model& model, const MethodInput& input,
                     const OutcomeType& /*type*/) const override {
    const Names& genes = model.names.at("genes");
    const Indices columns = match_genes({genes}, input.known_as);
    const Indices present = indices_where(genes.size(), [&](size_t j) { return columns[j] != kAbsent; });
    Prediction prediction = with_coverage(genes, columns, present.size() < kFewestGenes ? 1 : 0.5);
    if (!prediction.status.empty()) return prediction;
    if (model.arrays.at("positive_centroid").values.size() != genes.size() ||
        model.arrays.at("negative_centroid").values.size() != genes.size())
      throw InputError("the model is damaged.");
    std::vector<Numbers> levels = sample_levels(input, columns);
    // To the other classifiers, a gene that is lacking lies midway between the classes.
    for (size_t j = 0; j < genes.size(); ++j) {
      if (columns[j] == kAbsent)
        levels[j].assign(input.sample_count, (model.arrays.at("positive_centroid").values[j] +
                                              model.arrays.at("negative_centroid").values[j]) /
                                                 2);
    }
    const std::string& classifier = model.names.at("classifier").at(0);
    prediction.sample_scores = {classifier == "centroid"
                                    ? centroid_scores(model, levels, present)
                                    : (classifier == "svm"   ? svm_scores
                                       : classifier == "knn" ? nearest_neighbour_scores
                                                             : naive_bayes_scores)(model.arrays, levels)};
    prediction.figures["cutoff"] = prediction.cutoff = classifier == "knn" ? 0.5 : 0;
    return prediction;
  }
};

}  // namespace

std::shared_ptr<const Method> centroid_method() { return std::make_shared<Centroid>(); }

}  // namespace phenoproof
