#include "harness/expression/scale_check.hpp"

#include <fmt/format.h>

#include <cmath>

#include "harness/expression/moments.hpp"

namespace phenoproof {
namespace {

// log2 of a million, the most that one gene can have of a cell's TPM, is just under 20.
constexpr float kLargestLog = 21;
constexpr float kSurelyNotLog = 50;

}  // namespace

std::string ValueProfile::describe() const {
  return fmt::format("{} from {:.4g} to {:.4g}", whole_numbers ? "whole numbers" : "decimals", minimum,
                     maximum);
}

ValueProfile profile_values(const Matrix& matrix) {
  const ColumnMoments moments = column_moments(matrix);
  const std::vector<size_t> decimals =
      summarise_columns<size_t>(matrix, [](size_t& count, uint32_t, float value) {
        count +=
            std::abs(value) < 0x1p23F && value != static_cast<float>(static_cast<int32_t>(value)) ? 1U : 0U;
      });
  const Indices standard = indices_where(matrix.columns(), [&](size_t j) {
    return std::abs(moments.means[j]) < 0.3 && moments.variances[j] > 0.1 && moments.variances[j] < 2;
  });
  return {.minimum = *std::min_element(moments.minima.begin(), moments.minima.end()),
          .maximum = *std::max_element(moments.maxima.begin(), moments.maxima.end()),
          .whole_numbers = *std::max_element(decimals.begin(), decimals.end()) == 0,
          .standardised = standard.size() * 4 >= matrix.columns() * 3};
}

std::optional<Scale> evident_scale(const ValueProfile& profile) {
  if (profile.minimum < 0) return profile.standardised ? std::optional(Scale::scaled) : std::nullopt;
  if (profile.whole_numbers) return Scale::counts;
  if (profile.maximum > kSurelyNotLog) return Scale::linear;
  if (profile.maximum > 1 && profile.maximum < kLargestLog) return Scale::log;
  return {};
}

bool contradicts(const ValueProfile& profile, Scale declared) {
  if (declared == Scale::features) return false;
  if (declared == Scale::scaled) return profile.minimum >= 0;
  if (is_unlogged(declared)) return profile.minimum < 0 || evident_scale(profile) == Scale::log;
  return profile.maximum > kSurelyNotLog || evident_scale(profile) == Scale::counts ||
         evident_scale(profile) == Scale::scaled;
}

}  // namespace phenoproof
