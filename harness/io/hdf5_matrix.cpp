#include "harness/io/hdf5_matrix.hpp"

#include <cmath>

#include "harness/core/error.hpp"

namespace phenoproof {
namespace {

// Matrices are read in pieces of about this many values, so that they are never held twice or dense.
constexpr size_t kPieceSize = size_t{1} << 21U;

void check_finite(const std::vector<float>& values, const Hdf5Object& object) {
  const auto bad =
      std::find_if(values.begin(), values.end(), [](float value) { return !std::isfinite(value); });
  if (bad != values.end())
    throw InputError("{}: it holds {}. A matrix cannot have missing or infinite values.", object.where(),
                     *bad);
}

std::vector<size_t> read_offsets(const Hdf5Object& group, size_t rows) {
  const std::vector<int64_t> offsets = group.child("indptr").read<int64_t>();
  const std::vector<size_t> stored = group.child("data").shape();
  if (offsets.size() != rows + 1 || offsets[0] != 0 || !std::is_sorted(offsets.begin(), offsets.end()) ||
      stored.size() != 1 || stored != group.child("indices").shape() ||
      static_cast<size_t>(offsets.back()) > stored[0]) {
    throw InputError("{}: the file is corrupt: its offsets (indptr) do not fit its shape and values.",
                     group.where());
  }
  return {offsets.begin(), offsets.end()};
}

}  // namespace

SparseRows read_dense(const Hdf5Object& object) {
  const std::vector<size_t> shape = object.shape();
  if (shape.size() != 2 || shape[1] == 0)
    throw InputError("{}: it is not a matrix of cells by genes.", object.where());
  const size_t piece_rows = (kPieceSize / shape[1] / object.chunk_rows() + 1) * object.chunk_rows();
  SparseRows matrix(shape[1]);
  SparseRow row;
  for (size_t first = 0; first < shape[0]; first += piece_rows) {
    const std::vector<float> values = object.read<float>(first, std::min(piece_rows, shape[0] - first));
    check_finite(values, object);
    for (size_t start = 0; start < values.size(); start += shape[1]) {
      row.resize(0);
      for (size_t j = 0; j < shape[1]; ++j) {
        if (values[start + j] != 0) row.add(j, values[start + j]);
      }
      matrix.append(row);
    }
  }
  return matrix;
}

SparseRows read_compressed(const Hdf5Object& group, size_t rows, size_t columns) {
  const std::vector<size_t> offsets = read_offsets(group, rows);
  SparseRows matrix(columns);
  matrix.reserve(offsets.back());
  SparseRow row;
  for (size_t first = 0, last = 0; first < rows; first = last) {
    const size_t start = offsets[first];
    while (last < rows && offsets[last] - start < kPieceSize) ++last;
    const std::vector<float> values = group.child("data").read<float>(start, offsets[last] - start);
    const std::vector<int64_t> indices = group.child("indices").read<int64_t>(start, offsets[last] - start);
    check_finite(values, group);
    for (const int64_t index : indices) {
      if (static_cast<size_t>(index) >= columns)
        throw InputError("{}: the file is corrupt: index {} is outside the matrix.", group.where(), index);
    }
    for (size_t i = first; i < last; ++i) {
      row.columns.assign(indices.data() + (offsets[i] - start), indices.data() + (offsets[i + 1] - start));
      row.values.assign(values.data() + (offsets[i] - start), values.data() + (offsets[i + 1] - start));
      matrix.append(row);
    }
  }
  return matrix;
}

}  // namespace phenoproof
