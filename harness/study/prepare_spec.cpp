#include "harness/study/prepare_spec.hpp"

namespace phenoproof {
namespace {

const Names kSteps{"qc", "genes", "keep", "cluster", "annotate", "fractions", "pseudobulk", "deconvolve"};
const Names kTools{"markers", "sctype", "celltypist", "singler", "gate"};

OptionSpec limit(const std::string& name, const std::string& help, double most = OptionSpec{}.most) {
  using enum OptionKind;
  return {name, number, "none", help, 0, most, {"none"}};
}

OptionSpecs joined(OptionSpecs first, const OptionSpecs& second) {
  append(first, second);
  return first;
}

// Otherwise `keep` would go on to read whichever column of that name the file has.
void check_same_column(const Setting& replaced, const Setting& step, const Setting& choice) {
  if (!step.is_map() || step.key == "keep" || step.find("into") == nullptr || choice.find("keep") != nullptr)
    return;
  if (step.at("into").text != replaced.at("into").text) {
    step.fail(
        "it writes the column '{}', but replaces a step that writes '{}'. Give it the same 'into', or give "
        "the level its own 'keep'.",
        step.at("into").text, replaced.at("into").text);
  }
}

OptionSpecs tool_options(const std::string& tool, const OptionSpecs& own) {
  using enum OptionKind;
  return joined({{"use", word, tool, "the tool", 0, 0, {tool}},
                 {"into", text, "cell_type", "the column that takes the types"}},
                own);
}

}  // namespace

OptionSpecs neighbourhood_options(size_t components, size_t neighbours) {
  using enum OptionKind;
  return {{"variable_genes", count, "2000", "genes kept by vst", 2},
          {"components", count, std::to_string(components), "principal components", 2, 500},
          {"neighbours", count, std::to_string(neighbours), "of each cell, itself included", 2, 500},
          {"batch", column, "none", "removed from the components by Harmony", 0, 0, {"none"}},
          {"seed", count, "1", "of this step, which the study's seed leaves alone"}};
}

NeighbourhoodOptions parse_neighbourhood(const Setting& options, const Cells& cells) {
  NeighbourhoodOptions parsed{options.at("variable_genes").as_count(), options.at("components").as_count(),
                              options.at("neighbours").as_count()};
  const Setting& batch = options.at("batch");
  if (batch.is_word("none")) return parsed;
  parsed.batches = find_column(*cells.cohort, batch).select(cells.rows).codes();
  if (const auto lacking = std::ranges::count(parsed.batches, kAbsent); lacking > 0) {
    batch.fail("column '{}' of cohort '{}' has no value for {}.", batch.text, cells.cohort->name,
               count_of(static_cast<size_t>(lacking), "cell"));
  }
  return parsed;
}

std::vector<StepKind> step_kinds() {
  using enum OptionKind;
  const OptionSpec clusters{"clusters", column, "leiden",  "a column of clusters; leiden finds them",
                            0,          0,      {"leiden"}};
  const OptionSpecs by_table =
      joined({{"tissue", text, "all", "the rows of the table to use", 0, 0, {"all"}},
              {"clusters",
               column,
               "leiden",
               "a column of clusters; leiden finds them, and none types each cell alone",
               0,
               0,
               {"leiden", "none"}},
              {"resolution", number, "2", "of the clustering", 1e-6}},
             neighbourhood_options(30, 15));
  const OptionSpecs groups{
      {"per", word, "sample", "what each new row stands for", 0, 0, {"sample", "patient"}},
      {"min_cells", count, "1", "of a group that gets a row", 1}};
  return {{"qc",
           "removes poor cells",
           {limit("min_genes", "detected in a cell"), limit("max_genes", "detected in a cell"),
            limit("min_counts", "in a cell"), limit("max_counts", "in a cell"),
            limit("max_mito", "share of a cell's counts", 1)}},
          {"genes",
           "removes genes, before anything is normalised",
           {{"keep", genes, "all", "the only genes to keep", 0, 0, {"all"}},
            {"drop", genes, "none", "genes to remove", 0, 0, {"none"}},
            {"min_cells", count, "0", "that a gene is detected in"}}},
          {"cluster", "Leiden clusters of the cells",
           joined({{"into", text, "cluster", "the column that takes them"},
                   {"resolution", number, "1", "higher gives more clusters", 1e-6}},
                  neighbourhood_options(30, 15))},
          {"annotate markers", "gives each cluster the type whose markers it has at the highest level",
           tool_options(
               "markers",
               joined({{"markers", text, "immune", "a marker table; immune is built in", 0, 0, {"immune"}}},
                      by_table))},
          {"annotate sctype", "the same by ScType's score, which is relative to the other cells",
           tool_options("sctype", joined({{"markers", text, "", "a marker table"}}, by_table))},
          {"annotate celltypist", "applies a linear model, as CellTypist does",
           tool_options(
               "celltypist",
               joined({{"model", text, "",
                        "its three tables' path, without .coef.tsv.gz, .intercept.tsv and .scaler.tsv"},
                       {"majority_voting", flag, "false", "give each cell the commonest type of its cluster"},
                       clusters,
                       {"resolution",
                        number,
                        "auto",
                        "of the clustering; auto rises with the cells",
                        1e-6,
                        OptionSpec{}.most,
                        {"auto"}}},
                      neighbourhood_options(50, 10)))},
          {"annotate singler", "correlates each cell with labelled profiles, as SingleR does",
           tool_options("singler",
                        {{"reference", any, "", "a path, or a map with the keys by which a cohort is read"},
                         {"labels", text, "label",
                          "the reference's column of types; rows takes the profiles' own names"}})},
          {"annotate gate", "keeps the cells above the first trough of each marker's density",
           tool_options("gate", {{"genes", genes, "", "the markers"},
                                 {"label", text, "positive", "the type of the cells that pass"}})},
          {"fractions", "makes one row of each sample, with its cell types' shares as features",
           joined({{"of", column, "cell_type", "the column of types"}}, groups)},
          {"pseudobulk", "makes one log-normalised row of each sample's cells", groups},
          {"deconvolve",
           "replaces the genes of bulk rows with cell types' fractions, by nu-SVR",
           {{"signatures", text, "none", "a table of genes by types, on a linear scale", 0, 0, {"none"}},
            {"reference", any, "none", "or labelled cells to derive it from, as for singler", 0, 0, {"none"}},
            {"labels", text, "cell_type", "the reference's column of types"},
            {"genes_per_type", count, "50", "markers taken from the reference", 1}}}};
}

Setting resolve_step(const Setting& step) {
  if (step.key == "keep") {
    const CellFilter checked(step);
    return step;
  }
  const Setting* const tool = step.key == "annotate" ? step.find("use") : nullptr;
  const std::string name =
      step.key != "annotate" ? step.key : "annotate " + kTools[tool != nullptr ? tool->as_choice(kTools) : 0];
  if (step.entries().empty() && (name == "qc" || name == "genes"))
    step.fail("this would remove nothing. `phenoproof list` shows its options.");
  const std::vector<StepKind> kinds = step_kinds();
  return resolve_options(
             std::ranges::find_if(kinds, [&](const StepKind& kind) { return kind.name == name; })->options,
             step)
      .renamed(step.key);
}

std::vector<Setting> parse_prepare(const Setting& steps) {
  std::vector<Setting> resolved;
  for (const Setting& item : steps.as_list()) {
    if (item.kind == Setting::Kind::scalar)
      item.fail("expected a step with its options, such as {{{}: {{}}}}.", item.text);
    item.allow_keys(kSteps);
    for (const Setting& step : item.entries()) resolved.push_back(resolve_step(step));
  }
  return resolved;
}

Setting resolve_replacements(Setting choice) {
  choice.allow_keys(kSteps);
  if (choice.entries().empty()) choice.fail("expected at least one of: {}.", list_some(kSteps));
  for (Setting& step : choice.items) step = step.is_word("none") ? step : resolve_step(step);
  return choice;
}

std::pair<std::vector<Setting>, CellFilter> with_replacements(const CohortSpec& spec, const Setting& choice) {
  std::vector<Setting> steps = spec.prepare;
  CellFilter keep = spec.keep;
  const auto last_of = [&](const std::string& kind) {
    const auto found =
        std::find_if(steps.rbegin(), steps.rend(), [&](const Setting& step) { return step.key == kind; });
    return found == steps.rend() ? steps.end() : found.base() - 1;
  };
  for (const std::string& kind : kSteps) {
    const Setting* const step = choice.find(kind);
    if (step == nullptr) continue;
    if (last_of(kind) != steps.end()) {
      check_same_column(*last_of(kind), *step, choice);
      *last_of(kind) = *step;
    } else if (kind == "keep") {
      keep = step->is_word("none") ? CellFilter() : CellFilter(*step);
    } else {
      steps.insert(last_of("keep"), *step);
    }
  }
  std::erase_if(steps, [](const Setting& step) { return step.is_word("none"); });
  return {steps, keep};
}

void check_embedding(const Setting& embedding) {
  if (embedding.kind != Setting::Kind::scalar) {
    resolve_options(neighbourhood_options(30, 15), embedding);
  } else if (!embedding.text.starts_with("obsm/")) {
    embedding.fail("expected obsm/NAME, none, or a map such as {{batch: sample}}; found '{}'.",
                   embedding.text);
  }
}

}  // namespace phenoproof
