#pragma once

#include <algorithm>
#include <cmath>
#include <span>

// One cell's loss and its derivatives, for the predictor's output h and the rejector's output r.

namespace phenoproof::pencil {

/// Through exp, which is several times faster than the library's tanh and as good here.
inline float quick_tanh(float t) { return 1 - 2 / (1 + std::exp(2 * t)); }

inline void softmax(std::span<float> outputs) {
  const float largest = *std::max_element(outputs.begin(), outputs.end());
  float total = 0;
  for (float& output : outputs) total += output = std::exp(output - largest);
  for (float& output : outputs) output /= total;
}

/// The derivatives of the loss by the predictor's error and by r.
struct LossSlopes {
  float error;
  float rejection;
};

/// error * sigmoid(r) + cost * sigmoid(-r).
inline LossSlopes class_loss_slopes(float error, float r, float cost) {
  const float accept = 1 / (1 + std::exp(-r));
  return {accept, (error - cost) * accept * (1 - accept)};
}

/// max(error * (1 + r), cost * (1 - r)), both of which are at least 0.
inline LossSlopes regression_loss_slopes(float error, float r, float cost) {
  return error * (1 + r) > cost * (1 - r) ? LossSlopes{1 + r, error} : LossSlopes{0, -cost};
}

/// Turns class probabilities into `scale` times the gradient of the error, 1 - p[truth], by h.
inline void class_error_gradient(std::span<float> probabilities, size_t truth, float scale) {
  const float factor = scale * probabilities[truth];
  probabilities[truth] -= 1;
  for (float& probability : probabilities) probability *= factor;
}

inline float huber(float residual) {
  return std::abs(residual) < 1 ? residual * residual / 2 : std::abs(residual) - 0.5F;
}

inline float huber_slope(float residual) { return std::clamp(residual, -1.0F, 1.0F); }

}  // namespace phenoproof::pencil
