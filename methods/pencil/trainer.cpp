#include "methods/pencil/trainer.hpp"

#include <array>

#include "harness/core/parallel.hpp"
#include "harness/numerics/flush_denormals.hpp"
#include "methods/pencil/losses.hpp"

namespace phenoproof::pencil {
namespace {

constexpr size_t kCellsPerBlock = 256;
// Few enough for their activations and slopes to stay in the L1 cache.
constexpr size_t kCellsPerBatch = 16;
constexpr double kRejectorDecay = 1e-3;
constexpr double kWarmUpDecay = 1e-4;
constexpr double kWarmUpL1 = 1e-6;

// A triangle wave of period 200 from 1e-4 up to 1.
double cyclic_factor(size_t step) {
  return 1e-4 + (1 - 1e-4) * (1 - std::abs(static_cast<double>(step % 200) / 100 - 1));
}

std::vector<float> rejector_gates(const Network& network) {
  return {network.gates.row(0), network.gates.row(0) + network.genes()};
}

std::vector<float> predictor_gates(const Network& network) {
  std::vector<float> gates = rejector_gates(network);
  for (size_t j = 0; j < gates.size(); ++j) gates[j] *= network.predictor_gates.row(0)[j];
  return gates;
}

// A batch of cells at a branch's hidden layer.
class HiddenBatch {
 public:
  HiddenBatch(const Branch& branch, FirstLayer& layer, size_t first, size_t count)
      : bias_(*branch.output_bias.row(0)),
        rows_{count, layer.units().width(), layer.units().row(first), activations_.data(),
              branch.output_weights.row(0)} {}

  void activate_rejector() { activate(rows_, outputs_.data()); }
  void activate_predictor(const Dropout& dropout) { activate_twice(rows_, dropout, outputs_.data()); }
  float output(size_t cell) const { return outputs_[cell] + bias_; }
  void set_gradient(size_t cell, float gradient) { outputs_[cell] = gradient; }

  // `sums` holds the gradients of the output weights, then that of the output bias.
  void add_gradients(float* sums) {
    backpropagate(rows_, outputs_.data(), sums);
    for (size_t cell = 0; cell < rows_.count; ++cell) sums[rows_.width] += outputs_[cell];
  }

