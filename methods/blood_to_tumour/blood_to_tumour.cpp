#include "methods/blood_to_tumour/blood_to_tumour.hpp"

#include <cmath>

#include "harness/core/parallel.hpp"
#include "harness/data/number_reader.hpp"
#include "harness/expression/gene_matching.hpp"
#include "harness/study/gene_levels.hpp"
#include "harness/study/gene_score.hpp"
#include "methods/blood_to_tumour/partners.hpp"
#include "methods/blood_to_tumour/target_models.hpp"

namespace phenoproof {
namespace {

using namespace blood_to_tumour;

// The paper drew 16 of its 25 patients, and tested 5.
constexpr double kResampledShare = 0.64;
constexpr double kTestedShare = 0.2;
constexpr size_t kFewestTested = 3;
constexpr size_t kPublishedGeneBatches = 10;

Names covariates_of(const Setting& options) {
  return options.at("covariates").is_word("none") ? Names{} : options.at("covariates").as_names();
}

bool is_published(const Setting& options) { return options.at("protocol").is_word("published"); }

// Two categories need one indicator. More have one each, and "Unknown" is none of them.
CovariateBlock code_covariate(const MethodInput& input, const std::string& name, const Names& categories) {
  const Column& column = input.columns.at(name);
  CovariateBlock block = as_predictors(column, categories, fmt::format("column '{}'", name));
  for (size_t row = 0; row < column.size() && input.other_cohort && !categories.empty(); ++row) {
    // Another cohort's word for a category must not pass for its absence.
    if (std::ranges::any_of(block, [&](const Numbers& indicator) { return indicator[row] > 0; })) continue;
    for (Numbers& indicator : block) indicator[row] = kMissing;
  }
  if (categories.empty()) return block;
  return pick(block, indices_where(block.size(), [&](size_t k) {
                return categories.size() == 2 ? k == 1 : !same_label(categories[k], "unknown");
              }));
}

// The samples of one fit, in the order that its splits count them.
struct Training {
  FeatureTable targets;
  Indices patients;
  std::vector<CovariateBlock> blocks;
  Indices order;

