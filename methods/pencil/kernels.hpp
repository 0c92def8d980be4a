#pragma once

#include <cstddef>
#include <cstdint>

// The elementwise work of a training step. Rows are `width` floats, a multiple of kLaneGroup, and aligned to
// it. Sums across a row go over kLaneGroup lanes in a fixed order, so they do not depend on the vector width.

namespace phenoproof::pencil {

/// One Adam update with weight decay, its bias corrections folded in.
struct AdamStep {
  float decay;
  float rate;
  float second_scale;

  /// `step` counts from 0.
  static AdamStep at(size_t step, double rate, double decay);
};

/// Parameters with their Adam moments.
struct AdamRows {
  float* values;
  float* first;
  float* second;
};

void adam_update(const AdamStep& step, const AdamRows& rows, const float* gradient, size_t width);

/// Consecutive genes of a design matrix. `positions` gives their rows in the network.
struct GeneRows {
  size_t count;
  size_t width;
  const uint32_t* positions;
  const float* offsets;
};

/// folded = gate * weights, and adds offset * folded to `offset_sum`. `gates` and `weights` are the whole
/// network's.
void fold_gates(const GeneRows& genes, const float* gates, const float* weights, float* folded,
                float* offset_sum);

/// Writes the gradients of the folded weights into the whole network's `gradients`, from `products` (stored
/// entries times the units' gradients) and `totals` (those gradients summed over cells).
void add_offsets(const GeneRows& genes, const float* products, const float* totals, float* gradients);

/// Updates `count` genes' weights from the gradients of their folded form. Writes each gate's gradient, which
/// is taken before the update.
void update_gated_weights(const AdamStep& step, const AdamRows& weights, const float* gradients, size_t count,
                          size_t width, const float* gates, float* gate_gradients);

/// Consecutive cells at a hidden layer.
struct HiddenRows {
  size_t count;
  size_t width;
  /// The units' inputs. `activate` turns them into slopes, and `backpropagate` into gradients.
  float* units;
  /// Filled by `activate`.
  float* activations;
  const float* output_weights;
};

struct Dropout {
  float rate = 0;
  /// The masks are a hash of this plus the position within the rows.
  uint32_t counter = 0;
};

/// The rejector's layer: outputs[cell] = output_weights . mish(units).
void activate(const HiddenRows& rows, float* outputs);

/// The regression predictor's layer: mish twice, each after dropout.
void activate_twice(const HiddenRows& rows, const Dropout& dropout, float* outputs);

/// Adds the gradient of the output weights to `weight_gradients`.
void backpropagate(const HiddenRows& rows, const float* output_gradients, float* weight_gradients);

}  // namespace phenoproof::pencil
