#include "harness/expression/normalise.hpp"

#include <array>
#include <bit>
#include <cmath>
#include <numbers>

#include "harness/data/column_selector.hpp"
#include "harness/expression/moments.hpp"

namespace phenoproof {

namespace {

// In several parts, so that no addition waits for the last.
double total_of(const std::vector<float>& values) {
  std::array<double, 8> parts{};
  size_t k = 0;
  for (; k + parts.size() <= values.size(); k += parts.size()) {
    for (size_t j = 0; j < parts.size(); ++j) parts[j] += values[k + j];
  }
  return std::accumulate(values.begin() + static_cast<long>(k), values.end(),
                         std::accumulate(parts.begin(), parts.end(), 0.0));
}

double log_base(Scale scale) {
  return scale == Scale::log2 ? std::numbers::ln2 : scale == Scale::log10 ? std::numbers::ln10 : 1;
}

}  // namespace

Matrix log_normalised(const Matrix& matrix, Scale scale, const Indices& columns) {
  if (is_unlogged(scale)) {
    const auto normalise = [selector = ColumnSelector(columns, matrix.columns())](size_t, SparseRow& row) {
      const double factor = 1e4 / total_of(row.values);
      selector.apply(row);
      for (float& value : row.values) value = static_cast<float>(value * factor);
      // Most of a cell's counts are the same few.
      std::array<std::pair<float, float>, 16> known{};
      for (float& value : row.values) {
        auto& [given, logged] = known[std::bit_cast<uint32_t>(value) >> 21U & 15U];
        if (given != value) logged = static_cast<float>(std::log(1.0 + (given = value)));
        value = logged;
      }
    };
    return matrix.transform(normalise, std::vector<float>(columns.size()));
  }
  if (scale != Scale::log2 && scale != Scale::log10) return matrix.select_columns(columns);
  return matrix.select_columns(columns).transform([factor = log_base(scale)](size_t, SparseRow& row) {
    for (float& value : row.values) value = static_cast<float>(value * factor);
  });
}

Profiles widened(const Matrix& matrix) {
  const auto read = [matrix](size_t row, Profile& entries) {
    thread_local SparseRow narrow;
    matrix.read(row, narrow);
    entries.columns.swap(narrow.columns);
    entries.values.assign_range(narrow.values);
  };
  return {matrix.rows(), read, {matrix.background().begin(), matrix.background().end()}};
}

Profiles linear_values(const Matrix& matrix, Scale scale) {
  if (!is_unlogged(scale)) {
    return widened(matrix).transform([base = log_base(scale)](size_t, Profile& row) {
      for (double& value : row.values) value = std::expm1(value * base);
    });
  }
  return widened(matrix).transform([](size_t, Profile& row) {
    const double total = std::reduce(row.values.begin(), row.values.end());
    // Dividing first keeps equal shares of different totals tied.
    for (double& value : row.values) value = value / total * 1e4;
  });
}

Profiles logged(const Profiles& profiles) {
  return profiles.transform([](size_t, Profile& row) {
    for (double& value : row.values) value = std::log1p(value);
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
