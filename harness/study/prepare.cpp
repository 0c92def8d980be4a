#include "harness/study/prepare.hpp"

#include <fmt/format.h>
#include "harness/expression/gene_matching.hpp"
#include "harness/expression/moments.hpp"
#include "harness/expression/normalise.hpp"
#include "harness/study/codec.hpp"
#include "harness/study/gene_lists.hpp"
#include "harness/study/summaries.hpp"

namespace phenoproof {
namespace {

struct Quality {
  double genes = 0;
  double counts = 0;
  double mito = 0;
};

std::vector<bool> among_genes(const Setting& list, const Cells& cells, InputFiles& files) {
  std::vector<bool> listed(cells.genes.size());
  for (const uint32_t column :
       match_genes({read_gene_list(list, *cells.cohort, files)}, cells.gene_names())) {
    if (column != kAbsent) listed[column] = true;
  }
  return listed;
}

std::vector<Quality> measure_quality(const Cells& cells, const std::vector<bool>& mitochondrial) {
  const Profiles values =
      is_unlogged(cells.scale) ? widened(cells.matrix) : linear_values(cells.matrix, cells.scale);
  std::vector<Quality> qualities(cells.size());
  parallel_blocks(cells.size(), 1024, [&](const Block& block) {
    Profile row;
    for (size_t cell = block.begin; cell < block.end; ++cell) {
      values.read(cell, row);
      Quality& own = qualities[cell];
      for (size_t k = 0; k < row.size(); ++k) {
        own.genes += row.values[k] > 0 ? 1 : 0;
        own.counts += row.values[k];
        own.mito += mitochondrial[row.columns[k]] ? row.values[k] : 0;
      }
      own.mito = own.counts > 0 ? own.mito / own.counts : 0;
    }
  });
  return qualities;
}

void remove_poor_cells(const Setting& step, InputFiles& files, Prepared& prepared) {
  const Cells& cells = prepared.cells;
  const std::string& cohort = cells.cohort->name;
  const std::vector<bool> mitochondrial =
      among_genes(parse_yaml("{family: mitochondrial}", ""), cells, files);
  const std::vector<Quality> qualities = measure_quality(cells, mitochondrial);
  Indices kept = all_indices(cells.size());
  Names reasons;
  for (const Setting& rule : step.entries()) {
    if (rule.is_word("none")) continue;
    const auto measure = rule.key.ends_with("genes")  ? &Quality::genes
                         : rule.key.ends_with("mito") ? &Quality::mito
                                                      : &Quality::counts;
    if (measure == &Quality::counts && !is_unlogged(cells.scale))
      rule.fail("the values of cohort '{}' are logs, which have no counts.", cohort);
    if (measure == &Quality::mito && !std::ranges::contains(mitochondrial, true)) {
      prepared.warnings.push_back(
          fmt::format("{} has no gene named MT-, so max_mito removes nothing.", cohort));
    }
    const double sign = rule.key.starts_with("min") ? 1 : -1;
    const double limit = rule.as_number();
    const size_t removed =
        std::erase_if(kept, [&](uint32_t cell) { return sign * (qualities[cell].*measure - limit) < 0; });
    if (kept.empty()) rule.fail("no cell of cohort '{}' is left.", cohort);
    reasons.push_back(fmt::format("{} by {}", fmt::group_digits(removed), rule.key));
  }
  prepared.notes.push_back(
      fmt::format("qc removed {}: {}.", count_of(cells.size() - kept.size(), "cell"), list_some(reasons)));
  prepared.cells = cells.select(kept);
}

void remove_genes(const Setting& step, InputFiles& files, Prepared& prepared) {
  const Cells& cells = prepared.cells;
  Indices kept = all_indices(cells.genes.size());
  for (const Setting* list : {&step.at("keep"), &step.at("drop")}) {
    if (list->is_word("all") || list->is_word("none")) continue;
    const std::vector<bool> listed = among_genes(*list, cells, files);
    if (std::erase_if(kept, [&](uint32_t gene) { return listed[gene] == (list->key == "drop"); }) == 0 &&
        list->key == "drop") {
      prepared.warnings.push_back(fmt::format("In {}, the genes to drop match none. It has {}.",
                                              cells.cohort->name, list_some(cells.cohort->genes, 3)));
    }
  }
  if (const size_t least = step.at("min_cells").as_count(); least > 0) {
    const std::vector<size_t> detected = column_moments(cells.matrix).stored;
    std::erase_if(kept, [&](uint32_t gene) { return detected[gene] < least; });
  }
  if (kept.empty())
    step.fail("no gene of cohort '{}' is left. It has {}.", cells.cohort->name,
              list_some(cells.cohort->genes, 3));
  prepared.notes.push_back(fmt::format("genes kept {} of {}.", fmt::group_digits(kept.size()),
                                       count_of(cells.genes.size(), "gene")));
  prepared.cells = cells.select_genes(kept);
}

void check_target(const Setting& into, const CohortSpec& spec) {
  const auto names = [&](const Setting* column) { return column != nullptr && column->text == into.text; };
  if (names(spec.find("sample")) || names(spec.find("patient")) ||
      (spec.outcome && names(spec.outcome->setting().find("column")))) {
    into.fail("the column '{}' holds the samples, the patients or the outcome. Name another.", into.text);
  }
}

std::string count_levels(const Column& column) {
  const std::vector<Indices> members = group_positions(column.codes(), column.levels().size());
  Names counts;
  for (const uint32_t level : order_by(members.size(), [&](uint32_t k) { return -std::ssize(members[k]); }))
    counts.push_back(fmt::format("{} ({})", column.levels()[level], members[level].size()));
  return list_some(counts, 12);
}

}  // namespace

void Preparer::add_column(const Setting& step, const CohortSpec& spec, Prepared& prepared) {
  const Cells& cells = prepared.cells;
  const std::string& name = step.at("into").text;
  check_target(step.at("into"), spec);
  const Annotator annotator = make_annotator(step, cells, files_);
  const Digest key = hash_of("prepare", cells.cohort->digest, cells.rows, cells.genes, annotator.identity);
  std::optional<std::string> bytes = store_ != nullptr ? store_->load(key) : std::nullopt;
  if (!bytes) {
    const Annotation made = annotator.run();
    bytes = unsaved_[key] =
        to_bytes(std::tuple(made.types, made.codes, made.genes_found, made.genes_listed, made.lost_types));
  }
  Annotation annotation;
  std::tuple<Names, Indices, size_t, size_t, Names> parts;
  from_bytes(*bytes, parts);
  std::tie(annotation.types, annotation.codes, annotation.genes_found, annotation.genes_listed,
           annotation.lost_types) = parts;
  const Column types = annotation.as_column();
  const std::string tool = step.key == "cluster" ? "Leiden" : step.at("use").text;
  const std::string coverage = fmt::format("{} of its {}", fmt::group_digits(annotation.genes_found),
                                           count_of(annotation.genes_listed, "gene"));
  prepared.notes.push_back(fmt::format(
      "{}{} {} column '{}': {}.", tool, annotation.genes_listed > 0 ? ", with " + coverage + "," : "",
      cells.cohort->metadata.contains(name) ? "replaced" : "made", name, count_levels(types)));
  if (!annotation.lost_types.empty())
    prepared.notes.push_back(fmt::format("It has no marker of {}, so no cell can be of that type.",
                                         list_some(annotation.lost_types, 12)));
  if (annotation.genes_found * 4 < annotation.genes_listed)
    prepared.warnings.push_back(fmt::format("In {}, {} found only {}, so its types are doubtful.",
                                            cells.cohort->name, tool, coverage));
  auto cohort = std::make_shared<Cohort>(*cells.cohort);
  cohort->metadata[name] = types.select(invert(cells.rows, cohort->cells.size()));
  cohort->digest = hash_of(key, name);
  prepared.cells.cohort = cohort;
  if (!position_of(prepared.columns, name)) prepared.columns.push_back(name);
}

Prepared Preparer::run(const std::shared_ptr<const Cohort>& cohort, const CohortSpec& spec,
                       const std::vector<Setting>& steps) {
  Prepared prepared{Cells::all_of(cohort)};
  if (spec.file_order) prepared.cells = prepared.cells.select_genes(cohort->file_order);
  Digest key = hash_of(cohort->name);
  for (const Setting& step : steps) {
    key = hash_of(key, step.key, step.canonical());
    if (done_.contains(key)) {
      prepared = done_.at(key);
      continue;
    }
    const bool needs_levels = position_of({"qc", "pseudobulk", "deconvolve"}, step.key) ||
                              (step.key == "annotate" && !step.at("use").is_word("sctype"));
    const Scale scale = prepared.cells.scale;
    if (needs_levels ? !has_gene_levels(scale) : step.key == "annotate" && scale == Scale::features) {
      step.fail("it needs counts, linear values or logs, but the values of cohort '{}' are {}.", cohort->name,
                name_of(scale));
    }
    if (step.key == "qc") {
      remove_poor_cells(step, files_, prepared);
    } else if (step.key == "genes") {
      remove_genes(step, files_, prepared);
    } else if (step.key == "keep") {
      const Cells& cells = prepared.cells;
      prepared.cells = cells.select(pick(invert(cells.rows, cells.cohort->cells.size()),
                                         CellFilter(step).apply(*cells.cohort, cells.rows)));
    } else if (step.key == "fractions" || step.key == "pseudobulk") {
      if (spec.min_cells > 1)
        spec.setting.at("min_cells")
            .fail("after '{}' a sample is one row. Give min_cells to that step.", step.key);
      prepared.cells = summarise_cells(step, prepared.cells);
    } else if (step.key == "deconvolve") {
      prepared.cells = deconvolve_rows(step, prepared.cells, files_, prepared.notes);
    } else {
      add_column(step, spec, prepared);
    }
    done_.emplace(key, prepared);
  }
  return prepared;
}

void Preparer::save() const {
  for (const auto& [key, bytes] : unsaved_) store_->save(key, bytes);
}

}  // namespace phenoproof