  std::vector<Numbers> ordered(std::vector<Numbers> columns) const {
    for (Numbers& column : columns) column = pick(column, order);
    return columns;
  }
  std::vector<Numbers> blood(const MethodInput& input, const Indices& columns) const {
    std::vector<Numbers> levels = sample_levels(input, columns);
    for (Numbers& column : levels) column = pick(column, pick(input.samples, order));
    return levels;
  }
  size_t share_of_patients(double share) const {
    return static_cast<size_t>(std::lround(share * static_cast<double>(distinct(patients).size())));
  }
};

// For each target, a column of the input or kAbsent.
Indices find_partners(const MethodInput& input, const Training& training, const Setting& options,
                      const Random& random) {
  const Setting& rule = options.at("partners");
  const Names& targets = training.targets.names;
  Indices partners = match_genes({targets}, input.known_as);
  if (rule.is_map()) {
    for (const Setting& pair : rule.entries())
      partners[Setting::scalar("", pair.key, pair.where).as_choice(targets)] =
          static_cast<uint32_t>(pair.as_choice(input.genes));
    return partners;
  }
  if (rule.is_word("same") || (rule.is_word("auto") && input.scale != Scale::features)) return partners;
  const Indices candidates = columns_of(input, options.at("candidates"));
  const Indices position = invert(candidates, input.genes.size());
  for (uint32_t& own : partners) own = own != kAbsent ? position[own] : own;
  const std::vector<Partner> chosen = choose_partners(
      training.targets.values, training.blood(input, candidates), partners, training.patients, random,
      {.resample_size = std::max(kFewestTested, training.share_of_patients(kResampledShare))});
  for (size_t t = 0; t < chosen.size(); ++t)
    partners[t] = chosen[t].chosen != kAbsent ? candidates[chosen[t].chosen] : kAbsent;
  return partners;
}

Splits inner_splits(const Training& training, const Setting& options, ModelChoice choice,
                    const Random& random) {
  const size_t count = options.at("splits").as_count();
  const size_t tested = std::max(kFewestTested, training.share_of_patients(kTestedShare));
  if (!is_published(options)) return patient_splits(training.patients, tested, count, random);
  if (choice == ModelChoice::fractions) return published_splits(training.order.size(), {tested, {1}, count});
  return published_splits(training.order.size(), {tested, all_indices(kPublishedGeneBatches),
                                                  block_count(count, kPublishedGeneBatches)});
}

void describe_targets(const Names& targets, const Names& partners, const Names& covariates,
                      const std::vector<TargetFit>& fits, bool published, Model& model) {
  const std::vector<Predictability> calls =
      published ? call_predictable(fits) : std::vector<Predictability>{};
  for (size_t t = 0; t < fits.size(); ++t) {
    const auto add = [&](const std::string& measure, double value, const std::string& text = "") {
      model.details.push_back({"targets", targets[t], measure, value, kMissing, text});
    };
    const ModelSummary& best = fits[t].best();
    add("partner", kMissing, partners[t]);
    add("covariate", kMissing, fits[t].chosen > 0 ? covariates[fits[t].chosen - 1] : "none");
    add("inner_median_r", best.median_r);
    add("inner_mean_r", best.mean_r);
    add("inner_median_nmae", best.median_nmae);
    add("inner_mean_nmae", best.mean_nmae);
    if (!published) continue;
    add("adjusted_r_p", calls[t].q_r);
    add("adjusted_nmae_p", calls[t].q_nmae);
    add("predictable", calls[t].by_tests ? 1 : 0);
    model.figures["targets_predictable"] += calls[t].by_tests ? 1 : 0;
    model.figures["targets_predictable_by_medians"] += calls[t].by_medians ? 1 : 0;
  }
}

double typical_size(const std::vector<Numbers>& features) {
  Numbers sizes;
  for (Numbers feature : features) {
    for (double& value : feature) value = std::abs(value);
    sizes.push_back(mean(feature));
  }
  return mean(sizes);
}

// Percentages for fractions, say, which a linear model takes at their word.
void note_other_units(const Model& model, const std::vector<Numbers>& blood, Prediction& prediction) {
  constexpr double most_ratio = 10;
  const double ratio = typical_size(blood) / model.arrays.at("typical_size").values.at(0);
  if (!(ratio > most_ratio || ratio < 1 / most_ratio)) return;
  prediction.status = "unlike_training";
  prediction.notes.push_back(
      fmt::format("Its values are {:.2g} times those of training. Give both in the same units.", ratio));
}

// Every covariate's columns, by row.
std::vector<Numbers> code_covariates(const Model& model, const MethodInput& input, Prediction& prediction) {
  std::vector<Numbers> covariates;
  for (size_t k = 0; k < model.names.at("covariates").size(); ++k) {
    const std::string& name = model.names.at("covariates")[k];
    const CovariateBlock block = code_covariate(input, name, model.names.at(fmt::format("categories_{}", k)));
    append(covariates, block);
    const Indices unknown = indices_where(block.empty() ? 0 : block[0].size(),
                                          [&](size_t row) { return std::isnan(block[0][row]); });
    if (unknown.empty()) continue;
    const Names strange = input.columns.at(name).select(unknown).levels();
    if (!strange.empty()) prediction.status = "unlike_training";
    prediction.notes.push_back(fmt::format(
        "In {}, '{}' is {}, so the targets that use it are not scored.", count_of(unknown.size(), "sample"),
        name, strange.empty() ? "missing" : list_some(strange) + ", which training did not have"));
  }
  return covariates;
}

class BloodToTumour : public Method {
 public:
  MethodInfo info() const override {
    using enum OptionKind;
    return {
        .name = "blood_to_tumour",
        .summary =
            "an elastic net of each feature of a profile on one partner feature and at most one covariate",
        .options =
            {{"covariates",
              any,
              "none",
              "columns, of which each target takes the best or none",
              0,
              0,
              {"none"}},
             {"partners",
              any,
              "auto",
              "or {target: feature}, the rest taking their namesakes. auto: resampled for features, same for "
              "genes",
              0,
              0,
              {"auto", "resampled", "same"}},
             {"candidates", genes, "all", "the features that a partner is chosen among", 0, 0, {"all"}},
             {"protocol",
              word,
              "sound",
              "published: the paper's own inner splits, and its calls from them",
              0,
              0,
              {"sound", "published"}},
             {"choice",
              word,
              "auto",
              "of the covariate: by the paper's rule for fractions, or for genes",
              0,
              0,
              {"auto", "fractions", "genes"}},
             {"splits", count, "1000", "inner ones, each testing a fifth of the patients", 1, 1e6},
             {"alpha", number, "0.001", "the penalty"},
             {"l1_share", number, "0.5", "of the penalty", 0, 1}},
        .outcomes = {OutcomeKind::profile},
        .emits = {.figures = {"gene_coverage", "targets_predictable", "targets_predictable_by_medians"},
                  .profiles = true}};
  }

  InputNeeds needs(const Setting& options) const override {
    const Setting& partners = options.at("partners");
    if (!partners.is_map()) partners.as_choice({"auto", "resampled", "same"});
    return {.columns = covariates_of(options),
            .whole = WholeMatrix::alone,
            .seed = !is_published(options) || !(partners.is_map() || partners.is_word("same")),
            .takes_features = true,
            .by_sample = true,
            .takes_missing = true,
            .name_order = is_published(options),
            .columns_are_predictors = true};
  }

  Estimate estimate(const ProblemSize& size, const Setting& options) const override {
    return {2e-7 * size.genes * options.at("splits").as_number() *
                static_cast<double>(covariates_of(options).size() + 1),
            64 * size.cells * size.genes};
  }

