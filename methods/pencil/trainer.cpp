#include "methods/pencil/trainer.hpp"

#include <array>
#include <atomic>
#include <cmath>

#include "harness/core/parallel.hpp"
#include "harness/numerics/flush_denormals.hpp"
#include "methods/pencil/first_layer.hpp"

namespace phenoproof::pencil {
namespace {

constexpr size_t kCellsPerBlock = 128;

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
      : rows_{count,
              layer.units().width(),
              layer.units().row(first),
              activations_.data(),
              branch.output_weights.row(0),
              *branch.output_bias.row(0)} {}

  void activate_rejector() { activate(rows_, outputs_.data()); }
  void activate_predictor(const Dropout& dropout) { activate_twice(rows_, dropout, outputs_.data()); }
  /// The caller replaces them by their gradients.
  float* outputs() { return outputs_.data(); }

  // `sums` holds the gradients of the output weights, then that of the output bias.
  void add_gradients(float* sums) {
    backpropagate(rows_, outputs_.data(), sums);
    for (size_t cell = 0; cell < rows_.count; ++cell) sums[rows_.width] += outputs_[cell];
  }

 private:
  alignas(64) std::array<float, kCellsPerBatch * kHiddenUnits> activations_;
  std::array<float, kCellsPerBatch> outputs_{};
  HiddenRows rows_;
};

// The work space of steps between which the network keeps its shape.
class Stepper {
 public:
  explicit Stepper(Training& training)
      : training_(training),
        network_(training.network),
        loss_(training.loss()),
        cells_(training.targets.values.size()),
        // The warm-up never touches the rejector's.
        rejector_(loss_.rejecting ? cells_ : 0, network_.rejector),
        predictor_(cells_, network_.predictor) {}

  // Gives the share of the cells that were kept before it.
  double take(const Step& step, const DesignMatrix& open_genes, const DesignMatrix& all_genes) {
    std::vector forward{predictor_.forward(open_genes, network_.predictor, predictor_gates(network_))};
    std::vector backward{predictor_.backward()};
    if (loss_.rejecting) {
      forward.insert(forward.begin(),
                     rejector_.forward(open_genes, network_.rejector, rejector_gates(network_)));
      backward.insert(backward.begin(), rejector_.backward());
    }

    const size_t blocks = block_count(cells_, kCellsPerBlock);
    rejector_sums_ = FloatMatrix(blocks, rejector_.units().width() + 1);
    predictor_sums_ = FloatMatrix(blocks, predictor_.units().width() + 1);
    std::atomic<size_t> kept = 0;
    static_assert(TiledMatrix::kBlockRows % kCellsPerBlock == 0);
    open_genes.forward().multiply(forward, [&](const Block& rows) {
      parallel_blocks(rows.size(), kCellsPerBlock, [&](const Block& part) {
        kept += differentiate(
            step, {rows.begin / kCellsPerBlock + part.index, rows.begin + part.begin, rows.begin + part.end});
      });
    });

    const DesignMatrix& design = step.all_genes ? all_genes : open_genes;
    design.backward().multiply(backward);
    const std::vector<float> by_predictor =
        update(design, step.predictor, &Network::predictor, predictor_, loss_.classes == 0, predictor_sums_);
    const std::vector<float> by_rejector =
        loss_.rejecting ? update(design, step.rejector, &Network::rejector, rejector_, true, rejector_sums_)
                        : std::vector<float>(by_predictor.size());
    update_gates(step, with_moments(&Network::gates), with_moments(&Network::predictor_gates), by_rejector,
                 by_predictor);
    return static_cast<double>(kept) / static_cast<double>(cells_);
  }

 private:
  // Replaces the units' inputs by the objective's gradients, and counts the kept cells.
  size_t differentiate(const Step& step, const Block& block) {
    [[maybe_unused]] const FlushDenormals flush;
    size_t kept = 0;
    std::vector<float> by_class(loss_.classes * kCellsPerBatch);
    for (size_t first = block.begin; first < block.end; first += kCellsPerBatch) {
      const size_t count = std::min(kCellsPerBatch, block.end - first);
      HiddenBatch rejector(network_.rejector, rejector_, loss_.rejecting ? first : 0, count);
      HiddenBatch predictor(network_.predictor, predictor_, first, count);
      if (loss_.rejecting) rejector.activate_rejector();
      if (loss_.classes == 0) {
        predictor.activate_predictor(
            {step.dropout.rate, step.dropout.counter + static_cast<uint32_t>(first * kHiddenUnits)});
      }
      for (size_t k = 0; k < loss_.classes; ++k) {
        for (size_t i = 0; i < count; ++i)
          by_class[k * kCellsPerBatch + i] = predictor_.units().row(first + i)[k];
      }
      kept += differentiate_losses(
          loss_, {count, &training_.targets.values[first], &training_.targets.weights[first],
                  loss_.classes > 0 ? by_class.data() : predictor.outputs(), rejector.outputs()});
      for (size_t k = 0; k < loss_.classes; ++k) {
        for (size_t i = 0; i < count; ++i)
          predictor_.units().row(first + i)[k] = by_class[k * kCellsPerBatch + i];
      }
      if (loss_.rejecting) rejector.add_gradients(rejector_sums_.row(block.index));
      if (loss_.classes == 0) predictor.add_gradients(predictor_sums_.row(block.index));
    }
    return kept;
  }

