#include "harness/expression/scale_check.hpp"

#include <fmt/format.h>

#include <bit>
#include <cmath>
#include <numbers>

#include "harness/core/error.hpp"
#include "harness/expression/moments.hpp"

namespace phenoproof {
namespace {

// log2 of a million, the most that one gene can have of a cell's TPM, is just under 20.
constexpr float kLargestLog = 21;
constexpr float kSurelyNotLog = 50;

// Turns a float's bits into an integer that sorts as it does, and back. The compiler vectorises only the
// minima of integers.
int32_t in_order(int32_t bits) { return bits ^ ((bits >> 31) & INT32_MAX); }

struct Range {
  int32_t least = INT32_MAX;
  int32_t most = INT32_MIN;
  int32_t decimals = 0;

  void add(const std::vector<float>& values) {
    for (const float value : values) {
      least = std::min(least, in_order(std::bit_cast<int32_t>(value)));
      most = std::max(most, in_order(std::bit_cast<int32_t>(value)));
      // Floats from 2^23 on are whole, so adding that rounds a smaller one.
      const float size = std::abs(value);
      decimals |=
          static_cast<int32_t>(size < 0x1p23F) & static_cast<int32_t>(size + 0x1p23F - 0x1p23F != size);
    }
  }
};

}  // namespace

std::string ValueProfile::describe() const {
  return fmt::format("{} from {:.4g} to {:.4g}", whole_numbers ? "whole numbers" : "decimals", minimum,
                     maximum);
}

ValueProfile profile_values(const Matrix& matrix) {
  if (matrix.rows() == 0) return {};
  constexpr size_t block_size = 512;
  std::vector<Range> blocks(block_count(matrix.rows(), block_size));
  parallel_blocks(matrix.rows(), block_size, [&](const Block& block) {
    Range range;
    SparseRow row;
    for (size_t i = block.begin; i < block.end; ++i) {
      matrix.read(i, row);
      if (row.size() < matrix.columns()) row.values.push_back(0);
      range.add(row.values);
    }
    blocks[block.index] = range;
  });
  Range all;
  for (const Range& range : blocks)
    all = {std::min(all.least, range.least), std::max(all.most, range.most), all.decimals | range.decimals};
  ValueProfile profile{std::bit_cast<float>(in_order(all.least)), std::bit_cast<float>(in_order(all.most)),
                       all.decimals == 0};
  if (profile.minimum >= 0) return profile;
  const ColumnMoments moments = column_moments(matrix);
  const Indices standard = indices_where(matrix.columns(), [&](size_t j) {
    return std::abs(moments.means[j]) < 0.3 && moments.variances[j] > 0.1 && moments.variances[j] < 2;
  });
  profile.standardised = standard.size() * 4 >= matrix.columns() * 3;
  return profile;
}

std::optional<Scale> evident_scale(const ValueProfile& profile) {
  if (profile.minimum < 0) return profile.standardised ? std::optional(Scale::scaled) : std::nullopt;
  if (profile.whole_numbers) return Scale::counts;
  if (profile.maximum > kSurelyNotLog) return Scale::linear;
  if (profile.maximum > 1 && profile.maximum < kLargestLog) return Scale::log;
  return {};
}

Scale scale_of_logs(double base, const std::string& where) {
  if (base == 0 || std::abs(base - std::numbers::e) < 1e-6) return Scale::log;
  if (base != 2 && base != 10)
    throw InputError("{}: its logs are to the base {}, and only e, 2 and 10 can be read.", where, base);
  return base == 2 ? Scale::log2 : Scale::log10;
}

bool contradicts(const ValueProfile& profile, Scale declared) {
  if (declared == Scale::features) return false;
  if (declared == Scale::scaled) return profile.minimum >= 0;
  if (is_unlogged(declared)) return profile.minimum < 0 || evident_scale(profile) == Scale::log;
  return profile.maximum > kSurelyNotLog || evident_scale(profile) == Scale::counts ||
         evident_scale(profile) == Scale::scaled;
}

}  // namespace phenoproof
