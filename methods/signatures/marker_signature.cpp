#include "harness/study/description_spec.hpp"
#include "harness/study/method_parts.hpp"
#include "harness/study/signature_options.hpp"
#include "methods/signatures/signature_model.hpp"
#include "methods/signatures/signatures.hpp"

namespace phenoproof {
namespace {

// For each class. Rejected cells are among the others that each is set against.
std::vector<std::vector<Marker>> top_markers(const MethodInput& input, const Outcomes& outcomes,
                                             const Setting& options) {
  const size_t classes = outcomes.type.classes.size();
  Indices groups(outcomes.values.begin(), outcomes.values.end());
  for (size_t cell = 0; cell < input.labels.size(); ++cell)
    groups[cell] = static_cast<uint32_t>(
        input.labels[cell] == kRejected ? classes : static_cast<size_t>(input.labels[cell]));
  const MarkerOptions rules = parse_markers(options);
  std::vector<std::vector<Marker>> markers =
      find_markers(input.matrix, input.scale, input.genes, groups, classes + 1, rules);
  markers.pop_back();
  for (std::vector<Marker>& own : markers) {
    std::erase_if(own, [&](const Marker& marker) { return !rules.is_significant(marker.p_adjusted); });
    own.resize(std::min(own.size(), options.at("top").as_count()));
  }
  return markers;
}

class MarkerSignature : public Method {
 public:
  MethodInfo info() const override {
    OptionSpecs options{{"cells_from",
                         OptionKind::method,
                         kOutcomeLabels,
                         "whose labels group the cells; outcome is the control, with none rejected",
                         0,
                         0,
                         {kOutcomeLabels}},
                        {"top", OptionKind::count, "5", "markers of each class, by fold change", 1}};
    append(options, marker_options());
    append(options, signature_model_options());
    return {.name = "marker_signature",
            .summary = "a gene-set score of the top markers of each class's cells, found inside each fold",
            .options = options,
            .outcomes = {OutcomeKind::two_classes, OutcomeKind::several_classes},
            .emits = {.genes = true, .figures = kSignatureFigures, .raw_scores = true}};
  }

  InputNeeds needs(const Setting& options) const override { return signature_needs(options); }

  Estimate estimate(const ProblemSize& size, const Setting& options) const override {
    const Estimate passes = Method::estimate(size, options);
    return {passes.seconds, passes.bytes + marker_bytes(size.stored)};
  }

  Model fit(const MethodInput& input, const Outcomes& outcomes, const Setting& options,
            const FitContext& context) const override {
    const OutcomeType& type = outcomes.type;
    const bool two = type.kind == OutcomeKind::two_classes;
    const std::vector<std::vector<Marker>> markers = top_markers(input, outcomes, options);
    const auto lacking = std::ranges::count_if(markers, [](const auto& own) { return own.empty(); });
    if (lacking > (two ? 1 : 0)) return {.status = "no_markers"};
    std::vector<Signature> signatures(type.outputs().size());
    Names genes;
    Numbers weights;
    for (size_t k = 0; k < markers.size(); ++k) {
      const bool down = two && k != type.positive;
      for (const Marker& marker : markers[k]) {
        // Another cohort is more likely to know the symbol than the id.
        genes.push_back(input.known_as.symbol(marker.gene));
        (down ? signatures[0].down : signatures[two ? 0 : k].up).push_back(genes.back());
        weights.push_back(down ? -marker.fold_change : marker.fold_change);
      }
    }
    Model model = fit_signatures(input, signatures, options, context.random);
    model.names["fold_change"] = {options.at("fold_change").text};
    model.genes = strongest_genes(genes, weights, 0);
    return model;
  }

  Prediction predict(const Model& model, const MethodInput& input, const OutcomeType& type) const override {
    Prediction prediction = predict_signatures(model, input);
    if (model.names.contains("fold_change"))
      prediction.notes.push_back(
          fmt::format("Its markers are ranked by the {} fold change.", model.names.at("fold_change").at(0)));
    const bool one_sided = type.kind == OutcomeKind::two_classes &&
                           (model.names.at("up0").empty() || model.names.at("down0").empty());
    if (one_sided && prediction.status.empty()) prediction.status = "markers_of_one_class";
    return prediction;
  }
};

}  // namespace

std::shared_ptr<const Method> marker_signature_method() { return std::make_shared<MarkerSignature>(); }

}  // namespace phenoproof
