#pragma once

#include <functional>
#include <memory>

#include "harness/data/sparse_rows.hpp"

namespace phenoproof {

/// Cells by genes: a view, with lazy transforms, of shared sparse storage. Copies are cheap.
///
/// An entry that is not stored has its column's background value. That is zero until the data is centred, so
/// centring keeps it sparse.
template <class Value>
class MatrixOf {
 public:
  using Row = SparseRowOf<Value>;
  using RowFunction = std::function<void(size_t row, Row& entries)>;

  MatrixOf() : MatrixOf(0, {}, {}) {}
  MatrixOf(size_t rows, RowFunction read, std::vector<Value> background);
  MatrixOf(std::vector<Row> rows, size_t columns);
  /// For float only.
  explicit MatrixOf(SparseRows storage);

  size_t rows() const { return rows_; }
  size_t columns() const { return background_->size(); }
  const std::vector<Value>& background() const { return *background_; }

  void read(size_t row, Row& entries) const { (*read_)(row, entries); }
  std::vector<Value> dense_row(size_t row) const;

  MatrixOf select_rows(Indices rows) const;
  /// Each column at most once; kAbsent gives a column of zeros.
  MatrixOf select_columns(const Indices& columns) const;
  /// Applies `edit` to each row as it is read.
  MatrixOf transform(RowFunction edit, std::vector<Value> background) const;
  MatrixOf transform(RowFunction edit) const { return transform(std::move(edit), background()); }

 private:
  size_t rows_;
  std::shared_ptr<const std::vector<Value>> background_;
  std::shared_ptr<const RowFunction> read_;
};

template <>
MatrixOf<float>::MatrixOf(SparseRows storage);

using Matrix = MatrixOf<float>;

/// As Matrix(storage).select_rows(order), but quicker to read from top to bottom.
Matrix rows_in_order(SparseRows storage, Indices order);

/// With its transforms worked out once, for a matrix that is read many times.
Matrix stored(const Matrix& matrix);

/// Cells or samples in double precision, for the scores whose ranks a float's rounding would move.
using Profiles = MatrixOf<double>;
using Profile = Profiles::Row;

}  // namespace phenoproof
