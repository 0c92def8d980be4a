#pragma once

#include "methods/pencil/first_layer.hpp"

namespace phenoproof::pencil {

struct Targets {
  /// Each cell's class or value.
  std::vector<float> values;
  /// Each cell's share of the objective; they sum to 1.
  std::vector<float> weights;
};

/// `class_weights` is empty for regression.
Targets weigh_targets(std::vector<float> values, const std::vector<double>& class_weights);

struct TrainingOptions {
  double learning_rate = 0.01;
  double lambda_l1 = 1e-5;
  double lambda_l2 = 1e-3;
  /// Of the regression predictor.
  double dropout = 0.2;
  /// The rejection cost.
  double cost = 0;
};

enum class Phase {
  /// The gates and the class predictor alone, with no cell rejected.
  warm_up,
  main
};

struct Outputs {
  /// h: cells by classes, or one column for regression.
  FloatMatrix predictions;
  /// r: a cell is rejected below 0.
  std::vector<float> confidences;
};

Outputs evaluate(const Network& network, const DesignMatrix& design);

/// Full-batch Adam on one phase, from fresh moments.
class Trainer {
 public:
  /// `design` and `targets` must outlive the trainer.
  Trainer(const DesignMatrix& design, const Targets& targets, Network start, Phase phase,
          const TrainingOptions& options, const Random& dropout);

  void step() { step(design_); }
  /// A step whose products take only some genes. The others add nothing to the units, and reuse their last
  /// gradient.
  void step(const DesignMatrix& design);

  const Network& network() const { return network_; }
  const DesignMatrix& design() const { return design_; }
  /// The share of cells with r > 0 before the last step.
  double kept_share() const { return kept_share_; }

  /// Goes on with only these of the rejector's units.
  void keep_units(const Indices& units);

 private:
  struct OutputGradients;

  void differentiate_cells(size_t begin, size_t end, OutputGradients& gradients, size_t block);
  void update_output_layer(Branch Network::*branch, const AdamStep& step, const FloatMatrix& partial_sums);
  void update_gates(const std::vector<float>& by_rejector, const std::vector<float>& by_predictor,
                    const AdamStep& predictor_step);

  const DesignMatrix& design_;
  const Targets& targets_;
  Phase phase_;
  TrainingOptions options_;
  Random dropout_;
  Network network_;
  Network first_moments_;
  Network second_moments_;
  FirstLayer rejector_;
  FirstLayer predictor_;
  size_t steps_ = 0;
  double kept_share_ = 0;
};

}  // namespace phenoproof::pencil
