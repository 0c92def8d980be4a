#pragma once

#include <optional>

#include "harness/core/progress.hpp"
#include "methods/pencil/trainer.hpp"

namespace phenoproof::pencil {

struct FitOptions {
  /// Its `cost` is not used.
  TrainingOptions training;
  /// Searched for when not given.
  std::optional<double> cost;
  size_t warm_up_steps = 500;
  size_t steps = 500;
  double shuffle_rate = 1.0 / 3;
  /// Training sheds what has died, and the search's trials stop once settled.
  bool shortcuts = true;
  /// By class; empty for regression.
  std::vector<double> class_weights;
};

struct FitResult {
  Network network;
  double cost;
};

/// The search for the rejection cost, then the fit. `targets` holds each cell's class or value.
FitResult fit(const Matrix& standardised, const std::vector<float>& targets, const FitOptions& options,
              const Random& random, const ReportShare& report = {});

}  // namespace phenoproof::pencil
