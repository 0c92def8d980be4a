#include "harness/results/table_files.hpp"

#include <fmt/ranges.h>
#include <unordered_map>

#include "harness/core/error.hpp"
#include "harness/core/parallel.hpp"
#include "harness/io/csv_writer.hpp"
#include "harness/io/delimited.hpp"

namespace phenoproof {
namespace {

template <class Row>
std::string header_of() {
  std::string header(Row::kHeader);
  if (header.starts_with("KEY")) header.replace(0, 3, RunKey::kHeader);
  if (header.ends_with("FINDING")) header.replace(header.size() - 7, 7, Finding::kHeader);
  return header + '\n';
}

template <class Field>
void add_fields(CsvWriter& csv, const Field& field) {
  if constexpr (requires { Field::kHeader; }) {
    std::apply([&](const auto&... parts) { (add_fields(csv, parts), ...); }, Field::fields(field));
  } else {
    csv.add(field);
  }
}

template <class Row>
void stage_table(const std::vector<Row>& rows, ResultFolder& folder) {
  CsvWriter csv;
  for (const Row& row : rows) {
    add_fields(csv, row);
    csv.end_row();
  }
  const std::string text = header_of<Row>() + csv.text();
  folder.stage(Row::kFile, Row::kFile.ends_with(".gz") ? gzip(text) : text);
}

std::string format_cells(const AnnotationRows& rows) {
  const Cohort& cohort = *rows.cohort;
  const Column& labels = cohort.metadata.at(rows.column);
  CsvWriter csv;
  for (size_t row = 0; row < labels.size(); ++row) {
    if (!labels.missing(row))
      csv.row(rows.level, cohort.name, rows.column, cohort.cells[row], cohort.samples[row], labels[row]);
  }
  return csv.text();
}

std::string format_cells(const CellRows& cells) {
  CsvWriter key;
  add_fields(key, cells.key);
  CsvWriter csv;
  const auto number = [](const std::vector<float>& values, size_t i) {
    return values.empty() ? static_cast<float>(kMissing) : values[i];
  };
  for (size_t i = 0; i < cells.rows.size(); ++i) {
    csv.row(key, cells.name(i), cells.sample(i), cells.labels.empty() ? std::string_view() : cells.label(i),
            number(cells.scores, i), number(cells.confidences, i));
  }
  return csv.text();
}

template <class Field>
void read_fields(const DelimitedReader& reader, size_t& column, Field& field) {
  if constexpr (requires { Field::kHeader; }) {
    std::apply([&](auto&... parts) { (read_fields(reader, column, parts), ...); }, Field::fields(field));
  } else if constexpr (std::is_same_v<Field, std::string>) {
    field = unprotected(reader.fields()[column++]);
  } else {
    const std::string_view text = reader.fields()[column++];
    const std::optional<double> number = parse_number(text);
    if (std::is_integral_v<Field> ? !number || *number < 0 || *number > 1e15
                                  : !number && !means_missing(text)) {
      throw InputError("{}: expected a number in column '{}', found '{}'.", reader.where(),
                       reader.header()[column - 1], text);
    }
    field = static_cast<Field>(number.value_or(kMissing));
  }
}

template <class Row>
DelimitedReader open_table(const Path& folder) {
  DelimitedReader reader(folder / Row::kFile);
  if (fmt::format("{}\n", fmt::join(reader.header(), ",")) != header_of<Row>()) {
    throw InputError("{}: expected the columns {}", (folder / Row::kFile).string(), trim(header_of<Row>()));
  }
  return reader;
}

template <class Row>
void read_table(const Path& folder, std::vector<Row>& rows) {
  if (!std::is_same_v<Row, MetricRow> && !exists(folder / Row::kFile)) return;
  for (DelimitedReader reader = open_table<Row>(folder); reader.next();) {
    size_t column = 0;
    read_fields(reader, column, rows.emplace_back());
  }
}

template <class Field>
void mark_numbers(const Field& field, std::vector<bool>& marks) {
  if constexpr (requires { Field::kHeader; }) {
    std::apply([&](const auto&... parts) { (mark_numbers(parts, marks), ...); }, Field::fields(field));
  } else {
    marks.push_back(std::is_arithmetic_v<Field>);
  }
}

template <class Row>
void add_numeric_columns(const std::vector<Row>& /*table*/, std::map<std::string, Names>& tables) {
  std::vector<bool> marks;
  mark_numbers(Row{}, marks);
  tables[std::string(Row::kFile)] = pick(split_words(header_of<Row>(), ",\n"),
                                         indices_where(marks.size(), [&](size_t j) { return marks[j]; }));
}

struct SeenCells {
  std::shared_ptr<Cohort> cohort = std::make_shared<Cohort>();
  Names samples;
  std::unordered_map<std::string, uint32_t> rows;

