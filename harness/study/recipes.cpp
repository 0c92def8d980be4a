#include "harness/study/recipes.hpp"

#include <fmt/ranges.h>

#include "harness/data/number_reader.hpp"
#include "harness/expression/gene_matching.hpp"
#include "harness/study/data_warnings.hpp"
#include "harness/study/fitting.hpp"
#include "harness/study/gene_lists.hpp"
#include "harness/study/linked_data.hpp"
#include "harness/study/method_genes.hpp"

namespace phenoproof {
namespace {

// Options that name classes or columns can only be checked against the data.
void check_options(const Recipe& recipe, const Cohort& cohort) {
  for (const OptionSpec& spec : recipe.method->info().options) {
    const Setting& value = recipe.options.at(spec.name);
    if (position_of(spec.words, value.text)) continue;
    if (spec.kind == OptionKind::column) find_column(cohort, value);
    if (spec.kind != OptionKind::class_weights) continue;
    if (!recipe.outcome_type.has_classes()) value.fail("the outcome has no classes to weigh.");
    weights_by_class(value, recipe.outcome_type.classes);
  }
}

void check_no_outcome_is_read(const Recipe& recipe, const OutcomeSpec& outcome) {
  const InputNeeds needs = recipe.needs();
  for (const std::string& name : outcome.columns()) {
    if (position_of(needs.columns, name))
      recipe.options.fail("it would read the column '{}', which is the outcome.", name);
  }
  if (outcome.kind() == OutcomeKind::profile && position_of(needs.views, outcome.profile_source().text))
    recipe.options.fail("it would read the view '{}', which is the outcome.", outcome.profile_source().text);
}

// Of the recipe, and of the source that gives it features, on cells that it is trained on or scores.
void check_needs(const Recipe& recipe, const Selection& selection) {
  const Cohort& cohort = *selection.cells.cohort;
  const InputNeeds needs = recipe.needs();
  const bool reads_columns = !needs.columns_only_to_fit || selection.spec == recipe.train->spec;
  if (reads_columns) check_options(recipe, cohort);
  if (selection.spec->outcome) check_no_outcome_is_read(recipe, *selection.spec->outcome);
  const Recipe* const source = recipe.source(recipe.features_from);
  if (source != nullptr) check_needs(*source, selection);
  const Scale scale = source != nullptr ? Scale::features : cohort.scale;
  if (!reads_scale(needs, scale))
    recipe.options.fail("it needs {}, but the values of cohort '{}' are {}.",
                        needs.counts ? "counts" : "counts, linear values or logs", cohort.name,
                        name_of(scale));
  if (needs.pseudobulk && scale == Scale::scaled &&
      selection.cells.by_sample().size() < selection.cells.size())
    recipe.options.fail(
        "it pools each sample's cells, but the values of cohort '{}' are scaled. Set 'matrix' to counts or "
        "logs, or "
        "say 'values: features' to average them as they are.",
        cohort.name);
  if (source == nullptr && selection.spec->keeps_missing && needs.reads_matrix() && !needs.takes_missing)
    recipe.options.fail("it cannot take the missing values of cohort '{}'. Give that 'missing: mean'.",
                        cohort.name);
  for (const std::string& name : reads_columns ? needs.columns : Names{}) {
    const auto column_of = [&](const Cells& cells) {
      return find_column(*cells.cohort, name, recipe.options).select(cells.rows);
    };
    const Column column = column_of(selection.cells);
    const std::string place = fmt::format("column '{}' of cohort '{}'", name, cohort.name);
    if (column.levels().empty()) recipe.options.fail("{} has no values.", place);
    if (needs.columns_are_predictors && categories_of(column_of(recipe.train->cells)).empty())
      numbers_in(column, fmt::format("{}: {}", recipe.options.where, place));
  }
  check_views(
      needs.views,
      selection.spec == recipe.train->spec ? Names{} : given_views(needs.views, *recipe.train->cells.cohort),
      selection, recipe.options);
}

Outcomes scores_of_profile(const Recipe& recipe, const Selection& selection) {
  const Indices rows = selection.rows_with_outcome();
  const FeatureTable measured = selection.outcomes->select(rows).measured();
  const Cells cells = with_features(Cells::all_of(selection.cells.cohort).select(rows), measured);
  const OptionSpecs specs = recipe.method->info().options;
  if (!gene_sources(specs, recipe.options).empty() || draws_genes(specs, recipe.options) ||
      !reads_scale(recipe.needs(), Scale::features))
    recipe.options.fail(
        "the outcome of cohort '{}' is a profile, which only a fixed sum or ratio of features can be set "
        "against.",
        cells.cohort->name);
  Outcomes truth{{OutcomeKind::continuous, {}}, std::vector(cells.cohort->cells.size(), kMissing)};
  const Fitted fitted = fit_cells(*recipe.method, recipe.options, cells, {}, truth, {Random(Digest{})});
  const Scored scored = score_cells(*recipe.method, fitted, cells, cells, {truth.type});
  if (scored.prediction.sample_scores.empty())
    recipe.options.fail("it cannot score the measured profile of cohort '{}'. {}", cells.cohort->name,
                        fmt::join(scored.prediction.notes, " "));
  const Indices position = invert(scored.samples, cells.cohort->samples.levels().size());
  for (size_t i = 0; i < rows.size(); ++i)
    truth.values[rows[i]] = scored.prediction.sample_scores[0][position[cells.sample(i)]];
  return truth;
}

Recipe link_of(const MethodSpec& method, size_t cohort, StudyData& data) {
  const Selection& train = data.selection(cohort);
  Recipe recipe{.method_name = method.name,
                .method = method.method,
                .options = method.options,
                .labels_from = method.labels_from,
                .features_from = method.features_from,
                .cohort = cohort,
                .bulk = data.is_bulk(cohort),
                .outcome_type = train.outcomes && !method.design.untrained
                                    ? train.outcomes->type
                                    : OutcomeType{OutcomeKind::continuous, {}},
                .scale = method.features_from.empty() ? train.cells.scale : Scale::features};
  for (const size_t position : method.sources) {
    const MethodSpec& source = data.study().methods[position];
    // Labels are of this method's own training cells.
    recipe.sources.push_back(
        link_of(source, source.name == method.labels_from ? cohort : source.design.train, data));
  }
  return recipe;
}

// A method that chooses among its genes says nothing of those that it never met.
void warn_of_absent_candidates(const Recipe& recipe, const Cells& cells, StudyData& data) {
  const MethodInfo info = recipe.method->info();
  if (!recipe.features_from.empty() || !(info.emits.genes || info.emits.profiles)) return;
  for (const OptionSpec& spec : info.options) {
    const Setting& list = recipe.options.at(spec.name);
    const auto is_name = [](const Setting& item) { return item.kind == Setting::Kind::scalar; };
    if (spec.kind != OptionKind::genes || list.kind != Setting::Kind::list ||
        !std::ranges::all_of(list.items, is_name))
      continue;
    const Names genes = list.as_names();
    const Indices columns = match_genes({genes}, cells.gene_names());
    const Names absent =
        pick(genes, indices_where(genes.size(), [&](size_t j) { return columns[j] == kAbsent; }));
    if (!absent.empty())
      data.warn(
          {fmt::format("{} lacks {} of the {} in '{}' of {}: {}.", cells.cohort->name, absent.size(),
                       count_of(genes.size(), "name"), spec.name, recipe.method_name, list_some(absent))});
  }
}

void read_files(Recipe& recipe, const Selection& train, StudyData& data) {
  const OptionSpecs specs = recipe.method->info().options;
  const auto cohort_named = [&](const Setting& name) -> const Cohort& {
    return *data.cohort(name.as_choice(data.study().resolved.at("cohorts").keys()));
  };
  for (const OptionSpec& spec : specs) {
    if (spec.kind != OptionKind::genes) continue;
    if (const Names repeats = repeated_genes(recipe.options.at(spec.name), data.files()); !repeats.empty())
      data.note_all(recipe.cohort, {fmt::format("Counted once, though '{}' of {} repeats them: {}.",
                                                spec.name, recipe.method_name, list_some(repeats))});
  }
  recipe.options = settle_gene_lists(specs, recipe.options, {train.cells, data.files(), cohort_named});
  warn_of_absent_candidates(recipe, train.cells, data);
  recipe.options = recipe.method->settle(recipe.options, data.files());
  std::vector<GeneCollection> collections;
  for (const OptionSpec& spec : specs) {
    if (spec.kind != OptionKind::gene_sets) continue;
    for (const Setting& file : recipe.options.at(spec.name).as_list())
      collections.push_back(read_collection(file, data.files()));
  }
  recipe.collections = std::make_shared<const std::vector<GeneCollection>>(std::move(collections));
}

// A source of features is applied to the test cohorts, and one of genes may have met their patients
// elsewhere.
void warn_of_leaks(const Recipe& recipe, const Selection& test, StudyData& data) {
  for (const Recipe& source : recipe.sources) {
    if (source.method->info().learns && source.train->spec != recipe.train->spec)
      data.warn(leak_warnings(*source.train, test));
    warn_of_leaks(source, test, data);
  }
}

}  // namespace

bool reads_scale(const InputNeeds& needs, Scale scale) {
  if (needs.counts) return scale == Scale::counts;
  return needs.whole == WholeMatrix::no || has_gene_levels(scale) ||
         (needs.takes_features && scale == Scale::features);
}

Recipe recipe_of(const MethodSpec& method, StudyData& data) {
  return link_of(method, method.design.train, data);
}

const Selection& judged_selection(const Recipe& recipe, size_t cohort, StudyData& data) {
  const Selection& selection = data.selection(cohort, recipe.cell_choice);
  const MethodInfo info = recipe.method->info();
  if (!selection.outcomes || selection.outcomes->type.is_profile() == info.emits.profiles) return selection;
  return data.judged_by(selection,
                        info.learns ? std::nullopt : std::optional(scores_of_profile(recipe, selection)));
}

Recipe settle_recipe(Recipe recipe, const Design& design, StudyData& data) {
  for (Recipe& source : recipe.sources) source = settle_recipe(source, {source.cohort}, data);
  recipe.train = &data.selection(recipe.cohort, recipe.cell_choice);
  read_files(recipe, *recipe.train, data);
  check_needs(recipe, *recipe.train);
  if (!recipe.method->info().learns && recipe.outcome_type.is_profile()) {
    recipe.train = &judged_selection(recipe, recipe.cohort, data);
    recipe.outcome_type = recipe.train->outcomes->type;
  }
  const InputNeeds needs = recipe.needs();
  if (recipe.train->judged_per_cell &&
      (needs.pseudobulk || needs.by_sample || (!needs.columns.empty() && !needs.reads_matrix())))
    recipe.options.fail("it learns from whole samples, but the outcome varies within them.");
  for (const size_t cohort : design.test) {
    const Selection& test = data.selection(cohort, recipe.cell_choice);
    check_needs(recipe, test);
    warn_of_leaks(recipe, test, data);
    if (!design.untrained && recipe.features_from.empty())
      data.check_transfer(design.train, cohort, recipe.cell_choice, needs);
  }
  return recipe;
}

}  // namespace phenoproof
