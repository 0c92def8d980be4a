#pragma once

#include <optional>

#include "methods/pencil/network.hpp"
#include "methods/pencil/step.hpp"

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

enum class Phase : uint8_t {
  /// The gates and the class predictor alone, with no cell rejected.
  warm_up,
  main
};

/// Where one phase of full-batch Adam stands. It starts from fresh moments.
struct Training {
  /// `of_cells` must outlive it.
  Training(const Targets& of_cells, Network start, Phase in_phase, const TrainingOptions& with_options,
           const Random& for_dropout);

  Loss loss() const;
  /// Takes the next steps off the schedule. The first finds the gradients of all genes.
  std::vector<Step> next_steps(size_t count);

  const Targets& targets;
  Phase phase;
  TrainingOptions options;
  Random dropout;
  Network network;
  Network first_moments;
  Network second_moments;
  size_t steps_done = 0;
  /// If some genes are closed, the others, in ascending order. Only they feed the units.
  std::optional<Indices> open_genes;
};

/// What happened in some consecutive steps.
struct Period {
  /// The least share of cells with r > 0 before a step.
  double least_kept = 1;
  /// The largest magnitude of each rejector unit's output weight after a step.
  std::vector<float> output_weights = {};
};

}  // namespace phenoproof::pencil