  AdamRows with_moments(FloatMatrix Network::* part) {
    return {(network_.*part).row(0), (training_.first_moments.*part).row(0),
            (training_.second_moments.*part).row(0)};
  }

  // Gives the gradients of the branch's gates.
  std::vector<float> update(const DesignMatrix& design, const AdamStep& step, Branch Network::* branch,
                            FirstLayer& layer, bool has_output_layer, const FloatMatrix& partial_sums) {
    const auto rows = [&](FloatMatrix Branch::* part) {
      return AdamRows{(network_.*branch.*part).row(0), (training_.first_moments.*branch.*part).row(0),
                      (training_.second_moments.*branch.*part).row(0)};
    };
    if (has_output_layer) {
      FloatMatrix gradients(1, partial_sums.width());
      add_rows(partial_sums, gradients.row(0));
      const size_t units = layer.units().width();
      adam_update(step, rows(&Branch::output_weights), gradients.row(0), units);
      adam_update(step, rows(&Branch::output_bias), gradients.row(0) + units, kLaneGroup);
    }
    return layer.update(design, step, rows(&Branch::weights), rows(&Branch::biases));
  }

  Training& training_;
  Network& network_;
  Loss loss_;
  size_t cells_;
  FirstLayer rejector_;
  FirstLayer predictor_;
  // The output layers' gradients, by block of cells.
  FloatMatrix rejector_sums_;
  FloatMatrix predictor_sums_;
};

}  // namespace

Trainer::Trainer(const Matrix& standardised)
    : by_gene_(stored_entries(standardised).transposed()),
      all_genes_(by_gene_, standardised.background(), all_indices(standardised.columns())) {}

Period Trainer::advance(Training& training, size_t steps) {
  [[maybe_unused]] const FlushDenormals flush;
  if (training.open_genes && (!open_genes_ || open_genes_->positions() != *training.open_genes))
    open_genes_.emplace(by_gene_, all_genes_.offsets(), *training.open_genes);
  const DesignMatrix& open_genes = training.open_genes ? *open_genes_ : all_genes_;
  Stepper stepper(training);
  const FloatMatrix& weights = training.network.rejector.output_weights;
  Period period{.output_weights = std::vector<float>(weights.width())};
  for (const Step& step : training.next_steps(steps)) {
    period.least_kept = std::min(period.least_kept, stepper.take(step, open_genes, all_genes_));
    for (size_t j = 0; j < weights.width(); ++j)
      period.output_weights[j] = std::max(period.output_weights[j], std::abs(weights.row(0)[j]));
  }
  return period;
}

Outputs evaluate(const Network& network, const Matrix& standardised) {
  [[maybe_unused]] const FlushDenormals flush;
  const DesignMatrix design(standardised);
  FirstLayer rejector(design.cells(), network.rejector);
  FirstLayer predictor(design.cells(), network.predictor);
  design.forward().multiply({rejector.forward(design, network.rejector, rejector_gates(network)),
                             predictor.forward(design, network.predictor, predictor_gates(network))});
  Outputs outputs{network.classes > 0 ? predictor.units() : FloatMatrix(design.cells(), 1),
                  std::vector<float>(design.cells())};
  parallel_blocks(design.cells(), kCellsPerBatch, [&](const Block& block) {
    [[maybe_unused]] const FlushDenormals flush_in_task;
    HiddenBatch rejection(network.rejector, rejector, block.begin, block.size());
    rejection.activate_rejector();
    for (size_t i = 0; i < block.size(); ++i)
      outputs.confidences[block.begin + i] = std::tanh(rejection.outputs()[i]);
    if (network.classes > 0) return;
    HiddenBatch prediction(network.predictor, predictor, block.begin, block.size());
    prediction.activate_predictor({});
    for (size_t i = 0; i < block.size(); ++i)
      *outputs.predictions.row(block.begin + i) = prediction.outputs()[i];
  });
  return outputs;
}

}  // namespace phenoproof::pencil
