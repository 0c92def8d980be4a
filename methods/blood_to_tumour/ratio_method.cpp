
#include "harness/expression/gene_matching.hpp"
#include "harness/study/gene_levels.hpp"
#include "harness/study/gene_score.hpp"
#include "methods/blood_to_tumour/blood_to_tumour.hpp"
#include "methods/blood_to_tumour/ratios.hpp"

namespace phenoproof {
namespace {

class FixedRatio : public Method {
 public:
  MethodInfo info() const override {
    using enum OptionKind;
    return {
        .name = "ratio",
        .summary = "a fixed ratio of features, such as cell fractions; high stands for the positive class",
        .options = {{"a", genes, "", "a feature, or several that are summed"},
                    {"b", genes, "", "likewise"},
                    {"form",
                     word,
                     "contrast",
                     "contrast: (a - b) / (a + b). quotient: a / b. Both add 1e-6 below",
                     0,
                     0,
                     {"contrast", "quotient"}}},
        .outcomes = kOneScoreKinds,
        .emits = {.figures = {"gene_coverage", "cutoff"}, .raw_scores = true},
        .learns = false};
  }

  InputNeeds needs(const Setting& /*options*/) const override {
    return {.whole = WholeMatrix::alone, .seed = false, .takes_features = true};
  }

  Model fit(const MethodInput& /*input*/, const Outcomes& /*outcomes*/, const Setting& options,
            const FitContext& /*context*/) const override {
    return {.names = {{"a", options.at("a").as_names()},
                      {"b", options.at("b").as_names()},
                      {"form", {options.at("form").text}}}};
  }

  Prediction predict(const Model& model, const MethodInput& input,
                     const OutcomeType& /*type*/) const override {
    Names wanted;
    Indices found;
    std::vector<Numbers> sums(2, Numbers(input.sample_count));
    for (size_t side = 0; side < 2; ++side) {
      const Names& names = model.names.at(side == 0 ? "a" : "b");
      const Indices columns = match_genes({names}, input.known_as);
      append(wanted, names);
      append(found, columns);
      for (const Numbers& levels : sample_levels(input, columns))
        std::transform(levels.begin(), levels.end(), sums[side].begin(), sums[side].begin(), std::plus());
    }
    Prediction prediction = with_coverage(wanted, found, 1);
    if (!prediction.status.empty()) return prediction;
    const bool contrast = model.names.at("form").at(0) == "contrast";
    prediction.sample_scores = blood_to_tumour::ratio_values(
        {contrast ? blood_to_tumour::Ratio{{0, 1, true}, {0, 1}} : blood_to_tumour::Ratio{{0}, {1}}}, sums);
    prediction.figures["cutoff"] = prediction.cutoff = contrast ? 0 : 1;
    return prediction;
  }
};

}  // namespace

std::shared_ptr<const Method> ratio_method() { return std::make_shared<FixedRatio>(); }

}  // namespace phenoproof
