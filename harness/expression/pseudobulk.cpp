#include "harness/expression/pseudobulk.hpp"

#include <cmath>

#include "harness/core/parallel.hpp"
#include "harness/expression/normalise.hpp"

namespace phenoproof {

Cells pseudobulk(const Cells& cells) {
  const bool genes = cells.scale != Scale::features && cells.scale != Scale::scaled;
  const bool logged = genes && !is_unlogged(cells.scale);
  const Indices columns = all_indices(cells.genes.size());
  const Matrix matrix = logged ? log_normalised(cells.matrix, cells.scale, columns) : cells.matrix;
  const std::vector<float>& background = matrix.background();
  const std::vector<Indices> samples = cells.by_sample();
  std::vector<SparseRow> means(samples.size());
  parallel_for(samples.size(), [&](size_t sample) {
    std::vector<double> sums(columns.size());
    SparseRow row;
    for (const uint32_t cell : samples[sample]) {
      matrix.read(cell, row);
      for (size_t k = 0; k < row.size(); ++k) {
        const double value = row.values[k];
        sums[row.columns[k]] += logged ? std::expm1(value) : value - background[row.columns[k]];
      }
    }
    for (size_t j = 0; j < sums.size(); ++j) {
      const double mean = background[j] + sums[j] / static_cast<double>(samples[sample].size());
      if (mean != 0) means[sample].add(j, static_cast<float>(logged ? std::log1p(mean) : mean));
    }
  });

  const auto stored = [&] {
    SparseRows storage(columns.size());
    for (const SparseRow& row : means) storage.append(row);
    return Matrix(std::move(storage));
  };
  if (is_unlogged(cells.scale)) {
    // Stored, not lazy: every fold and permutation reads it again.
    const Matrix normalised = log_normalised(stored(), cells.scale, columns);
    for (size_t sample = 0; sample < means.size(); ++sample) normalised.read(sample, means[sample]);
  }
  Indices rows;
  for (const Indices& sample : samples) rows.push_back(cells.rows[sample[0]]);
  return {cells.cohort, rows, stored(), genes ? Scale::log : Scale::features, cells.genes};
}

}  // namespace phenoproof
