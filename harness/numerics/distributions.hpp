#pragma once

#include <cstddef>

namespace phenoproof {

/// The chance of at least `found` marked items among `drawn` of `population`, of which `marked` are marked.
double hypergeometric_tail(size_t found, size_t marked, size_t drawn, size_t population);

/// The chance that a Student variable lies further from zero than `t`, which may be infinite or NaN.
double two_sided_t_p(double t, double freedom);

/// The chance that a Poisson count is at most `count`.
double poisson_cdf(double count, double mean);

/// The chance that a Student variable exceeds `t`.
double student_tail(double t, double degrees_of_freedom);

}  // namespace phenoproof
