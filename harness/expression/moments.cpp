#include "harness/expression/moments.hpp"

namespace phenoproof {
namespace {

// Sums of differences from the background, which are zero for entries that are not stored.
struct Sums {
  double sum = 0;
  double squares = 0;
  size_t count = 0;
  float minimum = std::numeric_limits<float>::infinity();
  float maximum = -std::numeric_limits<float>::infinity();

  void operator+=(const Sums& other) {
    sum += other.sum;
    squares += other.squares;
    count += other.count;
    minimum = std::min(minimum, other.minimum);
    maximum = std::max(maximum, other.maximum);
  }
};

}  // namespace

ColumnMoments column_moments(const Matrix& matrix) {
  const std::vector<float>& background = matrix.background();
  std::vector<Sums> columns = summarise_columns<Sums>(matrix, [&](Sums& sums, uint32_t column, float value) {
    const double difference = static_cast<double>(value) - background[column];
    sums += {difference, difference * difference, 1, value, value};
  });
  const auto n = static_cast<double>(matrix.rows());
  ColumnMoments moments;
  for (size_t j = 0; j < columns.size(); ++j) {
    Sums& sums = columns[j];
    if (sums.count < matrix.rows()) sums += {0, 0, 0, background[j], background[j]};
    const double variance = std::max(0.0, (sums.squares - sums.sum * sums.sum / n) / (n - 1));
    moments.means.push_back(background[j] + sums.sum / n);
    moments.variances.push_back(sums.minimum < sums.maximum ? variance : 0);
    moments.minima.push_back(sums.minimum);
    moments.maxima.push_back(sums.maximum);
    moments.stored.push_back(sums.count);
  }
  return moments;
}

}  // namespace phenoproof
