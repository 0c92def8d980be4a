#include <hwy/targets.h>

#include <cmath>

#include "harness/core/parallel.hpp"
#include "harness/expression/normalise.hpp"
#include "harness/numerics/ranks.hpp"
#include "methods/pencil/fit.hpp"
#include "methods/pencil/kernels.hpp"
#include "methods/pencil/parameters.hpp"
#include "tests/support/support.hpp"

namespace phenoproof::pencil {
namespace {

using Arrays = std::map<std::string, Array>;

double mish(double t) { return t * std::tanh(std::log1p(std::exp(t))); }

Matrix standard_cells(size_t cells, size_t genes) {
  const Matrix counts(sparse_from(random_counts(cells, genes, 0.3)));
  return standardised(counts, learn_scaling(counts));
}

std::vector<float> targets_for(const Matrix& cells, size_t classes) {
  std::vector<float> targets;
  for (size_t i = 0; i < cells.rows(); ++i) {
    const float signal = cells.dense_row(i)[0];
    targets.push_back(classes == 0 ? signal : static_cast<float>(signal > 0 ? 0 : i % classes));
  }
  return targets;
}

// The published formulas, dense and in double precision.
struct NaivePencil {
  Arrays arrays;
  size_t classes;

  Numbers layer(const std::string& weights, const std::string& biases, const Numbers& input) const {
    Numbers output = arrays.at(biases).values;
    const double* weight = arrays.at(weights).values.data();
    for (double& unit : output) {
      for (const double value : input) unit += *weight++ * value;
    }
    return output;
  }

  std::pair<Numbers, double> forward(const std::vector<float>& cell) const {
    Numbers z(cell.begin(), cell.end());
    for (size_t j = 0; j < z.size(); ++j) z[j] *= arrays.at("g").values[j];
    Numbers hidden = layer("U", "u", z);
    for (double& unit : hidden) unit = mish(unit);
    const double r = std::tanh(layer("v", "v0", hidden)[0]);
    for (size_t j = 0; j < z.size(); ++j) z[j] *= arrays.at("s").values[j];
    if (classes > 0) return {layer("A", "a", z), r};
    hidden = layer("P", "p", z);
    for (double& unit : hidden) unit = mish(mish(unit));
    return {layer("A", "a", hidden), r};
  }

