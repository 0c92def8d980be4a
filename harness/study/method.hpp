#pragma once

#include <map>

#include "harness/core/progress.hpp"
#include "harness/core/random.hpp"
#include "harness/data/outcome.hpp"
#include "harness/expression/preprocessing.hpp"
#include "harness/study/options.hpp"

namespace phenoproof {

/// What a method asks the harness to prepare.
struct InputNeeds {
  /// None for a method that does not look at expression.
  std::optional<PreprocessingOptions> expression;
  /// The only metadata columns it will see.
  Names columns = {};
  /// One row a sample in place of its cells. It cannot go with columns.
  bool pseudobulk = false;
};

/// The cells that a method is given. They have no names, which could give the outcome away.
struct MethodInput {
  /// Prepared as the method asked, with the training genes in the training order.
  Matrix matrix;
  Names genes;
  /// Each cell's sample and patient, numbered from 0.
  Indices samples;
  Indices patients;
  size_t sample_count = 0;
  Table columns;
  /// The cells are not of the training cohort, so their columns may use other words.
  bool other_cohort = false;
};

struct GeneWeight {
  std::string gene;
  double weight;
};

struct Array {
  /// Empty for a vector.
  std::vector<size_t> shape;
  std::vector<double> values;
};

/// A fitted model as plain data, so that the harness can store it and write it out.
struct Model {
  std::map<std::string, Array> arrays;
  std::map<std::string, Names> names;
  /// Reported as metrics of the training split.
  std::map<std::string, double> figures;
  /// The genes that the fit chose, strongest first.
  std::vector<GeneWeight> genes;
};

inline constexpr int16_t kRejected = -1;

/// Scores have one vector for each of OutcomeType::outputs(). With classes they run from 0 to 1, and with two
/// a sample is called positive above 0.5. What a method does not emit is left empty.
struct Prediction {
  /// Positions in OutcomeType::labels(), or kRejected.
  std::vector<int16_t> labels;
  std::vector<float> confidences;
  std::vector<std::vector<float>> cell_scores;
  std::vector<std::vector<double>> sample_scores;
};

struct Emits {
  bool cell_labels = false;
  bool genes = false;
  /// The names of Model::figures.
  Names figures = {};
};

struct MethodInfo {
  std::string name;
  std::string summary;
  OptionSpecs options;
  std::vector<OutcomeKind> outcomes;
  /// Every method emits sample scores.
  Emits emits;
  /// Otherwise its replicates share one fit.
  bool uses_seed = true;
};

struct ProblemSize {
  double cells;
  double genes;
  /// Of the prepared matrix.
  double stored;
  bool has_classes;
};

struct Estimate {
  /// On one core.
  double seconds = 0;
  double bytes = 0;
};

struct FitContext {
  /// The fit's only source of randomness.
  Random random;
  ReportShare report;
};

/// A way of linking cells to outcomes. Its functions are called from many threads at once, and must depend on
/// their arguments alone. `options` has been checked against info().options and holds every option.
class Method {
 public:
  virtual ~Method() = default;

  virtual MethodInfo info() const = 0;
  virtual InputNeeds needs(const Setting& options) const = 0;
  /// By default, a few passes over the input.
  virtual Estimate estimate(const ProblemSize& size, const Setting& /*options*/) const {
    return {2e-4 + 3e-8 * (size.stored + size.cells), 16 * (size.stored + size.cells)};
  }

  /// `outcomes` has a known value for each cell, and every class occurs.
  virtual Model fit(const MethodInput& input, const Outcomes& outcomes, const Setting& options,
                    const FitContext& context) const = 0;
  virtual Prediction predict(const Model& model, const MethodInput& input, const OutcomeType& type) const = 0;
};

}  // namespace phenoproof
