#include "methods/state_axis/state_axis.hpp"

#include <cmath>
#include <numbers>

#include "harness/core/parallel.hpp"
#include "harness/numerics/correlation.hpp"
#include "harness/numerics/diffusion.hpp"
#include "tests/support/studies.hpp"

namespace phenoproof {
namespace {

struct CellsOnAPath {
  MethodInput input;
  Outcomes outcomes{{OutcomeKind::ordered}, {}};
  Numbers times;
};

// Genes rise and fall in turn, so the path is curved. Each quarter is a state and a sample, with `gap` after
// it.
CellsOnAPath cells_on_a_path(size_t count, int seed, double gap = 0) {
  constexpr size_t genes = 40;
  Random random(hash_of(seed));
  CellsOnAPath cells{.input = {.sample_count = 4}};
  Dense values(count);
  for (std::vector<float>& row : values) {
    const uint32_t state = random.below(4);
    const double time = cells.times.emplace_back((state + (1 - gap) * random.uniform()) / 4);
    cells.outcomes.values.push_back(state + 1);
    cells.input.samples.push_back(state);
    for (size_t gene = 0; gene < genes; ++gene) {
      const double from_peak = (time - static_cast<double>(gene) / genes) / 0.2;
      row.push_back(static_cast<float>(3 * std::exp(-from_peak * from_peak) + 0.5 * random.normal()));
    }
  }
  cells.input.matrix = Matrix(sparse_from(values));
  for (size_t gene = 0; gene < genes; ++gene) cells.input.genes.push_back(fmt::format("G{}", gene));
  return cells;
}

Model fit_pseudotime(const CellsOnAPath& cells, const std::string& options = "{}") {
  const auto method = pseudotime_method();
  return method->fit(cells.input, cells.outcomes,
                     resolve_options(method->info().options, parse_yaml(options, "options")),
                     {Random(hash_of(1))});
}

Prediction predict_pseudotime(const Model& model, const CellsOnAPath& cells) {
  return pseudotime_method()->predict(model, cells.input, cells.outcomes.type);
}

double agreement_with_time(const Prediction& prediction, const CellsOnAPath& cells) {
  return spearman({prediction.cell_scores[0].begin(), prediction.cell_scores[0].end()}, cells.times);
}

TEST(Diffusion, FindsTheModeOfARing) {
  // Its slowest eigenvalue is the cosine of one step's angle.
  constexpr uint32_t nodes = 100;
  Neighbours ring;
  for (uint32_t i = 0; i < nodes; ++i) ring.push_back({{1, (i + 1) % nodes}, {1, (i + nodes - 1) % nodes}});
  const DiffusionModes modes = diffusion_modes(neighbour_graph(ring), 1, Random(hash_of(1)));
  const double eigenvalue = std::cos(2 * std::numbers::pi / nodes);
  EXPECT_THAT(modes.lifetimes, ElementsAre(DoubleNear(eigenvalue / (1 - eigenvalue), 1e-6)));
  const Numbers& mode = modes.vectors[0];
  for (size_t i = 1; i + 1 < nodes; ++i)
    EXPECT_NEAR((mode[i - 1] + mode[i + 1]) / 2, eigenvalue * mode[i], 1e-6);
}

TEST(Pseudotime, OrdersNewCellsAlongACurvedPath) {
  const CellsOnAPath training = cells_on_a_path(600, 1);
  const CellsOnAPath fresh = cells_on_a_path(200, 2);
  const Prediction prediction = predict_pseudotime(fit_pseudotime(training), fresh);
  EXPECT_GT(agreement_with_time(prediction, fresh), 0.98);
  EXPECT_THAT(prediction.sample_scores[0], Pointwise(DoubleNear(0.05), Numbers{0.125, 0.375, 0.625, 0.875}));
  EXPECT_THAT(prediction.notes, IsEmpty());
  EXPECT_LT(agreement_with_time(predict_pseudotime(fit_pseudotime(training, "{root: 4}"), fresh), fresh),
            -0.98);
  EXPECT_EQ(order_of(predict_pseudotime(fit_pseudotime(training, "{root: 2}"), fresh).sample_scores[0])[0],
            1);
}

TEST(Pseudotime, IgnoresTheOtherStatesThreadsAndGeneOrder) {
  CellsOnAPath cells = cells_on_a_path(300, 1);
  set_thread_count(1);
  const Prediction expected = predict_pseudotime(fit_pseudotime(cells), cells);
  for (double& rank : cells.outcomes.values) rank = rank == 1 ? 1 : 6 - rank;
  const Indices order = Random(hash_of(2)).permutation(cells.input.genes.size());
  cells.input.genes = pick(cells.input.genes, order);
  cells.input.matrix = cells.input.matrix.select_columns(order);
  set_thread_count(3);
  EXPECT_EQ(predict_pseudotime(fit_pseudotime(cells), cells).cell_scores, expected.cell_scores);
  set_thread_count(0);
}

TEST(Pseudotime, JoinsSeparateStatesAndSaysSo) {
  const CellsOnAPath cells = cells_on_a_path(400, 1, 0.9);
  const Model model = fit_pseudotime(cells);
  EXPECT_EQ(model.figures.at("graph_parts"), 4);
  const Prediction prediction = predict_pseudotime(model, cells);
  EXPECT_THAT(order_of(prediction.sample_scores[0]), ElementsAre(0, 1, 2, 3));
  EXPECT_THAT(prediction.notes, ElementsAre(HasSubstr("fell into parts")));
}

TEST(Pseudotime, CopesWithFewCellsAndNoRoot) {
  EXPECT_EQ(fit_pseudotime(cells_on_a_path(20, 1), "{root: 5}").status, "no_root_cells");
  for (const size_t count : {2, 3, 15, 17}) {
    const CellsOnAPath cells = cells_on_a_path(count, 1);
    EXPECT_THAT(predict_pseudotime(fit_pseudotime(cells), cells).cell_scores[0],
                Each(AllOf(testing::Ge(0), testing::Le(1))));
  }
}

TEST(Pseudotime, ScoresHeldOutDonorsInAStudy) {
  REQUIRE_REAL_DATA();
  const StudyRun run(fmt::format(R"(study: acinar
cohorts:
  acinar:
    path: {}
    sample: donor_age
    outcome: {{column: donor_age, order: [1, 5, 6, 21, 22, 38, 44, 54]}}
methods:
  pseudotime: {{}}
cross_validation: {{folds: 4}}
replicates: 1
bootstrap: 200
)",
                                 (real_data() / "single-cell/acinar-age/acinar.h5ad").string()));
  EXPECT_EQ(run.value("samples_scored", "cv"), 8);
  EXPECT_EQ(run.value("graph_parts", "train"), 1);
}

}  // namespace
}  // namespace phenoproof