  uint32_t row_of(const std::string& cell, const std::string& sample) {
    const auto [entry, is_new] = rows.try_emplace(cell, static_cast<uint32_t>(rows.size()));
    if (is_new) {
      cohort->cells.push_back(cell);
      samples.push_back(sample);
    }
    return entry->second;
  }
};

int16_t label_code(const std::string& label, Names& known) {
  if (label == kRejectedLabel) return -1;
  if (!position_of(known, label)) known.push_back(label);
  return static_cast<int16_t>(*position_of(known, label));
}

template <class Rows>
void stage_cells(const std::vector<Rows>& parts, ResultFolder& folder) {
  Names members(parts.size());
  parallel_for(members.size(), [&](size_t i) { members[i] = gzip(format_cells(parts[i])); });
  std::string file = gzip(header_of<Rows>());
  for (const std::string& member : members) file += member;
  folder.stage(Rows::kFile, file);
}

}  // namespace

void stage_tables(const Results& results, ResultFolder& folder) {
  std::apply([&](const auto&... tables) { (stage_table(tables, folder), ...); }, Results::tables(results));
  stage_cells(results.cells, folder);
  stage_cells(results.annotations, folder);
}

std::map<std::string, Names> numeric_columns() {
  std::map<std::string, Names> columns{{std::string(CellRows::kFile), {"replicate", "score", "confidence"}},
                                       {std::string(AnnotationRows::kFile), {}}};
  const Results empty;
  std::apply([&](const auto&... tables) { (add_numeric_columns(tables, columns), ...); },
             Results::tables(empty));
  return columns;
}

void stage_predictions(const Results& results, ResultFolder& folder) {
  stage_table(results.samples, folder);
  stage_cells(results.cells, folder);
}

Results read_tables(const Path& folder) {
  Results results;
  std::apply([&](auto&... tables) { (read_table(folder, tables), ...); }, Results::tables(results));
  return results;
}

std::vector<CellRows> read_cells(const Path& folder, const std::function<bool(const RunKey&)>& wanted) {
  std::vector<CellRows> runs;
  if (!exists(folder / CellRows::kFile)) return runs;
  std::map<std::string, SeenCells> cohorts;
  RunKey key;
  std::string cell;
  std::string sample;
  std::string label;
  float score = 0;
  float confidence = 0;
  for (DelimitedReader reader = open_table<CellRows>(folder); reader.next();) {
    size_t column = 0;
    read_fields(reader, column, key);
    if (!wanted(key)) continue;
    std::apply([&](auto&... fields) { (read_fields(reader, column, fields), ...); },
               std::tie(cell, sample, label, score, confidence));
    SeenCells& seen = cohorts[key.cohort];
    if (runs.empty() || runs.back().key != key) runs.push_back({key, seen.cohort});
    CellRows& run = runs.back();
    run.rows.push_back(seen.row_of(cell, sample));
    if (!label.empty()) run.labels.push_back(label_code(label, run.label_names));
    if (!std::isnan(score)) run.scores.resize(run.rows.size(), score);
    if (!std::isnan(confidence)) run.confidences.resize(run.rows.size(), confidence);
  }
  for (const auto& [name, seen] : cohorts) seen.cohort->samples = Column(seen.samples);
  for (const CellRows& run : runs) {
    for (const size_t size : {run.labels.size(), run.scores.size(), run.confidences.size()}) {
      if (size != 0 && size != run.rows.size())
        throw InputError("{}: some cells of {} lack a value that others have.",
                         (folder / CellRows::kFile).string(), run.key.method);
    }
  }
  return runs;
}

}  // namespace phenoproof
