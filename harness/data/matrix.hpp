#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "harness/data/sparse_rows.hpp"

namespace phenoproof {

/// Cells by genes: a view, with lazy transforms, of shared sparse storage. Copies are cheap.
///
/// An entry that is not stored has its column's background value. That is zero until the data is centred, so
/// centring keeps it sparse.
class Matrix {
 public:
  using RowFunction = std::function<void(size_t row, SparseRow& entries)>;

  Matrix() : Matrix(SparseRows()) {}
  explicit Matrix(SparseRows storage);

  size_t rows() const { return rows_; }
  size_t columns() const { return background_->size(); }
  const std::vector<float>& background() const { return *background_; }

  void read(size_t row, SparseRow& entries) const { (*read_)(row, entries); }
  std::vector<float> dense_row(size_t row) const;

  Matrix select_rows(Indices rows) const;
  /// Each column at most once; kAbsent gives a column of zeros.
  Matrix select_columns(const Indices& columns) const;
  /// Applies `edit` to each row as it is read.
  Matrix transform(RowFunction edit, std::vector<float> background) const;
  Matrix transform(RowFunction edit) const { return transform(std::move(edit), background()); }

 private:
  Matrix(size_t rows, RowFunction read, std::vector<float> background);

  size_t rows_;
  std::shared_ptr<const std::vector<float>> background_;
  std::shared_ptr<const RowFunction> read_;
};

}  // namespace phenoproof
