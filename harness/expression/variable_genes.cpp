#include "harness/expression/variable_genes.hpp"

#include <cmath>

#include "harness/expression/moments.hpp"
#include "harness/numerics/loess.hpp"

namespace phenoproof {

std::vector<double> standardised_variances(const Matrix& matrix, const ColumnMoments& moments) {
  const Indices varying = indices_where(matrix.columns(), [&](size_t j) { return moments.variances[j] > 0; });
  std::vector<double> log_means;
  std::vector<double> log_variances;
  for (const uint32_t gene : varying) {
    log_means.push_back(std::log10(moments.means[gene]));
    log_variances.push_back(std::log10(moments.variances[gene]));
  }
  const std::vector<double> trend = loess(log_means, log_variances, 0.3);
  std::vector<double> inverse_deviations(matrix.columns());
  for (size_t i = 0; i < varying.size(); ++i) inverse_deviations[varying[i]] = std::pow(10.0, -trend[i] / 2);

  const auto n = static_cast<double>(matrix.rows());
  const double cap = std::sqrt(n);
  const auto square = [&](size_t gene, float value) {
    const double z = std::min((value - moments.means[gene]) * inverse_deviations[gene], cap);
    return z * z;
  };
  std::vector<double> variances = summarise_columns<double>(
      matrix, [&](double& sum, uint32_t gene, float value) { sum += square(gene, value); });
  for (size_t j = 0; j < variances.size(); ++j) {
    const double unstored = n - static_cast<double>(moments.stored[j]);
    variances[j] = (variances[j] + unstored * square(j, matrix.background()[j])) / std::max(n - 1, 1.0);
  }
  return variances;
}

Indices most_variable(const std::vector<double>& variability, size_t count) {
  Indices order = order_by(variability.size(), [&](uint32_t j) { return -variability[j]; });
  std::erase_if(order, [&](uint32_t j) { return variability[j] == 0; });
  order.resize(std::min(order.size(), count));
  return order;
}

}  // namespace phenoproof