 private:
  alignas(64) std::array<float, kCellsPerBatch * kHiddenUnits> activations_;
  std::array<float, kCellsPerBatch> outputs_{};
  float bias_;
  HiddenRows rows_;
};

}  // namespace

Targets weigh_targets(std::vector<float> values, const std::vector<double>& class_weights) {
  const auto weight_of = [&](float value) {
    return class_weights.empty() ? 1 : class_weights[static_cast<size_t>(value)];
  };
  double total = 0;
  for (const float value : values) total += weight_of(value);
  std::vector<float> weights;
  for (const float value : values) weights.push_back(static_cast<float>(weight_of(value) / total));
  return {std::move(values), std::move(weights)};
}

// One row for each block of cells.
struct Trainer::OutputGradients {
  FloatMatrix rejector;
  FloatMatrix predictor;
  std::vector<size_t> kept;
  uint32_t dropout_counter;
};

Trainer::Trainer(const DesignMatrix& design, const Targets& targets, Network start, Phase phase,
                 const TrainingOptions& options, const Random& dropout)
    : design_(design),
      targets_(targets),
      phase_(phase),
      options_(options),
      dropout_(dropout),
      network_(std::move(start)),
      first_moments_(network_.genes(), network_.classes),
      second_moments_(first_moments_),
      rejector_(design_.cells(), network_.rejector),
      predictor_(design_.cells(), network_.predictor) {}

void Trainer::differentiate_cells(size_t begin, size_t end, OutputGradients& gradients, size_t block) {
  const bool rejecting = phase_ == Phase::main;
  const bool regression = network_.classes == 0;
  const auto cost = static_cast<float>(options_.cost);
  HiddenBatch rejector(network_.rejector, rejector_, begin, end - begin);
  HiddenBatch predictor(network_.predictor, predictor_, begin, end - begin);
  if (rejecting) rejector.activate_rejector();
  if (regression) {
    predictor.activate_predictor({static_cast<float>(options_.dropout),
                                  gradients.dropout_counter + static_cast<uint32_t>(begin * kHiddenUnits)});
  }
  size_t kept = 0;
  for (size_t cell = begin; cell < end; ++cell) {
    const float weight = targets_.weights[cell];
    const float r = rejecting ? quick_tanh(rejector.output(cell - begin)) : 0;
    LossSlopes slopes{1, 0};
    if (regression) {
      const float residual = predictor.output(cell - begin) - targets_.values[cell];
      slopes = regression_loss_slopes(huber(residual), r, cost);
      predictor.set_gradient(cell - begin, weight * slopes.error * huber_slope(residual));
    } else {
      const std::span probabilities(predictor_.units().row(cell), network_.classes);
      const auto truth = static_cast<size_t>(targets_.values[cell]);
      softmax(probabilities);
      if (rejecting) slopes = class_loss_slopes(1 - probabilities[truth], r, cost);
      class_error_gradient(probabilities, truth, weight * slopes.error);
    }
    rejector.set_gradient(cell - begin, weight * slopes.rejection * (1 - r * r));
    kept += r > 0 ? 1U : 0U;
  }
  gradients.kept[block] += kept;
  if (rejecting) rejector.add_gradients(gradients.rejector.row(block));
  if (regression) predictor.add_gradients(gradients.predictor.row(block));
}

void Trainer::update_output_layer(Branch Network::*branch, const AdamStep& step,
                                  const FloatMatrix& partial_sums) {
  FloatMatrix gradients(1, partial_sums.width());
  add_rows(partial_sums, gradients.row(0));
  const auto rows = [&](FloatMatrix Branch::*part) {
    return AdamRows{(network_.*branch.*part).row(0), (first_moments_.*branch.*part).row(0),
                    (second_moments_.*branch.*part).row(0)};
  };
  const size_t units = partial_sums.width() - kLaneGroup;
  adam_update(step, rows(&Branch::output_weights), gradients.row(0), units);
  adam_update(step, rows(&Branch::output_bias), gradients.row(0) + units, kLaneGroup);
}

void Trainer::update_gates(const std::vector<float>& by_rejector, const std::vector<float>& by_predictor,
                           const AdamStep& predictor_step) {
  const bool warm_up = phase_ == Phase::warm_up;
  const auto l1 = static_cast<float>(warm_up ? kWarmUpL1 : options_.lambda_l1);
  FloatMatrix gradients(2, network_.genes());
  for (size_t j = 0; j < network_.genes(); ++j) {
    const float gate = network_.gates.row(0)[j];
    const float penalty = gate == 0 ? 0 : std::copysign(l1, gate);
    gradients.row(0)[j] = by_rejector[j] + by_predictor[j] * network_.predictor_gates.row(0)[j] + penalty;
    gradients.row(1)[j] = by_predictor[j] * gate;
  }
  const auto rows = [&](FloatMatrix Network::*part) {
    return AdamRows{(network_.*part).row(0), (first_moments_.*part).row(0), (second_moments_.*part).row(0)};
  };
  adam_update(warm_up ? predictor_step : AdamStep::at(steps_, options_.learning_rate, 0),
              rows(&Network::gates), gradients.row(0), gradients.width());
  adam_update(predictor_step, rows(&Network::predictor_gates), gradients.row(1), gradients.width());
}

void Trainer::step(const DesignMatrix& design) {
  [[maybe_unused]] const FlushDenormals flush;
  const bool rejecting = phase_ == Phase::main;
  const size_t cells = design_.cells();
  std::vector<TiledMatrix::Operands> forward;
  std::vector<TiledMatrix::Operands> backward;
  if (rejecting) {
    forward.push_back(rejector_.forward(design, network_.rejector, rejector_gates(network_)));
    backward.push_back(rejector_.backward());
  }
  forward.push_back(predictor_.forward(design, network_.predictor, predictor_gates(network_)));
  backward.push_back(predictor_.backward());
  design.forward().multiply(forward);

  const size_t blocks = block_count(cells, kCellsPerBlock);
  OutputGradients gradients{FloatMatrix(blocks, rejector_.units().width() + 1),
                            FloatMatrix(blocks, predictor_.units().width() + 1), std::vector<size_t>(blocks),
                            static_cast<uint32_t>(dropout_.bits())};
  parallel_blocks(cells, kCellsPerBlock, [&](const Block& block) {
    [[maybe_unused]] const FlushDenormals flush_in_task;
    for (size_t begin = block.begin; begin < block.end; begin += kCellsPerBatch) {
      differentiate_cells(begin, std::min(block.end, begin + kCellsPerBatch), gradients, block.index);
    }
  });
  kept_share_ =
      std::accumulate(gradients.kept.begin(), gradients.kept.end(), 0.0) / static_cast<double>(cells);

  design.backward().multiply(backward);
  const AdamStep predictor_step = AdamStep::at(steps_, options_.learning_rate * cyclic_factor(steps_),
                                               rejecting ? options_.lambda_l2 : kWarmUpDecay);
  const std::vector<float> by_predictor = predictor_.update(
      design, predictor_step, network_.predictor, first_moments_.predictor, second_moments_.predictor);
  if (network_.classes == 0) update_output_layer(&Network::predictor, predictor_step, gradients.predictor);
  std::vector<float> by_rejector(network_.genes());
  if (rejecting) {
    const AdamStep rejector_step = AdamStep::at(steps_, options_.learning_rate, kRejectorDecay);
    by_rejector = rejector_.update(design, rejector_step, network_.rejector, first_moments_.rejector,
                                   second_moments_.rejector);
    update_output_layer(&Network::rejector, rejector_step, gradients.rejector);
  }
  update_gates(by_rejector, by_predictor, predictor_step);
  ++steps_;
}

void Trainer::keep_units(const Indices& units) {
  for (Network* network : {&network_, &first_moments_, &second_moments_})
    network->rejector = network->rejector.with_units(units);
  rejector_ = FirstLayer(design_.cells(), network_.rejector);
}

Outputs evaluate(const Network& network, const DesignMatrix& design) {
  [[maybe_unused]] const FlushDenormals flush;
  FirstLayer rejector(design.cells(), network.rejector);
  FirstLayer predictor(design.cells(), network.predictor);
  design.forward().multiply({rejector.forward(design, network.rejector, rejector_gates(network)),
                             predictor.forward(design, network.predictor, predictor_gates(network))});
  Outputs outputs{network.classes > 0 ? predictor.units() : FloatMatrix(design.cells(), 1),
                  std::vector<float>(design.cells())};
  parallel_blocks(design.cells(), kCellsPerBatch, [&](const Block& block) {
    [[maybe_unused]] const FlushDenormals flush_in_task;
    const size_t count = block.end - block.begin;
    HiddenBatch rejection(network.rejector, rejector, block.begin, count);
    rejection.activate_rejector();
    for (size_t i = 0; i < count; ++i) outputs.confidences[block.begin + i] = quick_tanh(rejection.output(i));
    if (network.classes > 0) return;
    HiddenBatch prediction(network.predictor, predictor, block.begin, count);
    prediction.activate_predictor({});
    for (size_t i = 0; i < count; ++i) *outputs.predictions.row(block.begin + i) = prediction.output(i);
  });
  return outputs;
}

}  // namespace phenoproof::pencil
