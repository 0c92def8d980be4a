#pragma once

#include <map>

#include "harness/core/progress.hpp"
#include "harness/core/random.hpp"
#include "harness/data/outcome.hpp"
#include "harness/expression/preprocessing.hpp"
#include "harness/study/gene_collections.hpp"
#include "harness/study/options.hpp"

namespace phenoproof {

/// For a method that wants every gene of whichever cells it is given, as they are.
enum class WholeMatrix { no, alone, with_sample_means, with_sample_sums };

/// What a method asks the harness to prepare.
struct InputNeeds {
  /// Genes that are chosen and scaled on the training cells.
  std::optional<PreprocessingOptions> expression;
  /// The only metadata columns it will see.
  Names columns = {};
  /// One row a sample in place of its cells. It cannot go with columns.
  bool pseudobulk = false;
  /// In place of `expression`. The values are never scaled ones, nor features unless it takes those.
  WholeMatrix whole = WholeMatrix::no;
  bool counts = false;
  /// Otherwise its replicates share one fit.
  bool seed = true;
  bool takes_features = false;
  /// The only views of the cohort that it will see.
  Names views = {};
  /// It pools the whole matrix itself, so the outcome may not vary within a sample.
  bool by_sample = false;
  /// The cells that it scores need not have the columns.
  bool columns_only_to_fit = false;
  /// A cohort may keep its missing values.
  bool takes_missing = false;
  /// To imitate a paper whose splits follow its numbered patients.
  bool name_order = false;
  /// Its columns are read by `as_predictors`, so one of mostly numbers must hold nothing else.
  bool columns_are_predictors = false;

  bool reads_matrix() const { return expression || whole != WholeMatrix::no; }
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
  /// They are another cohort, large enough to be its own reference for a relative score.
  bool stand_alone = false;
  /// With the whole matrix: its scale, and all that its genes are known by.
  Scale scale = Scale::log;
  GeneNames known_as = {};
  /// If it asks: those of the samples that are large enough to be scored, numbered as in `samples`.
  SampleProfiles profiles = {};
  /// In training, if an option names another method: its labels, as Prediction has them.
  std::vector<int16_t> labels = {};
  /// In predicting the training cohort: for each sample, its number in training, or kAbsent.
  Indices trained_as = {};
  /// The same for each patient.
  Indices patients_trained_as = {};
  std::map<std::string, FeatureTable> views = {};
  /// Each cell's clone, numbered from 0, or kAbsent. Empty if the cohort has none.
  Indices clones = {};
  /// In training, if it asks: the cells in the order of their names, with P2 before P10.
  Indices name_order = {};
};

struct GeneWeight {
  std::string gene;
  double weight;
  /// For a method that chooses several lists.
  std::string list = {};
};

/// One figure of a table that explains a fit, such as a path or a screen. docs/results.md lists the tables.
struct Detail {
  std::string table;
  std::string item;
  std::string measure;
  double value = kMissing;
  /// Its place along a path.
  double at = kMissing;
  std::string text = {};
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
  /// Why the fit found nothing to predict with, or empty.
  std::string status = {};
  std::vector<Detail> details = {};
  /// What a program printed. It is no part of a model file.
  std::string log = {};
};

inline constexpr int16_t kRejected = -1;

/// The status of cells that lack too many of the genes to be scored.
inline const std::string kTooFewGenes = "too_few_genes";

/// Scores have one vector for each of OutcomeType::outputs(). Unless they are Emits::raw_scores, they run
/// from 0 to 1 with classes and are on the outcome's scale without. What a method does not emit is left
/// empty.
struct Prediction {
  /// Positions in OutcomeType::labels(), or kRejected.
  std::vector<int16_t> labels;
  std::vector<float> confidences;
  std::vector<std::vector<float>> cell_scores;
  std::vector<std::vector<double>> sample_scores;
  /// With two classes, a higher score is called positive.
  double cutoff = 0.5;
  /// Why there are no scores, or why they are doubtful; or empty.
  std::string status = {};
  /// Reported as metrics of a split that has one model.
  std::map<std::string, double> figures = {};
  /// What the user should know about how these cells were scored.
  Names notes = {};
  /// With an ordered outcome, a score above k of these is called rank k + 1. Empty if it calls none.
  std::vector<double> thresholds = {};
};

struct Emits {
  bool cell_labels = false;
  bool genes = false;
  /// The names of the figures of its Model and Prediction.
  Names figures = {};
  /// Its scores are on a scale of their own.
  bool raw_scores = false;
  /// Its sample scores mean something even if it keeps no cell.
  bool scores_need_no_kept_cells = false;
  /// It scores each feature of a profile.
  bool profiles = false;
};

struct MethodInfo {
  std::string name;
  std::string summary;
  OptionSpecs options;
  std::vector<OutcomeKind> outcomes;
  /// Every method emits sample scores.
  Emits emits;
  /// The report sets the other methods against it.
  bool is_baseline = false;
  /// Otherwise its fit ignores the outcomes, so it needs no training cohort and can score a measured profile.
  bool learns = true;

  /// What its scores stand for: the outcome, unless that is a profile which it does not predict.
  OutcomeType scored_as(const OutcomeType& outcome) const {
    return outcome.is_profile() && !emits.profiles ? OutcomeType{OutcomeKind::continuous, {}} : outcome;
  }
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

/// By method.
using HandedGenes = std::map<std::string, std::vector<GeneWeight>>;

struct FitContext {
  /// The fit's only source of randomness.
  Random random;
  ReportShare report;
  /// Otherwise nobody reads the model's details.
  bool detailed = false;
  /// The genes of each method that a gene list takes some `from`.
  const HandedGenes* handed = nullptr;
  /// The files of an option of the kind gene_sets.
  const std::vector<GeneCollection>* collections = nullptr;
};

/// A way of linking cells to outcomes. Its functions are called from many threads at once, and must depend on
/// their arguments alone. `options` has been checked against info().options and holds every option.
class Method {
 public:
  virtual ~Method() = default;

  virtual MethodInfo info() const = 0;
  virtual InputNeeds needs(const Setting& options) const = 0;
  virtual Emits emits(const Setting& /*options*/) const { return info().emits; }
  /// The options with whatever else its fits depend on, such as the hash of a file. It is called before any
  /// fit.
  virtual Setting settle(Setting options, InputFiles& /*files*/) const { return options; }
  /// By default, a few passes over the input, and no copy of it.
  virtual Estimate estimate(const ProblemSize& size, const Setting& /*options*/) const {
    return {2e-4 + 3e-8 * (size.stored + size.cells), 100 * (size.cells + size.genes)};
  }

  /// `outcomes` has a known value for each cell, and every class occurs.
  virtual Model fit(const MethodInput& input, const Outcomes& outcomes, const Setting& options,
                    const FitContext& context) const = 0;
  virtual Prediction predict(const Model& model, const MethodInput& input, const OutcomeType& type) const = 0;
};

}  // namespace phenoproof
