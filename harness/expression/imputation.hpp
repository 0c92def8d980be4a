#pragma once

#include "harness/core/random.hpp"
#include "harness/data/matrix.hpp"
#include "harness/numerics/ranks.hpp"

namespace phenoproof {

/// SAVER's posterior mean (Huang and others) of some distinct columns, by gene and then cell, in counts per
/// average library. The prior mean is a rate model on the other genes that average a tenth of a count, and
/// its variance is fitted to held-out predictions. Both are learned from at most 5,000 cells.
std::vector<Numbers> saver_means(const Matrix& counts, const Indices& columns, const Random& random);

/// Those means as quantile scores within each patient, who are numbered from 0. The scores rank a gene among
/// all the others, which take the posterior mean under a prior without predictors.
std::vector<Numbers> imputed_view(const Matrix& counts, const Indices& patients, const Indices& columns,
                                  const Random& random);

}  // namespace phenoproof
