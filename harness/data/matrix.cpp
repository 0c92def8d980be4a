#include "harness/data/matrix.hpp"

namespace phenoproof {

Matrix::Matrix(size_t rows, RowFunction read, std::vector<float> background)
    : rows_(rows),
      background_(std::make_shared<const std::vector<float>>(std::move(background))),
      read_(std::make_shared<const RowFunction>(std::move(read))) {}

Matrix::Matrix(SparseRows storage)
    : rows_(storage.rows()),
      background_(std::make_shared<const std::vector<float>>(storage.columns())),
      read_(std::make_shared<const RowFunction>(
          [storage = std::move(storage)](size_t row, SparseRow& entries) { storage.read(row, entries); })) {}

std::vector<float> Matrix::dense_row(size_t row) const {
  std::vector<float> dense = background();
  SparseRow entries;
  read(row, entries);
  for (size_t k = 0; k < entries.size(); ++k) dense[entries.columns[k]] = entries.values[k];
  return dense;
}

Matrix Matrix::select_rows(Indices rows) const {
  const size_t count = rows.size();
  return {
      count,
      [read = read_, rows = std::move(rows)](size_t row, SparseRow& entries) { (*read)(rows[row], entries); },
      background()};
}

Matrix Matrix::select_columns(const Indices& columns) const {
  std::vector<float> selected_background;
  for (const uint32_t column : columns)
    selected_background.push_back(column == kAbsent ? 0 : background()[column]);
  return transform(
      [destination = invert(columns, this->columns())](size_t, SparseRow& entries) {
        entries.filter([&](uint32_t& column, float) {
          column = destination[column];
          return column != kAbsent;
        });
      },
      std::move(selected_background));
}

Matrix Matrix::transform(RowFunction edit, std::vector<float> background) const {
  return {rows_,
          [read = read_, edit = std::move(edit)](size_t row, SparseRow& entries) {
            (*read)(row, entries);
            edit(row, entries);
          },
          std::move(background)};
}

}  // namespace phenoproof
