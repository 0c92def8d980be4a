#pragma once

#include <cmath>

#include "harness/numerics/ranks.hpp"

namespace phenoproof::blood_to_tumour {

inline Indices known_in_both(const Numbers& first, const Numbers& second) {
  return indices_where(first.size(),
                       [&](size_t i) { return !std::isnan(first[i]) && !std::isnan(second[i]); });
}

inline Numbers without_missing(Numbers values) {
  std::erase_if(values, [](double value) { return std::isnan(value); });
  return values;
}

}  // namespace phenoproof::blood_to_tumour
