#pragma once

#include <span>

#include "methods/pencil/step.hpp"

// The elementwise work of a training step. Rows are `width` floats, a multiple of kLaneGroup, and aligned to
// it. Sums across a row go over kLaneGroup lanes in a fixed order, so they do not depend on the vector width.

namespace phenoproof::pencil {

/// Few enough for their activations and slopes to stay in the L1 cache.
inline constexpr size_t kCellsPerBatch = 16;

void adam_update(const AdamStep& step, const AdamRows& rows, const float* gradient, size_t width);

/// From the gradients of the gates as each branch folded them.
void update_gates(const Step& step, const AdamRows& gates, const AdamRows& predictor_gates,
                  std::span<const float> by_rejector, std::span<const float> by_predictor);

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
  float output_bias;
};

/// The rejector's layer: outputs[cell] = output_weights . mish(units) + output_bias.
void activate(const HiddenRows& rows, float* outputs);

/// The regression predictor's layer: mish twice, each after dropout.
void activate_twice(const HiddenRows& rows, const Dropout& dropout, float* outputs);

/// At most kCellsPerBatch cells at the loss.
struct LossRows {
  size_t count;
  const float* targets;
  const float* weights;
  /// The outputs of the predictor, by class, and of the rejector: kCellsPerBatch of each.
  float* predictions;
  float* rejections;
};

/// Replaces the outputs by the objective's gradients, and counts the cells that are kept.
size_t differentiate_losses(const Loss& loss, const LossRows& rows);

/// Adds the gradient of the output weights to `weight_gradients`.
void backpropagate(const HiddenRows& rows, const float* output_gradients, float* weight_gradients);

}  // namespace phenoproof::pencil
