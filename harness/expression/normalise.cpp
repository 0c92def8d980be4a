#include "harness/expression/normalise.hpp"

#include <cmath>
#include <numbers>

#include "harness/expression/moments.hpp"

namespace phenoproof {

Matrix log_normalised(const Matrix& matrix, Scale scale, const Indices& columns) {
  if (is_unlogged(scale)) {
    const auto per_ten_thousand = [](size_t, SparseRow& row) {
      const double factor = 1e4 / std::accumulate(row.values.begin(), row.values.end(), 0.0);
      for (float& value : row.values) value = static_cast<float>(value * factor);
    };
    return matrix.transform(per_ten_thousand).select_columns(columns).transform([](size_t, SparseRow& row) {
      for (float& value : row.values) value = static_cast<float>(std::log(1.0 + value));
    });
  }
  if (scale != Scale::log2 && scale != Scale::log10) return matrix.select_columns(columns);
  const double factor = scale == Scale::log2 ? std::numbers::ln2 : std::numbers::ln10;
  return matrix.select_columns(columns).transform([factor](size_t, SparseRow& row) {
    for (float& value : row.values) value = static_cast<float>(value * factor);
  });
}

Scaling learn_scaling(const Matrix& matrix) {
  ColumnMoments moments = column_moments(matrix);
  for (double& variance : moments.variances) variance = std::sqrt(variance);
  return {std::move(moments.means), std::move(moments.variances)};
}

Matrix standardised(const Matrix& matrix, const Scaling& scaling) {
  const auto standardise = [scaling](size_t column, float value) {
    const double deviation = scaling.deviations[column];
    return deviation == 0 ? 0.0F
                          : static_cast<float>(std::min((value - scaling.means[column]) / deviation, 10.0));
  };
  std::vector<float> background = matrix.background();
  for (size_t j = 0; j < background.size(); ++j) background[j] = standardise(j, background[j]);
  return matrix.transform(
      [standardise](size_t, SparseRow& row) {
        for (size_t k = 0; k < row.size(); ++k) row.values[k] = standardise(row.columns[k], row.values[k]);
      },
      std::move(background));
}

Matrix with_minima_as_background(const Matrix& matrix) {
  const ColumnMoments moments = column_moments(matrix);
  std::vector<float> background = matrix.background();
  for (size_t j = 0; j < background.size(); ++j) {
    if (moments.stored[j] == matrix.rows()) background[j] = moments.minima[j];
  }
  return matrix.transform(
      [background](size_t, SparseRow& row) {
        row.filter([&](uint32_t column, float value) { return value != background[column]; });
      },
      background);
}

}  // namespace phenoproof
