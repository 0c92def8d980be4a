#include "harness/io/text_matrix.hpp"

#include <cmath>

#include "harness/core/error.hpp"
#include "harness/data/number_reader.hpp"
#include "harness/io/delimited.hpp"

namespace phenoproof {
namespace {

void read_values(const DelimitedReader& reader, const Indices& columns, MissingValues missing,
                 NumberReader& numbers, SparseRow& row) {
  row.resize(0);
  for (size_t j = 0; j < columns.size(); ++j) {
    const std::string_view text = reader.fields()[columns[j]];
    if (text == "0" || text == "0.0") continue;
    std::optional<double> number = numbers.read(text);
    if (!number && missing == MissingValues::as_nan && means_missing(text)) number = kMissing;
    if (!number || std::abs(*number) > std::numeric_limits<float>::max()) {
      throw InputError(
          "{}: expected a number in column '{}', found '{}'. {}", reader.where(), reader.header()[columns[j]],
          text,
          means_missing(text)
              ? "A matrix cannot have missing values, unless its cohort says 'missing: mean' or 'missing: "
                "keep'."
              : "If the table mixes values with metadata, name its value columns under 'features'.");
    }
    row.add(j, static_cast<float>(*number));
  }
}

// A spreadsheet's sums would pass for a gene or a cell, and change every cell's normalisation.
void refuse_totals(const Names& names, const Path& path) {
  if (!names.empty() && position_of({"total", "totals", "sum", "grand total"}, lower_case(names.back()))) {
    throw InputError("{}: it ends with '{}', which looks like a sum of the other values. Remove it.",
                     path.string(), names.back());
  }
}

}  // namespace

Dataset read_text_matrix(const Path& path, const ChooseColumns& choose, MissingValues missing) {
  DelimitedReader reader(path);
  const Names& header = reader.header();
  const Indices values =
      choose ? choose(header) : indices_where(header.size(), [](size_t j) { return j > 0; });
  const Indices value_position = invert(values, header.size());
  const Indices others =
      indices_where(choose ? header.size() : 0, [&](size_t j) { return value_position[j] == kAbsent; });

  Dataset dataset{.matrix = SparseRows(values.size()), .genes = pick(header, values)};
  std::vector<Names> metadata(others.size());
  NumberReader numbers;
  SparseRow row;
  while (reader.next()) {
    const bool named = value_position[0] == kAbsent;
    if (named && reader.fields()[0].empty()) throw InputError("{}: this row has no name.", reader.where());
    dataset.cells.push_back(named ? std::string(reader.fields()[0])
                                  : fmt::format("row{:07}", dataset.cells.size() + 1));
    read_values(reader, values, missing, numbers, row);
    dataset.matrix.append(row);
    for (size_t j = 0; j < others.size(); ++j) {
      const std::string_view text = reader.fields()[others[j]];
      metadata[j].emplace_back(means_missing(text) ? "" : text);
    }
  }
  numbers.check_commas(path.string());
  refuse_totals(dataset.cells, path);
  if (!choose) refuse_totals(dataset.genes, path);
  for (size_t j = 0; j < others.size(); ++j) {
    if (!dataset.metadata.emplace(header[others[j]], Column(metadata[j])).second) {
      throw InputError("{}: two columns are named '{}'.", path.string(), header[others[j]]);
    }
  }
  return dataset;
}

}  // namespace phenoproof
