#include "harness/numerics/distributions.hpp"

#include <boost/math/distributions/hypergeometric.hpp>
#include <boost/math/distributions/students_t.hpp>
#include <boost/math/special_functions/gamma.hpp>

namespace phenoproof {
namespace {

using PlainDouble = boost::math::policies::policy<boost::math::policies::promote_double<false>>;

}  // namespace

double hypergeometric_tail(size_t found, size_t marked, size_t drawn, size_t population) {
  if (found == 0 || found + population <= marked + drawn) return 1;
  const auto narrow = [](size_t count) { return static_cast<unsigned>(count); };
  return cdf(complement(boost::math::hypergeometric(narrow(marked), narrow(drawn), narrow(population)),
                        narrow(found - 1)));
}

double two_sided_t_p(double t, double freedom) {
  if (std::isnan(t)) return t;
  if (t == 0) return 1;
  return 2 * cdf(boost::math::students_t_distribution<double, PlainDouble>(freedom), -std::abs(t));
}

double poisson_cdf(double count, double mean) {
  return boost::math::gamma_q(std::floor(count) + 1, mean, PlainDouble());
}

double student_tail(double t, double degrees_of_freedom) {
  return cdf(complement(boost::math::students_t_distribution<double, PlainDouble>(degrees_of_freedom), t));
}

}  // namespace phenoproof
