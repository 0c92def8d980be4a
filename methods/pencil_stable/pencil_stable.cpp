#include "methods/pencil_stable/pencil_stable.hpp"

#include <cmath>

#include "harness/core/parallel.hpp"
#include "harness/numerics/matrix_product.hpp"
#include "harness/results/run_tables.hpp"
#include "harness/study/method_parts.hpp"
#include "methods/pencil_stable/scoring.hpp"

namespace phenoproof {

namespace stable {
namespace {

// Beyond this many in all, a sample's further cells tell nothing more about it.
constexpr size_t kMostTrainingCells = 200'000;
constexpr size_t kLeastCellsOfASample = 200;
constexpr double kLeastGeneDifference = 0.25;

// By sample and then by a hash of their values, so that neither the order nor the choice depends on how they
// came.
Indices training_cells(const Matrix& matrix, const MethodInput& input, const Outcomes& outcomes,
                       const Random& random) {
  std::vector<Digest> hashes(matrix.rows());
  parallel_blocks(matrix.rows(), 512, [&](const Block& block) {
    SparseRow row;
    for (size_t cell = block.begin; cell < block.end; ++cell) {
      matrix.read(cell, row);
      hashes[cell] = hash_of(random.name(), row.columns, row.values,
                             outcomes.type.has_classes() ? 0 : outcomes.values[cell]);
    }
  });
  const size_t most = matrix.rows() <= kMostTrainingCells
                          ? matrix.rows()
                          : std::max(kMostTrainingCells / input.sample_count, kLeastCellsOfASample);
  Indices cells;
  for (const Indices& sample : group_positions(input.samples, input.sample_count)) {
    Indices order = order_of(pick(hashes, sample));
    order.resize(std::min(order.size(), most));
    append(cells, pick(sample, order));
  }
  return cells;
}

struct Training {
  const Matrix& matrix;
  const Places& places;
  const Design& design;
  const OutcomeType& type;
};

std::vector<bool> kept_for_abundance(const Training& training, const StableModel& model) {
  std::vector<CellEvidence> evidence;
  for (const AbundanceField& field : model.fields)
    evidence.push_back(abundance_evidence(field, training.places, model.least_effect));
  Prediction cells;
  label_cells(evidence, training.type, cells);
  std::vector<bool> kept;
  for (const int16_t label : cells.labels) kept.push_back(label != kRejected);
  return kept;
}

// Leaves the model only what passes, and gives the p of both tests together: how often a shuffle's smaller p
// is as small as the truth's.
double weigh_evidence(const Training& training, const Numbers& by_abundance, double level,
                      StableModel& model) {
  const auto test = [&](const std::vector<bool>& taken) {
    return test_expression(training.matrix, model.partitions, training.places, taken, training.design);
  };
  ExpressionTest expression = test(std::vector<bool>(training.places.size()));
  Numbers surer = by_abundance;
  std::transform(surer.begin(), surer.end(), expression.p.begin(), surer.begin(),
                 [](double a, double b) { return -std::min(a, b); });
  const Numbers together = shares_reaching(surer, surer);
  double own_level = 0;
  for (size_t b = 0; b < together.size(); ++b)
    own_level = together[b] <= level ? std::max(own_level, -surer[b]) : own_level;
  if (by_abundance[0] <= own_level) {
    expression = test(kept_for_abundance(training, model));
  } else {
    for (AbundanceField& field : model.fields) field.strengths.assign(field.strengths.size(), 0);
  }
  model.regions = read_regions(training.matrix, expression, training.design, own_level);
  if (model.regions.empty()) model.partitions.clear();
  return together[0];
}

void fit_scorers(const Matrix& matrix, const FloatMatrix& roots, const Design& design, StableModel& model) {
  const Numbers weights = design.weights(design.units);
  const FloatMatrix means = design.units_are_samples ? group_means(matrix, design.units) : FloatMatrix();
  for (size_t k = 0; k < design.responses.size(); ++k) {
    const Numbers& response = design.responses[k];
    Scorer& scorer = model.scorers.emplace_back(Scorer{
        fit_reading(roots, response, weights, design.patients),
        design.units_are_samples ? fit_reading(means, response, weights, design.patients) : Reading{}});
    Numbers combined;
    for (size_t unit = 0; unit < response.size(); ++unit) {
      Numbers of_regions;
      for (const Region& region : model.regions) of_regions.push_back(region.reading.held_out[unit]);
      combined.push_back(combine_readings(
          model, k, scorer.by_abundance.held_out[unit],
          design.units_are_samples ? scorer.by_expression.held_out[unit] : kMissing, of_regions));
    }
    std::tie(scorer.correlation, scorer.deviation) = correlation_and_deviation(combined, response, weights);
    if (scorer.deviation == 0) scorer.deviation = 1;
  }
}

// Each gene's mean in the cells that are kept for an output, less that in the other kept cells or, with none,
// in all others. With several outputs, its largest.
Numbers gene_differences(const Matrix& matrix, const Prediction& cells, const OutcomeType& type,
                         double centre) {
  Numbers strongest(matrix.columns());
  for (size_t k = 0; k < type.outputs().size(); ++k) {
    std::vector<Indices> sides(3);
    for (uint32_t cell = 0; cell < cells.labels.size(); ++cell) {
      const bool is_for = type.has_classes()
                              ? cells.labels[cell] == static_cast<int16_t>(type.class_of_output(k))
                              : cells.cell_scores[0][cell] > centre;
      sides[cells.labels[cell] == kRejected ? 2 : static_cast<size_t>(!is_for)].push_back(cell);
    }
    const FloatMatrix means = group_means(matrix, sides);
    const float* const high = means.row(sides[0].empty() ? 2 : 0);
    const float* const low = means.row(sides[1].empty() ? 2 : 1);
    for (size_t gene = 0; gene < strongest.size(); ++gene) {
      if (std::abs(high[gene] - low[gene]) > std::abs(strongest[gene]))
        strongest[gene] = high[gene] - low[gene];
    }
  }
  return strongest;
}

bool keeps_none(const Prediction& cells) {
  return std::ranges::count(cells.labels, kRejected) == std::ssize(cells.labels);
}

std::string explain_no_evidence(double p, double least_p, double level) {
  if (least_p > level)
    return fmt::format(
        "No evidence is possible: with these patients p cannot be under {:.2g}, so no cell is kept.",
        least_p);
  return fmt::format(
      "No evidence that any cell state follows the outcome{} (p = {:.2g}), so no cell is kept.",
      p <= level ? " strongly enough" : "", p);
}

class PencilStable : public Method {
 public:
  MethodInfo info() const override {
    using enum OptionKind;
    return {.name = "pencil_stable",
            .summary =
                "a permutation test across patients that labels the cells whose abundance or expression "
                "follows the outcome",
            .options = {variable_genes_option(),
                        {"level", number, "0.05",
                         "the chance of keeping any cell when nothing follows the outcome", 1e-6, 1},
                        {"false_discovery_rate", number, "0.2", "among the cells kept for their abundance",
                         1e-6, 1},
                        {"least_effect", number, "0.25",
                         "of a kept cell: 0.25 is a ratio of 5 to 3 between the classes", 1e-6, 1},
                        {"shuffles", count, "1999", "of the outcome between patients", 99, 1e6}},
            .outcomes = kClassesAndValues,
            .emits = {.cell_labels = true,
                      .genes = true,
                      .figures = {"evidence_p"},
                      .scores_need_no_kept_cells = true}};
  }

