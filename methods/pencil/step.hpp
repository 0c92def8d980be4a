#pragma once

#include <cstddef>
#include <cstdint>

namespace phenoproof::pencil {

/// One Adam update with weight decay, its bias corrections folded in.
struct AdamStep {
  float decay;
  float rate;
  float second_scale;
};

/// Parameters with their Adam moments.
struct AdamRows {
  float* values;
  float* first;
  float* second;
};

struct Dropout {
  float rate = 0;
  /// The masks are a hash of this plus the position within the rows.
  uint32_t counter = 0;
};

struct Loss {
  /// Zero for regression.
  size_t classes;
  /// Otherwise the rejector takes no part.
  bool rejecting;
  float cost;
};

/// The constants of one training step.
struct Step {
  AdamStep rejector;
  AdamStep predictor;
  AdamStep gates;
  float gate_penalty;
  Dropout dropout;
  /// Whether the backward product takes the closed genes too. Otherwise they reuse their last gradient.
  bool all_genes;
};

}  // namespace phenoproof::pencil
