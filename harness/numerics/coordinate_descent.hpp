#pragma once

#include <algorithm>
#include <cmath>
#include <span>

namespace phenoproof {

struct Penalty {
  double l1 = 0;
  double l2 = 0;
};

inline double soft_threshold(double value, double threshold) {
  return std::copysign(std::max(std::abs(value) - threshold, 0.0), value);
}

/// Minimises w'Gw / 2 - c'w + l1 |w| + l2 w'w / 2 by cyclic coordinate descent from the given weights, until
/// none moves by `tolerance`. Every penalised model reduces to this. `gram` is G by rows; `gradient` starts
/// as c - Gw, and is kept so.
inline void descend(std::span<const double> gram, std::span<double> gradient, std::span<double> weights,
                    Penalty penalty, double tolerance, size_t most_sweeps = 100'000) {
  const size_t count = weights.size();
  for (size_t sweep = 0; sweep < most_sweeps; ++sweep) {
    double largest = 0;
    for (size_t j = 0; j < count; ++j) {
      const double own = gram[j * count + j];
      const double step =
          own > 0
              ? soft_threshold(gradient[j] + own * weights[j], penalty.l1) / (own + penalty.l2) - weights[j]
              : 0;
      if (step == 0) continue;
      weights[j] += step;
      for (size_t k = 0; k < count; ++k) gradient[k] -= step * gram[j * count + k];
      largest = std::max(largest, std::abs(step));
    }
    if (largest < tolerance) return;
  }
}

}  // namespace phenoproof
