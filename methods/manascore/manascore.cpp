#include "methods/manascore/manascore.hpp"

#include <cmath>

#include "harness/study/gene_levels.hpp"
#include "methods/manascore/reactive_cells.hpp"
#include "methods/manascore/vote.hpp"

namespace phenoproof {
namespace {

Names views_of(const Setting& options) {
  Names views = distinct(options.at("views").as_names());
  if (views.empty()) options.at("views").fail("expected at least one view, such as plain.");
  return views;
}

VoteOptions vote_options(const Setting& options, size_t genes) {
  VoteOptions vote{!options.at("learner").is_word("forest"), !options.at("learner").is_word("logistic"),
                   options.at("vote").is_word("per_patient")};
  const Setting& drawn = options.at("features_per_split");
  if (!options.at("search").as_flag())
    vote.forest_options = {options.at("trees").as_count(), drawn.is_word("all") ? genes : drawn.as_count()};
  return vote;
}

std::string describe_cutoffs(const std::string& view, const std::vector<TroughCutoff>& by_patient) {
  std::array<Numbers, 3> values;
  for (const TroughCutoff& own : by_patient) {
    if (own.troughs == 0) continue;
    values[0].push_back(own.cutoff);
    values[1].push_back(own.bandwidth);
    values[2].push_back(static_cast<double>(own.troughs));
  }
  const std::string found = fmt::format("In the {} view, the scores have a trough in {} of {}", view,
                                        values[0].size(), count_of(by_patient.size(), "patient"));
  if (values[0].empty()) return found + ".";
  const auto range = [](const Numbers& own) {
    const std::string least = fmt::format("{:.3g}", quantile(own, 0));
    const std::string most = fmt::format("{:.3g}", quantile(own, 1));
    return least == most ? least : fmt::format("{} to {}", least, most);
  };
  return fmt::format("{}: cutoff {}, bandwidth {}, troughs {}.", found, range(values[0]), range(values[1]),
                     range(values[2]));
}

// A sample none of whose cells can be called has no share.
void add_calls(const std::vector<Call>& calls, const MethodInput& input, const OutcomeType& type,
               Prediction& prediction) {
  Numbers shares(input.sample_count);
  Numbers called(input.sample_count);
  for (size_t cell = 0; cell < calls.size(); ++cell) {
    const bool high = calls[cell] == Call::high;
    prediction.labels.push_back(calls[cell] == Call::unknown
                                    ? kRejected
                                    : static_cast<int16_t>(high ? type.positive : 1 - type.positive));
    shares[input.samples[cell]] += high ? 1 : 0;
    called[input.samples[cell]] += calls[cell] != Call::unknown ? 1 : 0;
  }
  for (size_t sample = 0; sample < shares.size(); ++sample)
    shares[sample] = called[sample] > 0 ? shares[sample] / called[sample] : kMissing;
  if (const auto none = static_cast<size_t>(std::ranges::count(called, 0)); none > 0)
    prediction.notes.push_back(fmt::format("For want of a cutoff or of clones, there is no score for {}.",
                                           count_of(none, "sample")));
  prediction.sample_scores = {shares};
}

class Manascore : public Method {
 public:
  MethodInfo info() const override {
    using enum OptionKind;
    return {
        .name = "manascore",
        .summary =
            "a vote of logistic regression and a random forest on a few genes, which finds tumour-reactive T "
            "cells",
        .options = {{"genes", genes, "[CXCL13, ENTPD1, IL7R]", "the features"},
                    {"views", any, "[plain, imputed]",
                     "each gets a vote; plain is the log-normalised matrix"},
                    {"learner", word, "both", "what votes", 0, 0, {"both", "logistic", "forest"}},
                    {"vote",
                     word,
                     "pooled",
                     "train on all the cells, or on each patient's",
                     0,
                     0,
                     {"pooled", "per_patient"}},
                    {"trees", count, "100", "of a forest", 1, 1e5},
                    {"features_per_split", count, "all", "genes that a node chooses among", 1, 1e6, {"all"}},
                    {"search", flag, "false", "choose those two for each patient by cross-validation"},
                    {"least_high_cells", count, "5", "that make a clone reactive", 1}},
        .outcomes = {OutcomeKind::two_classes},
        .emits = {.cell_labels = true,
                  .figures = {"gene_coverage", "cutoff", "trough", "high_cells", "reactive_clones"},
                  .raw_scores = true,
                  .scores_need_no_kept_cells = true}};
  }

