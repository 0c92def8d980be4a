#include "harness/numerics/float_matrix.hpp"

#include "harness/core/parallel.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "harness/numerics/float_matrix.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace phenoproof::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

template <size_t Rows, size_t Width>
HWY_INLINE void multiply_patch(const FloatMatrix& left, const FloatMatrix& right, size_t row, size_t column,
                               FloatMatrix& product) {
  const hn::CappedTag<float, Width> d;
  constexpr size_t lanes = hn::MaxLanes(d);
  constexpr size_t vectors = Width / lanes;
  hn::Vec<decltype(d)> sums[Rows * vectors];  // NOLINT(modernize-avoid-c-arrays): must stay in registers
#pragma GCC unroll 32
  for (auto& sum : sums) sum = hn::Zero(d);
  const float* const factors = left.row(row);
  const float* source = right.row(0) + column;
  for (size_t k = 0; k < right.rows(); ++k, source += right.width()) {
#pragma GCC unroll 32
    for (size_t i = 0; i < Rows * vectors; ++i) {
      sums[i] = hn::MulAdd(hn::Set(d, factors[i / vectors * left.width() + k]),
                           hn::LoadU(d, source + i % vectors * lanes), sums[i]);
    }
  }
#pragma GCC unroll 32
  for (size_t i = 0; i < Rows * vectors; ++i)
    hn::StoreU(sums[i], d, product.row(row + i / vectors) + column + i % vectors * lanes);
}

template <size_t Width>
HWY_INLINE void multiply_strip(const FloatMatrix& left, const FloatMatrix& right, const Block& rows,
                               size_t column, FloatMatrix& product) {
  size_t row = rows.begin;
  for (; row + 6 <= rows.end; row += 6) multiply_patch<6, Width>(left, right, row, column, product);
  for (; row < rows.end; ++row) multiply_patch<1, Width>(left, right, row, column, product);
}

void multiply_rows(const FloatMatrix& left, const FloatMatrix& right, const Block& rows,
                   FloatMatrix& product) {
  size_t column = 0;
  // With 32 registers, a patch can be four vectors wide.
  if constexpr (hn::MaxLanes(hn::ScalableTag<float>()) == 16) {
    for (; column + 64 <= right.width(); column += 64) multiply_strip<64>(left, right, rows, column, product);
  }
  for (; column + 2 * kLaneGroup <= right.width(); column += 2 * kLaneGroup)
    multiply_strip<2 * kLaneGroup>(left, right, rows, column, product);
  if (column < right.width()) multiply_strip<kLaneGroup>(left, right, rows, column, product);
}

}  // namespace phenoproof::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace phenoproof {

HWY_EXPORT(multiply_rows);

void multiply_into(const FloatMatrix& left, const FloatMatrix& right, FloatMatrix& product) {
  HWY_DYNAMIC_DISPATCH(multiply_rows)(left, right, {0, 0, left.rows()}, product);
}

FloatMatrix multiply(const FloatMatrix& left, const FloatMatrix& right) {
  FloatMatrix product(left.rows(), right.columns());
  parallel_blocks(left.rows(), 96, [&](const Block& rows) {
    HWY_DYNAMIC_DISPATCH(multiply_rows)(left, right, rows, product);
  });
  return product;
}

FloatMatrix::FloatMatrix(size_t rows, size_t columns, const std::vector<double>& values)
    : FloatMatrix(rows, columns) {
  for (size_t i = 0; i < rows; ++i) std::copy_n(values.data() + i * columns, columns, row(i));
}

std::vector<double> FloatMatrix::values() const {
  std::vector<double> values;
  for (size_t i = 0; i < rows_; ++i) values.insert(values.end(), row(i), row(i) + columns_);
  return values;
}

FloatMatrix FloatMatrix::select_rows(const Indices& rows) const {
  FloatMatrix selected(rows.size(), columns_);
  for (size_t i = 0; i < rows.size(); ++i) std::copy_n(row(rows[i]), columns_, selected.row(i));
  return selected;
}

FloatMatrix FloatMatrix::transposed() const {
  FloatMatrix result(columns_, rows_);
  for (size_t first = 0; first < rows_; first += 16) {
    for (size_t j = 0; j < columns_; ++j) {
      for (size_t i = first; i < std::min(rows_, first + 16); ++i) result.row(j)[i] = row(i)[j];
    }
  }
  return result;
}

}  // namespace phenoproof
#endif
