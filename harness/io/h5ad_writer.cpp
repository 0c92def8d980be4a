#include "harness/io/h5ad_writer.hpp"

#include <fmt/format.h>

#include "harness/core/parallel.hpp"
#include "harness/data/number_reader.hpp"
#include "harness/io/hdf5_frame.hpp"

namespace phenoproof {
namespace {

Hdf5Object encoded(Hdf5Object object, const std::string& type, const std::string& version = "0.2.0") {
  object.set_attribute("encoding-type", type);
  object.set_attribute("encoding-version", version);
  return object;
}

void write_labels(const Hdf5Object& frame, const std::string& name, const Column& column) {
  const Hdf5Object group = encoded(frame.add_group(name), "categorical");
  group.set_flag("ordered", false);
  encoded(group.add_dataset("categories", column.levels()), "string-array");
  encoded(group.add_dataset("codes", std::vector<int32_t>(column.codes().begin(), column.codes().end())),
          "array");
}

void write_column(const Hdf5Object& frame, const std::string& name, const Column& column) {
  // Text such as 007, or 1.1 beside 1.10, is a name, and would not survive as a number.
  const auto is_number = [](const std::string& text) {
    const std::optional<double> number = parse_number(text);
    return number && (text.contains('.') || fmt::format("{}", *number) == text);
  };
  std::vector<int8_t> flags;
  for (size_t i = 0; i < column.size() && (column[i] == "true" || column[i] == "false"); ++i)
    flags.push_back(column[i] == "true" ? 1 : 0);
  if (flags.size() == column.size()) {
    encoded(frame.add_flags(name, flags), "array");
  } else if (std::ranges::all_of(column.levels(), is_number) &&
             distinct(numbers_in(Column(column.levels()), name)).size() == column.levels().size()) {
    encoded(frame.add_dataset(name, numbers_in(column, name)), "array");
  } else {
    write_labels(frame, name, column);
  }
}

std::string free_name(const Hdf5Object& frame, const std::string& wanted) {
  const std::string name = as_column_name(wanted);
  std::string free = name;
  for (int copy = 2; frame.has(free); ++copy) free = fmt::format("{}_{}", name, copy);
  return free;
}

void write_frame(const Hdf5Object& group, const Names& index, const Table& columns,
                 const Names& labelled = {}) {
  const Hdf5Object frame = encoded(group, "dataframe");
  frame.set_attribute("_index", std::string("_index"));
  encoded(frame.add_dataset("_index", index), "string-array");
  Names order;
  for (const auto& [name, column] : columns)
    (position_of(labelled, name) ? write_labels : write_column)(
        frame, order.emplace_back(free_name(frame, name)), column);
  frame.set_attribute("column-order", order);
}

void write_matrix(const Hdf5Object& group, const Matrix& matrix) {
  std::vector<int64_t> offsets(matrix.rows() + 1);
  parallel_blocks(matrix.rows(), 512, [&](const Block& block) {
    SparseRow row;
    for (size_t i = block.begin; i < block.end; ++i) {
      matrix.read(i, row);
      offsets[i + 1] = std::ssize(row.values);
    }
  });
  std::partial_sum(offsets.begin(), offsets.end(), offsets.begin());
  encoded(group, "csr_matrix", "0.1.0");
  group.set_attribute(
      "shape", std::vector{static_cast<int64_t>(matrix.rows()), static_cast<int64_t>(matrix.columns())});
  // SciPy's routines fail unless the offsets and indices have one type.
  const bool wide = offsets.back() > std::numeric_limits<int32_t>::max();
  wide ? group.add_dataset("indptr", offsets)
       : group.add_dataset("indptr", std::vector<int32_t>(offsets.begin(), offsets.end()));
  const auto stored = static_cast<size_t>(offsets.back());
  const Hdf5Object indices =
      wide ? group.add_vector<int64_t>("indices", stored) : group.add_vector<int32_t>("indices", stored);
  const Hdf5Object data = group.add_vector<float>("data", stored);
  SparseRow row;
  for (size_t i = 0; i < matrix.rows();) {
    const auto first = static_cast<size_t>(offsets[i]);
    std::vector<int32_t> columns;
    std::vector<float> values;
    while (i < matrix.rows() && values.size() < size_t{1} << 18U) {
      matrix.read(i++, row);
      columns.append_range(row.columns);
      append(values, row.values);
    }
    indices.write(first, columns);
    data.write(first, values);
  }
}

void write_anndata(const Path& path, const Matrix& matrix, const Names& cells, const Table& obs,
                   const Names& genes, const Table& var) {
  Hdf5Object::create(path).save();
  const Hdf5Object file = encoded(Hdf5Object::edit(path), "anndata", "0.1.0");
  write_matrix(file.add_group("X"), matrix);
  write_frame(file.add_group("obs"), cells, obs);
  write_frame(file.add_group("var"), genes, var);
  file.save();
}

// The compound tables of anndata 0.6 cannot gain a column, and anndata restores the labels of both or
// neither.
void modernise_frame(const Hdf5Object& file, const std::string& name) {
  if (!file.has(name) || !file.child(name).is_compound()) return;
  const Hdf5Frame frame(file, name);
  const Names index = frame.names(frame.index());
  const Table columns = frame.read(frame.columns(), index.size());
  Names labelled = column_names(columns);
  std::erase_if(labelled,
                [&](const std::string& column) { return !file.has("uns/" + column + "_categories"); });
  file.remove(name);
  write_frame(file.add_group(name), index, columns, labelled);
}

}  // namespace

void write_h5ad(const Path& path, const Dataset& dataset) {
  const Matrix view(
      dataset.matrix.rows(), [&](size_t i, SparseRow& row) { dataset.matrix.read(i, row); },
      std::vector<float>(dataset.matrix.columns()));
  write_anndata(path, view, dataset.cells, dataset.metadata, dataset.genes, {});
}

void write_h5ad(const Path& path, const Cohort& cohort) {
  const Indices rows = invert(cohort.file_rows, cohort.cells.size());
  const Indices& genes = cohort.file_order;
  const Matrix ordered = cohort.matrix.select_rows(rows).select_columns(genes);
  // Going through a dense row sorts it, and fills in a scaled matrix's background.
  const auto read = [&](size_t i, SparseRow& row) {
    const std::vector<float> dense = ordered.dense_row(i);
    row.resize(0);
    for (size_t j = 0; j < dense.size(); ++j) {
      if (dense[j] != 0) row.add(j, dense[j]);
    }
  };
  Table obs;
  for (const auto& [name, column] : cohort.metadata) obs[name] = column.select(rows);
  Table var;
  if (!cohort.other_names.empty())
    var[looks_like_id(cohort.genes[genes[0]]) ? "gene_symbols" : "gene_ids"] =
        Column(pick(cohort.other_names, genes));
  write_anndata(path, Matrix(rows.size(), read, std::vector<float>(genes.size())), pick(cohort.cells, rows),
                obs, pick(cohort.genes, genes), var);
}

std::string as_column_name(std::string name) {
  std::ranges::replace(name, '/', '_');
  return name.empty() || name == "." ? "unnamed" : name;
}

Names add_obs_columns(const Path& path, const std::vector<ObsColumn>& columns) {
  const Hdf5Object file = Hdf5Object::edit(path);
  for (const std::string frame : {"obs", "var"}) modernise_frame(file, frame);
  const Hdf5Object obs = file.child("obs");
  Names order = Hdf5Frame(file, "obs").columns();
  Names added;
  for (const ObsColumn& column : columns) {
    const std::string& name = added.emplace_back(free_name(obs, column.name));
    if (column.labels.size() > 0) {
      write_labels(obs, name, column.labels);
    } else {
      encoded(obs.add_dataset(name, column.numbers), "array");
    }
  }
  append(order, added);
  obs.set_attribute("column-order", order);
  file.save();
  return added;
}

}  // namespace phenoproof
