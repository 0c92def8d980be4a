#include "harness/data/matrix.hpp"

#include <utility>

#include "harness/core/parallel.hpp"
#include "harness/data/column_selector.hpp"

namespace phenoproof {

template <class Value>
MatrixOf<Value>::MatrixOf(size_t rows, RowFunction read, std::vector<Value> background)
    : rows_(rows),
      background_(std::make_shared<const std::vector<Value>>(std::move(background))),
      read_(std::make_shared<const RowFunction>(std::move(read))) {}

template <class Value>
MatrixOf<Value>::MatrixOf(std::vector<Row> rows, size_t columns)
    : MatrixOf(rows.size(), {}, std::vector<Value>(columns)) {
  read_ = std::make_shared<const RowFunction>(
      [rows = std::move(rows)](size_t row, Row& entries) { entries = rows[row]; });
}

template <>
MatrixOf<float>::MatrixOf(SparseRows storage)
    : MatrixOf(storage.rows(), {}, std::vector<float>(storage.columns())) {
  read_ = std::make_shared<const RowFunction>(
      [storage = std::move(storage)](size_t row, Row& entries) { storage.read(row, entries); });
}

template <class Value>
std::vector<Value> MatrixOf<Value>::dense_row(size_t row) const {
  std::vector<Value> dense = background();
  Row entries;
  read(row, entries);
  for (size_t k = 0; k < entries.size(); ++k) dense[entries.columns[k]] = entries.values[k];
  return dense;
}

template <class Value>
MatrixOf<Value> MatrixOf<Value>::select_rows(Indices rows) const {
  const size_t count = rows.size();
  return {count,
          [read = read_, rows = std::move(rows)](size_t row, Row& entries) { (*read)(rows[row], entries); },
          background()};
}

template <class Value>
MatrixOf<Value> MatrixOf<Value>::select_columns(const Indices& columns) const {
  ColumnSelector selector(columns, this->columns());
  if (selector.takes_all()) return *this;
  std::vector<Value> selected_background;
  for (const uint32_t column : columns)
    selected_background.push_back(column == kAbsent ? 0 : background()[column]);
  return transform([selector = std::move(selector)](size_t, Row& entries) { selector.apply(entries); },
                   std::move(selected_background));
}

template <class Value>
MatrixOf<Value> MatrixOf<Value>::transform(RowFunction edit, std::vector<Value> background) const {
  return {rows_,
          [read = read_, edit = std::move(edit)](size_t row, Row& entries) {
            (*read)(row, entries);
            edit(row, entries);
          },
          std::move(background)};
}

Matrix rows_in_order(SparseRows storage, Indices order) {
  const size_t rows = order.size();
  std::vector<float> background(storage.columns());
  auto read = [storage = std::move(storage), order = std::move(order)](size_t row, SparseRow& entries) {
    storage.read(order[row], entries);
    // A reader that goes down the rows jumps about the storage, so the processor cannot see what comes next.
    thread_local size_t last = 0;
    if (row - std::exchange(last, row) <= 4 && row + 2 < order.size())
      storage.prefetch(order[row + 1], order[row + 2]);
  };
  return {rows, std::move(read), std::move(background)};
}

Matrix stored(const Matrix& matrix) {
  std::vector<SparseRow> rows(matrix.rows());
  parallel_blocks(rows.size(), 512, [&](const Block& block) {
    SparseRow row;
    for (size_t i = block.begin; i < block.end; ++i) {
      matrix.read(i, row);
      rows[i] = row;
    }
  });
  return {matrix.rows(), [rows = std::move(rows)](size_t i, SparseRow& row) { row = rows[i]; },
          matrix.background()};
}

template class MatrixOf<float>;
template class MatrixOf<double>;

}  // namespace phenoproof
