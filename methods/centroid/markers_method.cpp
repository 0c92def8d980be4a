#include <cmath>

#include "harness/expression/markers.hpp"
#include "harness/expression/normalise.hpp"
#include "harness/expression/pseudobulk.hpp"
#include "harness/expression/signature.hpp"
#include "harness/study/gene_levels.hpp"
#include "harness/study/gene_score.hpp"
#include "harness/study/method_parts.hpp"
#include "harness/study/patient_genes.hpp"
#include "harness/study/signature_options.hpp"
#include "methods/centroid/centroid.hpp"

namespace phenoproof {
namespace {

struct CellGroup {
  std::string name;
  Indices cells;
};

// The one whose mean profile has the highest GSVA score.
size_t highest_group(const MethodInput& input, const std::vector<Indices>& groups, const Names& genes) {
  const SignatureScoring scoring{.min_coverage = 0};
  const Profiles values =
      sample_values(pooled(linear_values(input.matrix, input.scale), groups, Pooling::mean), false, scoring);
  const Numbers scores = score_signature(values, input.known_as, {genes}, scoring,
                                         reference_for(values, scoring), Random(Digest{}))
                             .values;
  return scores.empty() ? groups.size()
                        : static_cast<size_t>(std::ranges::max_element(scores) - scores.begin());
}

std::vector<CellGroup> chosen_groups(const MethodInput& input, const Setting& options) {
  if (options.at("column").is_word("none")) return {{"", all_indices(input.samples.size())}};
  const Column& column = input.columns.begin()->second;
  const std::vector<Indices> groups = group_positions(column.codes(), column.levels().size());
  const size_t highest = options.at("pick_by").is_word("none")
                             ? 0
                             : highest_group(input, groups, options.at("pick_by").as_names());
  std::vector<CellGroup> chosen;
  for (size_t k = 0; k < groups.size(); ++k) {
    const bool wanted =
        !options.at("pick_by").is_word("none")
            ? k == highest
            : options.at("group").is_word("each") || same_label(options.at("group").text, column.levels()[k]);
    if (wanted) chosen.push_back({column.levels()[k], groups[k]});
  }
  return chosen;
}

// Of the flagged cells against the others of `cells`.
std::vector<GeneEffect> test_cells(const MethodInput& input, const Indices& cells, const Indices& flags,
                                   const Setting& options) {
  MarkerOptions rules = parse_markers(options);
  rules.positive_only = options.at("compare").is_word("others");
  const auto markers =
      find_markers(input.matrix.select_rows(cells), input.scale, input.genes, flags, 2, rules);
  std::vector<GeneEffect> effects;
  for (const Marker& marker : markers.back())
    effects.push_back({marker.gene, marker.fold_change, marker.p_adjusted});
  return effects;
}

std::vector<GeneEffect> test_group(const MethodInput& input, const CellGroup& group,
                                   const std::vector<bool>& positive, const Setting& options) {
  if (options.at("compare").is_word("others")) {
    Indices inside(input.samples.size());
    for (const uint32_t cell : group.cells) inside[cell] = 1;
    return test_cells(input, all_indices(inside.size()), inside, options);
  }
  const std::vector<bool> flags = pick(positive, group.cells);
  if (options.at("unit").is_word("cells"))
    return test_cells(input, group.cells, {flags.begin(), flags.end()}, options);
  return test_genes_by_patient(input, group.cells, {flags.begin(), flags.end()},
                               {options.at("min_cells").as_count(), options.at("min_share").as_number()});
}

class Markers : public Method {
 public:
  MethodInfo info() const override {
    using enum OptionKind;
    OptionSpecs options{
        {"column", column, "none", "groups the cells, such as their type or subcluster", 0, 0, {"none"}},
        {"group", text, "each", "or the name of one"},
        {"pick_by",
         genes,
         "none",
         "takes only the group with the highest GSVA score of these",
         0,
         0,
         {"none"}},
        {"compare",
         word,
         "outcome",
         "the classes within a group, or the group with all other cells",
         0,
         0,
         {"outcome", "others"}},
        {"unit",
         word,
         "patients",
         "of the outcome's test: moderated t on pseudobulk, adjusted by Benjamini-Hochberg, or the rank-sum "
         "test on "
         "cells",
         0,
         0,
         {"patients", "cells"}},
        {"min_cells", count, "10", "of a patient in a group, to count", 1},
        {"genes", genes, "all", "the only ones that are listed", 0, 0, {"all"}},
        {"top", count, "500", "of each list, by fold change", 1, 1e15, {"all"}}};
    append(options, marker_options());
    return {
        .name = "markers",
        .summary =
            "lists of the genes that differ with the outcome in each group of cells, or that mark a group",
        .options = options,
        .outcomes = {OutcomeKind::two_classes},
        .emits = {.genes = true, .figures = {"gene_coverage", "cutoff"}, .raw_scores = true}};
  }

  InputNeeds needs(const Setting& options) const override {
    const bool grouped = !options.at("column").is_word("none");
    if (!grouped && (options.at("compare").is_word("others") || !options.at("group").is_word("each") ||
                     !options.at("pick_by").is_word("none")))
      options.fail("name the 'column' that groups the cells.");
    return {.columns = grouped ? Names{options.at("column").text} : Names{},
            .whole = WholeMatrix::alone,
            .seed = false,
            .columns_only_to_fit = true};
  }

  Estimate estimate(const ProblemSize& size, const Setting& options) const override {
    const Estimate passes = Method::estimate(size, options);
    return {passes.seconds, passes.bytes + marker_bytes(size.stored)};
  }

  Model fit(const MethodInput& input, const Outcomes& outcomes, const Setting& options,
            const FitContext& context) const override {
    const Indices listed = columns_of(input, options.at("genes"));
    const double max_p = options.at("max_p").as_number();
    const double least = options.at("min_fold_change").as_number();
    const size_t top = options.at("top").is_word("all") ? listed.size() : options.at("top").as_count();
    const std::vector<CellGroup> groups = chosen_groups(input, options);
    // A fold may lack the group, but the whole cohort should not.
    if (groups.empty() && context.detailed && options.at("pick_by").is_word("none"))
      options.at("group").as_choice(input.columns.begin()->second.levels());
    if (groups.empty()) return {.status = "no_such_group"};
    std::vector<GeneWeight> genes;
    for (const CellGroup& group : groups) {
      std::vector<GeneEffect> effects = test_group(input, group, outcomes.positives(), options);
      std::erase_if(effects, [&](const GeneEffect& own) {
        return (max_p < 1 && !(own.p_adjusted < max_p)) || !(std::abs(own.effect) >= least) ||
               !std::ranges::binary_search(listed, own.column);
      });
      const std::string prefix = group.name.empty() ? "" : group.name + " ";
      append(genes, options.at("compare").is_word("others")
                        ? as_gene_lists(input, effects, group.name, group.name, top)
                        : as_gene_lists(input, effects, prefix + "up", prefix + "down", top));
    }
    return model_of_chosen_genes(input, std::move(genes));
  }

  Prediction predict(const Model& model, const MethodInput& input,
                     const OutcomeType& /*type*/) const override {
    return predict_gene_score(model, input);
  }
};

}  // namespace

std::shared_ptr<const Method> markers_method() { return std::make_shared<Markers>(); }

}  // namespace phenoproof