  InputNeeds needs(const Setting& options) const override {
    InputNeeds needs = needs_of_views(views_of(options));
    needs.seed = !options.at("learner").is_word("logistic");
    return needs;
  }

  Estimate estimate(const ProblemSize& size, const Setting& options) const override {
    const double trees = options.at("search").as_flag() ? 75'000 : options.at("trees").as_number();
    return {2e-3 + 1e-7 * trees * size.cells, 2e3 * size.cells};
  }

  Model fit(const MethodInput& input, const Outcomes& outcomes, const Setting& options,
            const FitContext& context) const override {
    const Names views = views_of(options);
    const Names wanted = options.at("genes").as_names();
    // Predicting then says which genes are lacking.
    if (!begin_prediction(input, views, wanted).status.empty())
      return {.names = {{"genes", wanted}, {"views", views}}};
    const Names genes = genes_in_views(input, views, wanted);
    const std::vector<bool> positive = outcomes.positives();
    Model model{.arrays = {{"least_high_cells", {{}, {options.at("least_high_cells").as_number()}}}},
                .names = {{"genes", genes}, {"views", views}}};
    for (size_t k = 0; k < views.size(); ++k) {
      const Vote vote = fit_vote(gene_levels(input, views[k], genes), positive, input.patients,
                                 vote_options(options, genes.size()), context.random.child(views[k]));
      if (vote.empty()) return {.status = "class_missing_in_training"};
      store_vote(vote, fmt::format("view_{}", k), model);
    }
    return model;
  }

  Prediction predict(const Model& model, const MethodInput& input, const OutcomeType& type) const override {
    const Names& genes = model.names.at("genes");
    const Names& views = model.names.at("views");
    Prediction prediction = begin_prediction(input, views, genes);
    if (model.arrays.empty()) prediction.status = kTooFewGenes;
    if (!prediction.status.empty()) return prediction;
    std::vector<Numbers> scores;
    for (size_t k = 0; k < views.size(); ++k)
      scores.push_back(vote_scores(stored_vote(model, fmt::format("view_{}", k), genes.size()),
                                   gene_levels(input, views[k], genes)));
    std::vector<float>& overall = prediction.cell_scores.emplace_back();
    for (size_t cell = 0; cell < input.samples.size(); ++cell) {
      double squares = 0;
      for (const Numbers& own : scores) squares += own[cell] * own[cell];
      overall.push_back(static_cast<float>(std::sqrt(squares)));
    }

    prediction.figures["cutoff"] = prediction.cutoff = std::sqrt(static_cast<double>(views.size())) / 2;

    for (const float score : overall)
      prediction.confidences.push_back(static_cast<float>(std::abs(score / prediction.cutoff - 1)));

    auto [calls, cutoffs] = call_high_cells(scores, input.patients);
    for (size_t k = 0; k < views.size(); ++k)
      prediction.notes.push_back(describe_cutoffs(views[k], cutoffs[k]));
    if (views.size() == 1 && cutoffs[0].size() == 1 && cutoffs[0][0].troughs > 0)
      prediction.figures["trough"] = cutoffs[0][0].cutoff;
    prediction.figures["high_cells"] = static_cast<double>(std::ranges::count(calls, Call::high));
    if (!input.clones.empty()) {
      calls = call_clones(calls, input.clones,
                          static_cast<size_t>(model.arrays.at("least_high_cells").values.at(0)));
      Indices reactive;
      for (size_t cell = 0; cell < calls.size(); ++cell) {
        if (calls[cell] == Call::high) reactive.push_back(input.clones[cell]);
      }
      prediction.figures["reactive_clones"] = static_cast<double>(distinct(reactive).size());
    }
    add_calls(calls, input, type, prediction);
    return prediction;
  }
};

}  // namespace

std::shared_ptr<const Method> manascore_method() { return std::make_shared<Manascore>(); }

}  // namespace phenoproof
