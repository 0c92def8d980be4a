#include <cmath>

#include "harness/expression/gene_matching.hpp"
#include "harness/study/gene_levels.hpp"
#include "harness/study/gene_score.hpp"
#include "harness/study/method_parts.hpp"
#include "harness/study/outcome_shuffler.hpp"
#include "methods/blood_to_tumour/blood_to_tumour.hpp"
#include "methods/blood_to_tumour/ratio_screens.hpp"
#include "methods/blood_to_tumour/ratios.hpp"

namespace phenoproof {
namespace {

using namespace blood_to_tumour;

// 25 types have 203,000 ratios.
constexpr size_t kMostTypes = 25;
constexpr double kLeastCorrelation = 0.3;

bool is_corrected(const Setting& options) { return options.at("protocol").is_word("sound"); }

// For a profile, the worse of Pearson's and Spearman's.
std::vector<ScreenedRatio> screen_ratios(const std::vector<Ratio>& ratios, const std::vector<Numbers>& values,
                                         const Names& types, const MethodInput& input,
                                         const Outcomes& by_cell, const Setting& options,
                                         const Random& random) {
  const Outcomes outcomes = sample_outcomes(input, by_cell);
  const Indices samples = all_indices(input.sample_count);
  const OutcomeShuffler shuffler = sample_shuffler(input, {samples.begin(), samples.end()});
  const auto donors = [&](size_t draw) {
    const Numbers order = shuffler.shuffled(random.child(draw));
    return Indices(order.begin(), order.end());
  };
  const size_t permutations = is_corrected(options) ? options.at("shuffles").as_count() : 0;
  if (!outcomes.type.is_profile()) {
    const std::vector<bool> positive = outcomes.positives();
    return screen_against_classes(values, positive, [&](size_t draw) { return pick(positive, donors(draw)); },
                                  {is_corrected(options) ? Sides::two : Sides::greater, permutations});
  }
  std::vector<ScreenedRatio> screened;
  for (const auto& [pearson, spearman] : screen_against_measured(
           values, ratio_values(ratios, outcomes.measured().select_features(types).values), donors,
           {Sides::two, permutations}))
    screened.push_back({std::min(pearson.value, spearman.value), std::max(pearson.p, spearman.p),
                        std::max(pearson.family_p, spearman.family_p)});
  return screened;
}

class RatioScreen : public Method {
 public:
  MethodInfo info() const override {
    using enum OptionKind;
    return {.name = "ratio_screen",
            .summary = "a search of all ratios of a few features, whose best ratio is its score",
            .options = {{"types",
                         any,
                         "all",
                         "the features, in order: a difference is an earlier one less a later",
                         0,
                         0,
                         {"all"}},
                        {"ratios", genes, "all", "only these, such as {from: another screen}", 0, 0, {"all"}},
                        {"protocol",
                         word,
                         "sound",
                         "published: one-sided and uncorrected, and the last type never stands alone",
                         0,
                         0,
                         {"sound", "published"}},
                        {"shuffles", count, "1000", "that correct p for the size of the search", 1, 1e6},
                        {"max_p", number, "0.05", "of a ratio that is kept", 0, 1}},
            .outcomes = {OutcomeKind::two_classes, OutcomeKind::profile},
            .emits = {.genes = true,
                      .figures = {"gene_coverage", "cutoff", "ratios_screened", "ratios_uncorrected"},
                      .raw_scores = true}};
  }

  InputNeeds needs(const Setting& options) const override {
    return {.whole = WholeMatrix::alone,
            .seed = is_corrected(options),
            .takes_features = true,
            .by_sample = true};
  }

