#include "methods/pencil_stable/reading.hpp"

#include <cmath>

#include "harness/core/parallel.hpp"

namespace phenoproof::stable {
namespace {

// Weighted sums over units, from which a patient can be taken out again.
class Sums {
 public:
  explicit Sums(size_t features) : x_(features), xx_(features), xy_(features) {}

  void add(const float* features, double y, double weight) {
    total_ += weight;
    y_ += weight * y;
    yy_ += weight * y * y;
    for (size_t j = 0; j < x_.size(); ++j) {
      const double weighted = weight * features[j];
      x_[j] += weighted;
      xx_[j] += weighted * features[j];
      xy_[j] += weighted * y;
    }
  }

  Lines lines() const {
    const size_t count = x_.size();
    Lines lines{Numbers(count), Numbers(count), Numbers(count), Numbers(count), Numbers(count)};
    const double spread_y = total_ > 1e-9 ? (yy_ - y_ * y_ / total_) / total_ : 0;
    for (size_t j = 0; j < count && spread_y > 1e-9; ++j) {
      const double centre = x_[j] / total_;
      const double spread = xx_[j] / total_ - centre * centre;
      lines.at_zero[j] = centre;
      if (spread <= 1e-9 * (xx_[j] / total_ + 1e-3)) continue;
      const double together = (xy_[j] - centre * y_) / total_;
      lines.slopes[j] = together / spread_y;
      lines.at_zero[j] -= lines.slopes[j] * y_ / total_;
      lines.correlations[j] = together / std::sqrt(spread * spread_y);
      lines.deviations[j] = std::sqrt(spread);
      lines.residuals[j] = std::sqrt(std::max(spread - together * lines.slopes[j], 0.0));
    }
    return lines;
  }

 private:
  double total_ = 0;
  double y_ = 0;
  double yy_ = 0;
  Numbers x_;
  Numbers xx_;
  Numbers xy_;
};

Sums sum_units(const FloatMatrix& features, const Numbers& response, const Numbers& weights) {
  Sums sums(features.columns());
  for (size_t unit = 0; unit < features.rows(); ++unit)
    sums.add(features.row(unit), response[unit], weights[unit]);
  return sums;
}

// `floor` is added to each residual deviation, so that a feature does not stand out for hardly varying.
Reading read_lines(const Lines& lines, double floor) {
  Reading reading{Numbers(lines.slopes.size())};
  double largest = 0;
  for (size_t j = 0; j < lines.slopes.size(); ++j)
    largest = std::max(largest, std::abs(lines.slopes[j]) / (lines.residuals[j] + floor));
  double gain = 0;
  for (size_t j = 0; j < lines.slopes.size(); ++j) {
    const double noise = lines.residuals[j] + floor;
    reading.slopes[j] =
        std::copysign(std::max(std::abs(lines.slopes[j]) / noise - largest / 2, 0.0), lines.slopes[j]) /
        noise;
    reading.intercept -= reading.slopes[j] * lines.at_zero[j];
    gain += reading.slopes[j] * lines.slopes[j];
  }
  for (double& slope : reading.slopes) slope /= gain > 0 ? gain : 1;
  reading.intercept /= gain > 0 ? gain : 1;
  return reading;
}

}  // namespace

double Reading::of(const float* features) const {
  return std::inner_product(slopes.begin(), slopes.end(), features, intercept);
}

Lines fit_lines(const FloatMatrix& features, const Numbers& response, const Numbers& weights) {
  return sum_units(features, response, weights).lines();
}

std::pair<double, double> correlation_and_deviation(const Numbers& scores, const Numbers& response,
                                                    const Numbers& weights) {
  Sums sums(1);
  for (size_t unit = 0; unit < scores.size(); ++unit) {
    const auto score = static_cast<float>(scores[unit]);
    if (!std::isnan(score)) sums.add(&score, response[unit], weights[unit]);
  }
  const Lines line = sums.lines();
  return {line.correlations[0], line.deviations[0]};
}

Reading fit_reading(const FloatMatrix& features, const Numbers& response, const Numbers& weights,
                    const Indices& patients) {
  const Sums all = sum_units(features, response, weights);
  const Lines lines = all.lines();
  const double floor = median(lines.deviations) / 2 + 1e-9;
  Reading reading = read_lines(lines, floor);
  reading.held_out.assign(response.size(), kMissing);
  const std::vector<Indices> of_patient = group_positions(patients, std::ranges::max(patients) + 1);
  parallel_for(of_patient.size(), [&](size_t patient) {
    Indices units = of_patient[patient];
    std::erase_if(units, [&](uint32_t unit) { return weights[unit] == 0; });
    if (units.empty()) return;
    Sums others = all;
    for (const uint32_t unit : units) others.add(features.row(unit), response[unit], -weights[unit]);
    const Reading without = read_lines(others.lines(), floor);
    for (const uint32_t unit : units) reading.held_out[unit] = without.of(features.row(unit));
  });
  const auto [correlation, deviation] = correlation_and_deviation(reading.held_out, response, weights);
  reading.correlation = correlation;
  const double scale = deviation > 0 ? 1 / deviation : 1;
  for (Numbers* values : {&reading.slopes, &reading.held_out}) {
    for (double& value : *values) value *= scale;
  }
  reading.intercept *= scale;
  return reading;
}

}  // namespace phenoproof::stable
