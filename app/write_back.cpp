#include "app/write_back.hpp"

#include "harness/io/h5ad_writer.hpp"
#include "harness/io/input_kind.hpp"

namespace phenoproof {
namespace {

// Results on training cells flatter a method, so their names say what they are.
std::string obs_name(const RunKey& key, const std::string& what) {
  return as_column_name(key.method + "_" + (key.split == kTest ? "" : key.split + "_") + what);
}

std::vector<float> numbers_at(const std::vector<float>& numbers, const Indices& positions) {
  std::vector<float> picked;
  for (const uint32_t i : positions)
    picked.push_back(i == kAbsent ? static_cast<float>(kMissing) : numbers[i]);
  return picked;
}

// The place in the file of each of the run's cells.
Indices rows_in_file(const CellRows& run, const Cohort& cohort) {
  if (run.cohort->cells == cohort.cells) return pick(cohort.file_rows, run.rows);
  const Names names = pick(run.cohort->cells, run.rows);
  const Indices rows = Column(cohort.cells).rows_of(Column(names));
  if (const auto lost = std::ranges::find(rows, kAbsent); lost != rows.end()) {
    throw InputError("the data of cohort '{}' no longer has the cell '{}'. Run the study again.",
                     run.key.cohort, names[static_cast<size_t>(lost - rows.begin())]);
  }
  return pick(cohort.file_rows, rows);
}

void add_cell_columns(const CellRows& run, const Cohort& cohort, std::vector<ObsColumn>& columns) {
  const Indices positions = invert(rows_in_file(run, cohort), cohort.cells.size());
  Names labels;
  for (size_t i = 0; i < run.labels.size(); ++i) labels.push_back(run.label(i));
  if (!labels.empty()) columns.push_back({obs_name(run.key, "label"), Column(labels).select(positions)});
  if (!run.scores.empty())
    columns.push_back({obs_name(run.key, "score"), {}, numbers_at(run.scores, positions)});
  if (!run.confidences.empty())
    columns.push_back({obs_name(run.key, "confidence"), {}, numbers_at(run.confidences, positions)});
}

void add_sample_columns(const std::vector<SampleRow>& rows, const Column& samples,
                        std::vector<ObsColumn>& columns) {
  std::map<std::string, std::pair<Names, std::vector<float>>> outputs;
  for (const SampleRow& row : rows) {
    auto& [names, scores] =
        outputs[obs_name(row.key, row.output.empty() ? "sample_score" : "sample_score_" + row.output)];
    names.push_back(row.sample);
    scores.push_back(static_cast<float>(row.score));
  }
  for (const auto& [name, scored] : outputs)
    columns.push_back({name, {}, numbers_at(scored.second, Column(scored.first).rows_of(samples))});
}

}  // namespace

void check_h5ad_destination(const Path& path) {
  if (path.extension() != ".h5ad")
    throw InputError("--h5ad: expected a name that ends in .h5ad, found '{}'.", path.string());
  if (exists(symlink_status(path)))
    throw InputError("--h5ad: {} exists, and is never replaced. Choose another name.", path.string());
}

std::vector<ObsColumn> obs_columns(const Cohort& cohort, const Results& results) {
  std::vector<ObsColumn> columns;
  for (const CellRows& run : results.cells) add_cell_columns(run, cohort, columns);
  add_sample_columns(results.samples, cohort.samples.select(invert(cohort.file_rows, cohort.cells.size())),
                     columns);
  return columns;
}

std::string write_back(const Path& path, const CohortSpec& spec, InputFiles& files, const Cohort& cohort,
                       const Results& results) {
  const std::vector<ObsColumn> columns = obs_columns(cohort, results);
  if (columns.empty()) throw InputError("cohort '{}' has no labels or scores to write.", cohort.name);

  PendingFile file(path);
  const Path input = spec.find("path") != nullptr ? files.find(*spec.find("path")) : Path();
  if (!input.empty() && kind_of_input(input) == InputKind::h5ad) {
    copy_file(input, file.path());
    permissions(file.path(), std::filesystem::perms::owner_write, std::filesystem::perm_options::add);
  } else {
    write_h5ad(file.path(), cohort);
  }
  const Names added = add_obs_columns(file.path(), columns);
  check_h5ad_destination(path);
  file.commit();
  return fmt::format("Wrote {} with {} in obs.\n", path.string(), list_some(added, 12));
}

}  // namespace phenoproof