  double objective(const Dense& cells, const Targets& targets, double cost) const {
    double total = 0;
    for (size_t i = 0; i < cells.size(); ++i) {
      const auto [h, r] = forward(cells[i]);
      if (classes == 0) {
        const double miss = std::abs(h[0] - targets.values[i]);
        total += targets.weights[i] *
                 std::max((miss < 1 ? miss * miss / 2 : miss - 0.5) * (1 + r), cost * (1 - r));
        continue;
      }
      double sum = 0;
      for (const double value : h) sum += std::exp(value);
      const double error = 1 - std::exp(h[static_cast<size_t>(targets.values[i])]) / sum;
      total += targets.weights[i] * (error / (1 + std::exp(-r)) + cost / (1 + std::exp(r)));
    }
    return total;
  }
};

class PencilModes : public testing::TestWithParam<size_t> {
 protected:
  size_t classes = GetParam();
  Numbers weights = classes == 0 ? Numbers{} : Numbers{1, 2, 0.5};
};

TEST_P(PencilModes, OutputsMatchTheDenseFormulas) {
  const Matrix cells = standard_cells(40, 7);
  const Network network = initial_network(7, classes, Random(hash_of(1)));
  const Outputs outputs = evaluate(network, cells);
  const NaivePencil naive{to_arrays(network), classes};
  for (size_t i = 0; i < cells.rows(); ++i) {
    const auto [h, r] = naive.forward(cells.dense_row(i));
    // Float rounding over 200 terms.
    EXPECT_NEAR(outputs.confidences[i], r, 1e-6);
    for (size_t k = 0; k < h.size(); ++k) EXPECT_NEAR(outputs.predictions.row(i)[k], h[k], 1e-6);
  }
}

// Adam's first step moves each parameter against the sign of its gradient.
TEST_P(PencilModes, EveryParameterMovesAgainstItsNumericalGradient) {
  const Matrix cells = standard_cells(20, 5);
  const Targets targets = weigh_targets(targets_for(cells, classes), weights);
  const Network start = initial_network(5, classes, Random(hash_of(2)));
  Training training(targets, start, Phase::main,
                    {.learning_rate = 1, .lambda_l1 = 0, .lambda_l2 = 0.01, .dropout = 0, .cost = 0.3},
                    Random(hash_of(3)));
  Trainer(cells).advance(training, 1);
  for (const auto& [symbol, moved] : to_arrays(training.network)) {
    for (size_t k = 0; k < moved.values.size(); k += 1 + moved.values.size() / 12) {
      NaivePencil naive{to_arrays(start), classes};
      double& parameter = naive.arrays[symbol].values[k];
      const double before = parameter;
      const double objective = naive.objective(dense_from(cells), targets, 0.3);
      parameter += 1e-7;
      const double predictor_decay = symbol == "g" ? 0 : 0.01;
      const double decay = position_of({"U", "u", "v", "v0"}, symbol) ? 1e-3 : predictor_decay;
      const double gradient =
          (naive.objective(dense_from(cells), targets, 0.3) - objective) / 1e-7 + decay * before;
      EXPECT_LT((moved.values[k] - before) * gradient, 0) << symbol << " " << k;
    }
  }
}

TEST_P(PencilModes, TheSameBitsOnAnyThreadsAndVectorWidth) {
  const Matrix cells = standard_cells(700, 230);
  const auto fitted = [&] {
    const FitOptions options{.warm_up_steps = 5, .steps = 21, .class_weights = weights};
    return to_arrays(fit(cells, targets_for(cells, classes), options, Random(hash_of(4))).network)
        .at("U")
        .values;
  };
  set_thread_count(1);
  const Numbers reference = fitted();
  set_thread_count(3);
  // Leaves AVX2 on a machine with AVX-512. Older targets lack fused multiply-add, and round differently.
  hwy::DisableTargets(HWY_AVX3 | HWY_AVX3_DL);
  EXPECT_EQ(fitted(), reference);
  hwy::DisableTargets(0);
}

INSTANTIATE_TEST_SUITE_P(RegressionAndClasses, PencilModes, testing::Values(0, 3));

TEST(PencilKernels, EveryTargetComputesTheSameNetwork) {
  const Matrix cells = standard_cells(100, 20);
  const auto confidences = [&] {
    const FitOptions options{.cost = 0.3, .steps = 5};
    return evaluate(fit(cells, targets_for(cells, 0), options, Random(hash_of(5))).network, cells)
        .confidences;
  };
  const std::vector<float> reference = confidences();
  for (const int64_t target : hwy::SupportedAndGeneratedTargets()) {
    hwy::SetSupportedTargetsForTest(target);
    EXPECT_THAT(confidences(), Pointwise(testing::FloatNear(1e-4F), reference)) << hwy::TargetName(target);
  }
  hwy::SetSupportedTargetsForTest(0);
}

TEST(PencilKernels, DropoutMasksAreIndependentAndScaled) {
  FloatMatrix units(100, kHiddenUnits);
  FloatMatrix activations = units;
  const FloatMatrix output_weights(1, kHiddenUnits);
  std::fill_n(units.row(0), 20'000, 0.5F);
  std::vector<float> outputs(100);
  activate_twice({100, kHiddenUnits, units.row(0), activations.row(0), output_weights.row(0), 0}, {0.2F, 99},
                 outputs.data());
  const auto both = [](double t) { return mish(mish(t / 0.8) / 0.8); };
  const Indices alive = indices_where(20'000, [&](size_t i) { return activations.row(0)[i] != 0; });
  EXPECT_NEAR(static_cast<double>(alive.size()) / 20'000, 0.64, 0.014);  // four standard errors
  EXPECT_NEAR(activations.row(0)[alive[0]], both(0.5), 1e-6);
  EXPECT_NEAR(units.row(0)[alive[0]], (both(0.5 + 1e-6) - both(0.5 - 1e-6)) / 2e-6, 1e-5);
}

TEST(PencilSearch, ShortcutsFindTheSameCost) {
  const Matrix cells = standard_cells(1000, 24);
  // The second closes the gates, but slowly.
  for (const double lambda_l1 : {1e-5, 1.0}) {
    const auto cost = [&](bool shortcuts) {
      const FitOptions options{.training = {.lambda_l1 = lambda_l1},
                               .warm_up_steps = 200,
                               .steps = 200,
                               .shortcuts = shortcuts,
                               .class_weights = {1, 1}};
      return fit(cells, targets_for(cells, 2), options, Random(hash_of(6))).cost;
    };
    const double full = cost(false);
    EXPECT_GT(full, 0);
    EXPECT_EQ(cost(true), full) << lambda_l1;
  }
}

TEST(PencilShortcuts, DropUnitsAndKeepNearlyTheSameCells) {
  const Matrix cells = standard_cells(1000, 24);
  const auto fitted = [&](bool shortcuts) {
    const FitOptions options{
        .training = {.lambda_l1 = 1e-4}, .cost = 0.2, .shortcuts = shortcuts, .class_weights = {1, 1}};
    return fit(cells, targets_for(cells, 2), options, Random(hash_of(7))).network;
  };
  const Network quick = fitted(true);
  EXPECT_LT(quick.rejector.weights.width(), kHiddenUnits);
  // As it is stored, with the dropped units as zeros.
  const std::vector<float> found = evaluate(from_arrays(to_arrays(quick), 24, 2), cells).confidences;
  const std::vector<float> expected = evaluate(fitted(false), cells).confidences;
  EXPECT_THAT(indices_where(1000, [&](size_t i) { return expected[i] > 0; }).size(),
              AllOf(testing::Gt(100U), testing::Lt(900U)));
  EXPECT_LE(indices_where(1000, [&](size_t i) { return (found[i] > 0) != (expected[i] > 0); }).size(), 10U);
}

}  // namespace
}  // namespace phenoproof::pencil