  Model fit(const MethodInput& input, const Outcomes& outcomes, const Setting& options,
            const FitContext& context) const override {
    Training training{.order = is_published(options) ? input.name_order : order_of(input.samples)};
    training.targets = outcomes.select(training.order).measured();
    training.patients = pick(input.patients, training.order);
    if (distinct(training.patients).size() < 2 * kFewestTested) return {.status = "few_patients"};
    const Names covariates = covariates_of(options);
    Model model{.names = {{"covariates", covariates}}};
    Indices starts{1};
    for (size_t k = 0; k < covariates.size(); ++k) {
      const Names& categories = model.names[fmt::format("categories_{}", k)] =
          categories_of(input.columns.at(covariates[k]));
      starts.push_back(
          starts.back() +
          static_cast<uint32_t>(
              training.blocks.emplace_back(training.ordered(code_covariate(input, covariates[k], categories)))
                  .size()));
    }

    const Indices partners = find_partners(input, training, options, context.random.child("partners"));
    const Indices modelled = indices_where(partners.size(), [&](size_t t) {
      return partners[t] != kAbsent &&
             quantile(training.targets.values[t], 0) < quantile(training.targets.values[t], 1);
    });
    if (modelled.empty()) return {.status = "no_partners"};
    const Indices columns = distinct(pick(partners, modelled));
    const ModelChoice choice =
        options.at("choice").is_word("genes") ||
                (options.at("choice").is_word("auto") && input.scale != Scale::features)
            ? ModelChoice::genes
            : ModelChoice::fractions;
    const std::vector<TargetFit> fits =
        fit_targets(pick(training.targets.values, modelled), training.blood(input, columns),
                    pick(invert(columns, input.genes.size()), pick(partners, modelled)), training.blocks,
                    inner_splits(training, options, choice, context.random.child("splits")),
                    {options.at("alpha").as_number(), options.at("l1_share").as_number(), choice, false,
                     context.detailed && is_published(options)});

    model.arrays["typical_size"].values = {typical_size(training.blood(input, columns))};
    // A row for each target: its intercept, then the slopes of its partner and of every covariate's columns.
    const size_t width = starts.back() + 1;
    Array& rows = model.arrays["coefficients"] = {{partners.size(), width}, Numbers(partners.size() * width)};
    Names& partner_names = model.names["partners"] = Names(partners.size());
    for (size_t k = 0; k < modelled.size(); ++k) {
      const RawModel raw = on_raw_columns(fits[k].best().averaged);
      double* const row = &rows.values[modelled[k] * width];
      row[0] = raw.intercept;
      row[1] = raw.slopes[0];
      if (fits[k].chosen > 0)
        std::copy(raw.slopes.begin() + 1, raw.slopes.end(), row + 1 + starts[fits[k].chosen - 1]);
      partner_names[modelled[k]] = input.known_as.symbol(partners[modelled[k]]);
    }
    if (context.detailed)
      describe_targets(pick(training.targets.names, modelled), pick(partner_names, modelled), covariates,
                       fits, is_published(options), model);
    return model;
  }

  Prediction predict(const Model& model, const MethodInput& input,
                     const OutcomeType& /*type*/) const override {
    const Names& partners = model.names.at("partners");
    const Column named(partners);
    const Indices columns = match_genes({named.levels()}, input.known_as);
    Prediction prediction = with_coverage(named.levels(), columns, 0.5);
    if (!prediction.status.empty()) return prediction;
    const std::vector<Numbers> blood = sample_levels(input, columns);
    const Indices rows = invert(input.samples, input.sample_count);
    const std::vector<Numbers> covariates = code_covariates(model, input, prediction);
    if (input.other_cohort) note_other_units(model, blood, prediction);
    const Numbers& coefficients = model.arrays.at("coefficients").values;
    const size_t width = covariates.size() + 2;
    if (coefficients.size() != partners.size() * width) throw InputError("the model is damaged.");
    for (size_t t = 0; t < partners.size(); ++t) {
      Numbers& scores = prediction.sample_scores.emplace_back(input.sample_count, kMissing);
      if (named.missing(t) || columns[named.codes()[t]] == kAbsent) continue;
      const double* const row = &coefficients[t * width];
      for (size_t sample = 0; sample < scores.size(); ++sample) {
        scores[sample] = row[0] + row[1] * blood[named.codes()[t]][sample];
        for (size_t j = 0; j < covariates.size(); ++j)
          scores[sample] += row[j + 2] != 0 ? row[j + 2] * covariates[j][rows[sample]] : 0;
      }
    }
    return prediction;
  }
};

}  // namespace

std::shared_ptr<const Method> blood_to_tumour_method() { return std::make_shared<BloodToTumour>(); }

}  // namespace phenoproof
