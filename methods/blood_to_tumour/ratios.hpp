#pragma once

#include "harness/core/text.hpp"
#include "harness/numerics/ranks.hpp"

namespace phenoproof::blood_to_tumour {

/// One type's fraction, or the sum or difference of two.
struct RatioTerm {
  uint32_t first;
  uint32_t second = kAbsent;
  bool difference = false;

  bool operator==(const RatioTerm&) const = default;
};

struct Ratio {
  RatioTerm numerator;
  RatioTerm denominator;
};

/// In the published family the last type never stands alone.
enum class RatioFamily { published, complete };

/// A denominator is one type or a sum of two. A numerator is any other of those, or an earlier type less a
/// later one.
std::vector<Ratio> ratio_family(size_t types, RatioFamily family);

/// Such as "(A - B) / (A + B)".
std::string ratio_name(const Ratio& ratio, const Names& types);

/// Each ratio in each sample, with 1e-6 added to the denominator. `fractions` has a vector for each type.
std::vector<Numbers> ratio_values(const std::vector<Ratio>& ratios, const std::vector<Numbers>& fractions);

}  // namespace phenoproof::blood_to_tumour
