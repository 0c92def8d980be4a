#include "harness/inspect/survey.hpp"

#include <cmath>

#include "harness/inspect/column_names.hpp"
#include "harness/io/h5ad_reader.hpp"
#include "harness/io/hdf5_frame.hpp"
#include "harness/io/tenx_folder.hpp"
#include "harness/study/canonical_order.hpp"
#include "harness/study/contigs.hpp"
#include "harness/study/dataset_reader.hpp"

namespace phenoproof {
namespace {

// So that the study can be saved in any folder.
std::string full_path(const Path& path) {
  return weakly_canonical(absolute(path).parent_path()) / path.filename();
}

Cohort read_as_metadata(const Path& path) {
  const TextTable table = read_text_table(path);
  Cohort cohort;
  for (size_t j = 0; j < table.header.size(); ++j) cohort.metadata[table.header[j]] = table.columns[j];
  cohort.cells.resize(table.columns.empty() ? 0 : table.columns[0].size());
  return cohort;
}

bool has_missing_values(const Matrix& matrix) {
  SparseRow row;
  for (size_t cell = 0; cell < matrix.rows(); ++cell) {
    matrix.read(cell, row);
    if (std::ranges::any_of(row.values, [](float value) { return std::isnan(value); })) return true;
  }
  return false;
}

// Without the values, or the checks of them.
void read_names_of_h5ad(Survey& survey) {
  const Hdf5Object file = Hdf5Object::open(survey.request.file);
  const bool is_raw = survey.matrices[survey.chosen_matrix].name == "raw";
  const Hdf5Frame obs(file, "obs");
  const Hdf5Frame var(file, is_raw ? "raw/var" : "var");
  survey.cohort.cells = obs.names(obs.index());
  survey.cohort.genes = var.names(var.index());
  survey.cohort.metadata = obs.read(obs.columns(), survey.cohort.cells.size());
}

bool can_skip_values(const Survey& survey) {
  constexpr size_t large_file = 100'000'000;
  const MatrixLook& look = survey.matrices[survey.chosen_matrix];
  return survey.kind == InputKind::h5ad && survey.pattern.empty() &&
         file_size(survey.request.file) > large_file && look.profile && !look.name.starts_with("obsm/") &&
         !Hdf5Object::open(survey.request.file).has("raw.X");
}

void read_values(Survey& survey, const std::vector<MetadataFile>& metadata) {
  Setting keys = reading_keys(survey).relocated(survey.request.file.string());
  if (survey.layout) keys.set(Setting::scalar("missing", "mean"));
  InputFiles files(".");
  auto [dataset, source] = read_dataset(CohortSpec(keys), metadata, files);
  survey.notes = dataset.notes;
  survey.cohort = in_canonical_order(std::move(dataset), source, survey.notes);
  survey.matrices[survey.chosen_matrix].read_whole = true;
  const Matrix matrix = std::exchange(survey.cohort.matrix, {});
  survey.has_missing_values = survey.layout && has_missing_values(matrix);
  survey.matrices[survey.chosen_matrix].profile = profile_values(matrix.transform(
      [](size_t, SparseRow& row) { row.filter([](uint32_t, float value) { return !std::isnan(value); }); }));
}

// A table may describe samples or patients, which an earlier one may be the first to name.
void join_tables(Survey& survey, const std::vector<MetadataFile>& metadata) {
  const Table& columns = survey.cohort.metadata;
  const Units& named = survey.request.units;
  const auto settle_units = [&] {
    if (columns.contains(named.sample)) survey.units.sample = named.sample;
    if (columns.contains(named.patient)) survey.units.patient = named.patient;
    survey.units = guess_units(columns, survey.units);
  };
  for (const MetadataFile& file : metadata) {
    const Units before = survey.units;
    settle_units();
    // A table of cells can bring better columns than those that it did not need.
    const bool by_cell = file.matches(survey.cohort.cells) > 0;
    join_metadata(file, CohortSpec(reading_keys(survey)), survey.cohort, survey.notes);
    if (by_cell) survey.units = before;
  }
  settle_units();
  if (!survey.pattern.empty() &&
      (survey.units.sample.empty() || (named.sample.empty() && survey.units.sample == survey.units.patient)))
    survey.units.sample = "file";
  for (const auto& [flag, name] : {std::pair("--sample", named.sample), std::pair("--patient", named.patient),
                                   std::pair("--outcome", survey.request.outcome)}) {
    if (!name.empty()) Setting::scalar("", name, flag).as_choice(column_names(columns));
  }
}

Survey begin_survey(SurveyRequest request) {
  Path& file = request.file;
  if (is_directory(file) && matrix_files_in(file).size() > 1) file /= "*.mtx*";
  std::string pattern;
  if (!exists(file) && file.string().find_first_of("*?[") != std::string::npos) {
    pattern = absolute(file).lexically_normal().string();
    const std::vector<Path> files = InputFiles(".").find_all(Setting::scalar("", pattern, "inspect"));
    const auto matrix = std::ranges::find_if(files, is_matrix_file);
    file = matrix != files.end() ? *matrix : files[0];
  }
  if (!exists(matrix_file_or_itself(file))) throw InputError("{}: there is no such file.", file.string());
  return {request, kind_of_input(file), pattern};
}

Scale scale_of(const Survey& survey) {
  const MatrixLook& look = survey.matrices[survey.chosen_matrix];
  if (look.name.starts_with("obsm/")) return Scale::features;
  const Scale guess = guess_scale(*look.profile, survey.cohort.genes.size(), !survey.rows_are_cells);
  if (guess != Scale::log || survey.kind != InputKind::h5ad) return guess;
  return scale_of_logs(h5ad_log_base(survey.request.file), survey.request.file.string());
}

bool rows_look_like_cells(const Survey& survey) {
  constexpr size_t most_bulk_samples = 1000;
  const Cohort& cohort = survey.cohort;
  if (!survey.units.sample.empty()) {
    const Column& samples = cohort.metadata.at(survey.units.sample);
    const auto known = indices_where(samples.size(), [&](size_t row) { return !samples.missing(row); });
    if (samples.levels().size() == known.size() || survey.units.sample != survey.units.patient)
      return samples.levels().size() < known.size();
    // A patient may give a few bulk samples.
    return known.size() > 5 * samples.levels().size();
  }
  const auto is_barcode = [](const std::string& name) { return !bases_of(name).empty(); };
  return cohort.stored_per_cell < 0.5 * static_cast<double>(cohort.genes.size()) ||
         cohort.cells.size() > most_bulk_samples || is_barcode(cohort.cells[0]) ||
         !guess_cell_type(cohort.metadata).empty();
}

}  // namespace

Setting reading_keys(const Survey& survey) {
  Setting keys;
  keys.set(survey.pattern.empty() ? Setting::scalar("path", full_path(survey.request.file))
                                  : Setting::scalar("files", survey.pattern));
  const std::string& matrix = survey.matrices[survey.chosen_matrix].name;
  if (survey.matrices.size() > 1 || matrix == "raw" || matrix.contains('/'))
    keys.set(Setting::scalar("matrix", matrix));
  if (survey.layout && survey.layout->features) {
    keys.set(*survey.layout->features);
  } else if (survey.layout) {
    keys.set(Setting::scalar("rows", survey.layout->genes_in_rows ? "genes"
                                     : survey.rows_are_cells      ? "cells"
                                                                  : "samples"));
  }
  Names tables;
  for (const Path& table : survey.request.metadata) tables.push_back(full_path(table));
  if (!tables.empty()) keys.set(one_or_list("metadata", tables));
  if (!survey.units.sample.empty()) keys.set(Setting::scalar("sample", survey.units.sample));
  if (!survey.units.patient.empty()) keys.set(Setting::scalar("patient", survey.units.patient));
  return keys;
}

Survey survey_file(const SurveyRequest& request) {
  Survey survey = begin_survey(request);
  std::vector<MetadataFile> metadata;
  for (const Path& path : request.metadata)
    metadata.push_back({{Setting::scalar("", path.string(), "--metadata")}, read_text_table(path)});
  if (survey.kind == InputKind::text) survey.layout = guess_layout(survey.request.file, metadata);
  if (survey.kind == InputKind::workbook || (survey.layout && !survey.layout->has_values)) {
    survey.cohort = read_as_metadata(survey.request.file);
    metadata.clear();
  } else {
    survey.matrices = skim_matrices(survey.request.file);
    if (survey.matrices.empty()) survey.matrices.emplace_back();
    survey.chosen_matrix = choose_matrix(survey.matrices);
    if (can_skip_values(survey)) read_names_of_h5ad(survey);
    if (survey.cohort.cells.empty() || survey.cohort.genes.empty()) read_values(survey, metadata);
  }
  survey.cohort.name = survey.request.file.filename().string();
  join_tables(survey, metadata);
  survey.rows_are_cells = !survey.matrices.empty() && rows_look_like_cells(survey);
  if (!survey.rows_are_cells && request.units.sample.empty() && !survey.units.sample.empty() &&
      (survey.units.sample == survey.units.patient ||
       survey.cohort.metadata.at(survey.units.sample).levels() == survey.cohort.cells))
    survey.units.sample.clear();
  survey.cell_type = guess_cell_type(survey.cohort.metadata);
  survey.outcomes = guess_outcomes(survey.cohort.metadata, survey.units, request.outcome);
  if (survey.lacks_samples() && request.outcome.empty())
    std::erase_if(survey.outcomes,
                  [](const OutcomeGuess& guess) { return !rank_as_outcome(guess.columns[0]); });
  if (!survey.matrices.empty()) survey.scale = scale_of(survey);
  return survey;
}

}  // namespace phenoproof