  InputNeeds needs(const Setting& options) const override {
    return {PreprocessingOptions{.variable_genes = options.at("variable_genes").as_count()}};
  }

  Estimate estimate(const ProblemSize& size, const Setting& /*options*/) const override {
    const double share = std::min(1.0, kMostTrainingCells / size.cells);
    return {0.05 + 1e-7 * size.stored + 6e-9 * size.cells * std::min(size.cells, 1e4),
            3e7 + 30 * size.stored * share + 300 * size.cells};
  }

  Model fit(const MethodInput& input, const Outcomes& outcomes, const Setting& options,
            const FitContext& context) const override {
    const Random& random = context.random;
    const Indices cells = training_cells(by_gene_name(input), input, outcomes, random.child("cells"));
    const Matrix matrix = stored(by_gene_name(input).select_rows(cells));
    const Design design = make_design(pick(input.samples, cells), pick(input.patients, cells),
                                      {outcomes.type, pick(outcomes.values, cells)},
                                      options.at("shuffles").as_count(), random.child("shuffles"));
    StableModel model{.least_effect = options.at("least_effect").as_number(),
                      .centre = design.centre,
                      .spread = design.spread,
                      .units_are_samples = design.units_are_samples};
    Places places;
    std::tie(model.map, places) = draw_map(matrix, random.child("map"));
    const FloatMatrix roots = abundances(model.map, places, design.units);

    const double level = options.at("level").as_number();
    AbundanceTest abundance = test_abundance(roots, design, options.at("false_discovery_rate").as_number());
    model.fields = std::move(abundance.fields);
    // With few columns the map holds all there is, and abundance finds any shift.
    if (design.units_are_samples && matrix.columns() > kCoordinates)
      model.partitions = partition_map(model.map, random.child("regions"));
    const double p = weigh_evidence({matrix, places, design, outcomes.type}, abundance.p, level, model);
    fit_scorers(matrix, roots, design, model);

    const Prediction own = score_cells(model, multiply(matrix, reading_slopes(model, matrix.columns())),
                                       places, design.units, all_indices(design.units.size()), outcomes.type);
    const Numbers differences = gene_differences(matrix, own, outcomes.type, design.centre);
    Model fitted{.figures = {{"evidence_p", p}},
                 .genes = strongest_genes(pick(input.genes, order_of(input.genes)), differences,
                                          std::max({kLeastGeneDifference, quantile(differences, 1) / 3,
                                                    -quantile(differences, 0) / 3}))};
    if (keeps_none(own)) {
      fitted.names["no_evidence"] = {explain_no_evidence(p, 1 / design.arrangements, level)};
      // Nor is any new cell kept.
      model.least_effect = std::numeric_limits<double>::infinity();
    }
    fitted.arrays = to_arrays(std::move(model));
    return fitted;
  }

  Prediction predict(const Model& fitted, const MethodInput& input, const OutcomeType& type) const override {
    const StableModel model = from_arrays(fitted.arrays, input.genes.size(), type.outputs().size());
    std::vector<FloatMatrix> products =
        multiply_each(by_gene_name(input), {model.map.axes, reading_slopes(model, input.genes.size())});
    Prediction prediction = score_cells(
        model, std::move(products[1]), nearest_landmarks(std::exchange(products[0], {}), model.map.landmarks),
        group_positions(input.samples, input.sample_count), input.trained_as, type);
    if (fitted.names.contains("no_evidence")) {
      prediction.status = kNoEvidence;
      prediction.notes = fitted.names.at("no_evidence");
    }
    return prediction;
  }
};

}  // namespace
}  // namespace stable

std::shared_ptr<const Method> pencil_stable_method() { return std::make_shared<stable::PencilStable>(); }

}  // namespace phenoproof