  Model fit(const MethodInput& input, const Outcomes& outcomes, const Setting& options,
            const FitContext& context) const override {
    const Setting& given = options.at("types");
    const Names types = given.is_word("all") ? distinct(input.genes) : given.as_names();
    if (types.size() < 2 || types.size() > kMostTypes || distinct(types).size() < types.size())
      given.fail("expected 2 to {} different features, found {}.", kMostTypes, types.size());
    Indices columns;
    for (const std::string& type : types)
      columns.push_back(static_cast<uint32_t>(Setting::scalar("", type, given.where).as_choice(input.genes)));
    std::vector<Ratio> ratios =
        ratio_family(types.size(), is_corrected(options) ? RatioFamily::complete : RatioFamily::published);
    if (!options.at("ratios").is_word("all")) {
      const Names wanted = distinct(options.at("ratios").as_names());
      std::erase_if(ratios, [&](const Ratio& ratio) {
        return !std::ranges::binary_search(wanted, ratio_name(ratio, types));
      });
    }
    const std::vector<Numbers> values = ratio_values(ratios, sample_levels(input, columns));
    const std::vector<ScreenedRatio> screened =
        screen_ratios(ratios, values, types, input, outcomes, options, context.random);
    const Indices tested =
        indices_where(screened.size(), [&](size_t k) { return !std::isnan(screened[k].p); });
    if (tested.empty()) return {.status = "no_ratios"};

    const bool of_profile = outcomes.type.is_profile();
    const double chance = of_profile ? 0 : 0.5;
    const Indices order = pick(tested, order_by(tested.size(), [&](uint32_t i) {
                                 return std::pair(screened[tested[i]].p, -screened[tested[i]].value);
                               }));
    Model model = model_of(ratios[order[0]], types, values[order[0]], screened[order[0]].value < chance);
    model.figures = {{"ratios_screened", ratios.size()}, {"ratios_uncorrected", 0}};
    const double max_p = options.at("max_p").as_number();
    for (const uint32_t k : order) {
      const ScreenedRatio& own = screened[k];
      const bool passes = own.p < max_p && (!of_profile || own.value > kLeastCorrelation);
      model.figures["ratios_uncorrected"] += passes ? 1 : 0;
      if (passes && (!is_corrected(options) || own.family_p < max_p))
        model.genes.push_back({ratio_name(ratios[k], types), own.value - chance});
      if (!context.detailed) continue;
      const std::string name = ratio_name(ratios[k], types);
      append(model.details, {{"ratios", name, of_profile ? "correlation" : "auc", own.value},
                             {"ratios", name, "p", own.p},
                             {"ratios", name, "corrected_p", own.family_p}});
    }
    return model;
  }

  Prediction predict(const Model& model, const MethodInput& input,
                     const OutcomeType& /*type*/) const override {
    const Names& types = model.names.at("types");
    const Indices columns = match_genes({types}, input.known_as);
    Prediction prediction = with_coverage(types, columns, 1);
    if (!prediction.status.empty()) return prediction;
    const Numbers& terms = model.arrays.at("terms").values;
    const auto type = [&](size_t k) {
      return terms.at(k) < static_cast<double>(types.size()) ? static_cast<uint32_t>(terms.at(k)) : kAbsent;
    };
    prediction.sample_scores = ratio_values({{{type(0), type(1), terms.at(4) != 0}, {type(2), type(3)}}},
                                            sample_levels(input, columns));
    const double sign = model.arrays.at("sign").values.at(0);
    for (double& score : prediction.sample_scores[0]) score *= sign;
    prediction.figures["cutoff"] = prediction.cutoff = sign * model.arrays.at("median").values.at(0);
    return prediction;
  }

 private:
  static Model model_of(const Ratio& ratio, const Names& types, const Numbers& values, bool reversed) {
    const Indices terms{ratio.numerator.first, ratio.numerator.second, ratio.denominator.first,
                        ratio.denominator.second, ratio.numerator.difference ? 1U : 0U};
    return {.arrays = {{"terms", {{}, {terms.begin(), terms.end()}}},
                       {"sign", {{}, {reversed ? -1.0 : 1.0}}},
                       {"median", {{}, {median(values)}}}},
            .names = {{"types", types}}};
  }
};

}  // namespace

std::shared_ptr<const Method> ratio_screen_method() { return std::make_shared<RatioScreen>(); }

}  // namespace phenoproof
