#pragma once

#include "harness/numerics/ranks.hpp"

namespace phenoproof {

/// Orthonormal columns, end to end.
struct ModelBasis {
  Numbers values;
  size_t rank = 0;
};

/// By Gram and Schmidt, in the order given. A column that the earlier ones span is left out.
ModelBasis model_basis(const std::vector<Numbers>& columns);

/// One feature's counts under a log-linear model, with variance mean + dispersion * mean^2.
class NegativeBinomialModel {
 public:
  /// The basis must outlive the model. `log_means` is a first guess: the offsets plus anything that the basis
  /// spans.
  NegativeBinomialModel(const ModelBasis& basis, Numbers counts, Numbers log_means);

  /// Maximises the likelihood, starting from the last fit. A dispersion of 0 is Poisson's model. Means whose
  /// estimate is zero end below 1e-8.
  NegativeBinomialModel& fit(double dispersion);

  const Numbers& log_means() const { return log_means_; }
  const Numbers& means() const { return means_; }
  double deviance() const;
  /// With Cox and Reid's (1987) adjustment for the fitted coefficients, less terms that are the same at every
  /// positive dispersion.
  double adjusted_log_likelihood() const;

 private:
  const ModelBasis* basis_;
  Numbers counts_;
  Numbers log_means_;
  Numbers means_;
  double dispersion_ = 0;
};

}  // namespace phenoproof
