#include "harness/results/table_files.hpp"

#include "harness/core/parallel.hpp"
#include "harness/io/csv_writer.hpp"

namespace phenoproof {
namespace {

template <class Row>
std::string header_of() {
  std::string header(Row::kHeader);
  if (header.starts_with("KEY")) header.replace(0, 3, RunKey::kHeader);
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
  folder.stage(Row::kFile, header_of<Row>() + csv.text());
}

std::string format_cells(const CellRows& cells) {
  CsvWriter key;
  add_fields(key, cells.key);
  CsvWriter csv;
  const auto number = [](const std::vector<float>& values, size_t i) {
    return values.empty() ? static_cast<float>(kMissing) : values[i];
  };
  for (size_t i = 0; i < cells.rows.size(); ++i) {
    std::string_view label;
    if (!cells.labels.empty())
      label = cells.labels[i] < 0 ? kRejectedLabel : cells.label_names[static_cast<size_t>(cells.labels[i])];
    csv.row(key, cells.cohort->cells[cells.rows[i]], cells.cohort->samples[cells.rows[i]], label,
            number(cells.scores, i), number(cells.confidences, i));
  }
  return csv.text();
}

}  // namespace

void stage_tables(const Results& results, ResultFolder& folder) {
  std::apply([&](const auto&... tables) { (stage_table(tables, folder), ...); }, Results::tables(results));
  Names members(results.cells.size());
  parallel_for(members.size(), [&](size_t i) { members[i] = gzip(format_cells(results.cells[i])); });
  std::string file = gzip(header_of<CellRows>());
  for (const std::string& member : members) file += member;
  folder.stage(CellRows::kFile, file);
}

}  // namespace phenoproof
