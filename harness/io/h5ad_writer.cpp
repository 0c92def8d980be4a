#include "harness/io/h5ad_writer.hpp"

#include <fmt/core.h>

#include "harness/data/number_reader.hpp"
#include "harness/io/hdf5.hpp"

namespace phenoproof {
namespace {

Hdf5Object encoded(Hdf5Object object, const std::string& type, const std::string& version = "0.2.0") {
  object.set_attribute("encoding-type", type);
  object.set_attribute("encoding-version", version);
  return object;
}

void write_column(const Hdf5Object& frame, const std::string& name, const Column& column) {
  // Text such as 007 is a name, and would not survive as a number.
  const auto is_number = [](const std::string& text) {
    const std::optional<double> number = parse_number(text);
    return number && (text.find('.') != std::string::npos || fmt::format("{}", *number) == text);
  };
  if (std::all_of(column.levels().begin(), column.levels().end(), is_number)) {
    encoded(frame.add_dataset(name, numbers_in(column, name)), "array");
    return;
  }
  const Hdf5Object group = encoded(frame.add_group(name), "categorical");
  group.set_flag("ordered", false);
  encoded(group.add_dataset("categories", column.levels()), "string-array");
  encoded(group.add_dataset("codes", std::vector<int32_t>(column.codes().begin(), column.codes().end())),
          "array");
}

void write_frame(const Hdf5Object& group, const Names& index, const Table& columns) {
  const Hdf5Object frame = encoded(group, "dataframe");
  frame.set_attribute("_index", std::string("_index"));
  frame.set_attribute("column-order", column_names(columns));
  encoded(frame.add_dataset("_index", index), "string-array");
  for (const auto& [name, column] : columns) write_column(frame, name, column);
}

void write_matrix(const Hdf5Object& group, const SparseRows& matrix) {
  std::vector<int64_t> offsets{0};
  std::vector<int32_t> indices;
  std::vector<float> values;
  SparseRow row;
  for (size_t i = 0; i < matrix.rows(); ++i) {
    matrix.read(i, row);
    indices.insert(indices.end(), row.columns.begin(), row.columns.end());
    values.insert(values.end(), row.values.begin(), row.values.end());
    offsets.push_back(std::ssize(values));
  }
  encoded(group, "csr_matrix", "0.1.0");
  group.set_attribute(
      "shape", std::vector{static_cast<int64_t>(matrix.rows()), static_cast<int64_t>(matrix.columns())});
  // SciPy's routines fail unless the two have one type.
  if (offsets.back() <= std::numeric_limits<int32_t>::max()) {
    group.add_dataset("indptr", std::vector<int32_t>(offsets.begin(), offsets.end()));
    group.add_dataset("indices", indices);
  } else {
    group.add_dataset("indptr", offsets);
    group.add_dataset("indices", std::vector<int64_t>(indices.begin(), indices.end()));
  }
  group.add_dataset("data", values);
}

}  // namespace

void write_h5ad(const Path& path, const Dataset& dataset) {
  const Hdf5Object file = encoded(Hdf5Object::create(path), "anndata", "0.1.0");
  write_matrix(file.add_group("X"), dataset.matrix);
  write_frame(file.add_group("obs"), dataset.cells, dataset.metadata);
  write_frame(file.add_group("var"), dataset.genes, {});
  file.save();
}

}  // namespace phenoproof
