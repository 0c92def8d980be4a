#include <cmath>

#include "harness/expression/moments.hpp"
#include "harness/expression/pseudobulk.hpp"
#include "harness/numerics/ranks.hpp"
#include "harness/study/plan.hpp"
#include "tests/support/studies.hpp"

namespace phenoproof {
namespace {

// The edits that a level makes, applied by hand to the small study's cohort.
class Perturbations : public testing::Test {
 protected:
  Recipe recipe_for(const std::string& perturbations) {
    Recipe recipe = unperturbed_recipe(study.methods[0], data);
    const auto specs =
        parse_perturbations(parse_yaml(perturbations, "test"), study.resolved.at("methods"), registry);
    EXPECT_TRUE(specs.back().levels.back().apply(recipe));
    return recipe;
  }

  template <class Value>
  static Value apply(const std::vector<Edit<Value>>& edits, const Value& value) {
    return edits.at(0).apply(value, Random(hash_of("edit")));
  }

  static double total(const Cells& some) {
    const Numbers means = column_moments(some.matrix).means;
    return std::accumulate(means.begin(), means.end(), 0.0);
  }

  Registry registry = built_in_registry();
  Study study = parse_study(parse_yaml(kSmallStudy, "test"), "test.yaml", registry);
  StudyData data{study};
  Cells cells = data.selection(0).cells;
  TrainingOutcomes truth{cells.cohort, *data.selection(0).outcomes};
};

TEST_F(Perturbations, CellOrderOnlyReorders) {
  const Cells shuffled = apply(recipe_for("cell_order: random").learner_edits, cells);
  EXPECT_NE(shuffled.rows, cells.rows);
  EXPECT_EQ(distinct(shuffled.rows), cells.rows);
  EXPECT_EQ(shuffled.matrix.dense_row(0), cells.matrix.dense_row(shuffled.rows[0]));
}

TEST_F(Perturbations, SubsamplingKeepsTheShareOfEverySample) {
  const std::vector<Indices> kept =
      apply(recipe_for("subsample_cells: 0.5").training_edits, cells).by_sample();
  ASSERT_EQ(kept.size(), 20U);
  for (size_t i = 0; i < 20; ++i) EXPECT_EQ(kept[i].size(), (cells.by_sample()[i].size() + 1) / 2);
}

TEST_F(Perturbations, DroppingTakesWholePatients) {
  const Cells kept = apply(recipe_for("drop_patients: 0.3").training_edits, cells);
  EXPECT_EQ(kept.count_patients(), 7U);
  EXPECT_EQ(kept.by_sample().size(), 14U);
}

TEST_F(Perturbations, DownsamplingThinsCountsTheSameWayEachTime) {
  const Cells thinned = apply(recipe_for("downsample_counts: 0.25").cohort_edits, cells);
  EXPECT_NEAR(total(thinned) / total(cells), 0.25, 0.004);  // four standard errors of 190,000 counts
  EXPECT_EQ(thinned.select({7}).matrix.dense_row(0), thinned.matrix.dense_row(7));
  EXPECT_THAT(thinned.matrix.dense_row(7), Pointwise(testing::Le(), cells.matrix.dense_row(7)));
}

TEST_F(Perturbations, DroppedGenesGoWithTheirColumns) {
  const Cells fewer = apply(recipe_for("drop_genes: 0.5").cohort_edits, cells);
  EXPECT_NEAR(static_cast<double>(fewer.genes.size()), 75, 24);  // four standard errors
  EXPECT_EQ(fewer.matrix.dense_row(3), pick(cells.matrix.dense_row(3), fewer.genes));
}

TEST_F(Perturbations, LabelNoiseFlipsWholePatients) {
  const Numbers noisy = apply(recipe_for("label_noise: 0.2").outcome_edits, truth).outcomes.values;
  const Cells flipped = cells.select(
      indices_where(cells.size(), [&](size_t i) { return noisy[i] != truth.outcomes.values[i]; }));
  EXPECT_EQ(flipped.count_patients(), 2U);
  EXPECT_EQ(flipped.by_sample().size(), 4U);
}

TEST_F(Perturbations, DoubleLogPassesLogsOffAsLinear) {
  const Cells logged = apply(recipe_for("double_log: true").cohort_edits, cells);
  const std::vector<float> counts = cells.matrix.dense_row(0);
  const double depth = std::accumulate(counts.begin(), counts.end(), 0.0);
  EXPECT_EQ(logged.scale, Scale::linear);
  for (size_t j = 0; j < counts.size(); ++j)
    EXPECT_NEAR(logged.matrix.dense_row(0)[j], std::log2(1 + counts[j] * 1e6 / depth), 1e-5);
}

TEST_F(Perturbations, CrossingAppliesBothLevels) {
  const Recipe recipe = recipe_for(
      "{variable_genes: [10, 30], parameter: {pencil.steps: [5, 9]}, cross: [variable_genes, parameter]}");
  EXPECT_EQ(recipe.options.at("variable_genes").as_count(), 30U);
  EXPECT_EQ(recipe.options.at("steps").as_count(), 9U);
  EXPECT_THAT(error_of([&] { recipe_for("parameter: {pencil.stesp: 5}"); }),
              HasSubstr("The nearest is 'pencil.steps'"));
  EXPECT_THAT(error_of([&] { recipe_for("parameter: {steps: many}"); }),
              HasSubstr("expected a whole number"));
}

TEST_F(Perturbations, PseudobulkIsTheSameForEveryBaseOfLog) {
  const auto pooled = [&](Scale scale, double base) {
    Cells logged = cells;
    logged.scale = scale;
    logged.matrix = cells.matrix.transform([base](size_t, SparseRow& row) {
      for (float& value : row.values) value = static_cast<float>(std::log1p(value) / std::log(base));
    });
    return pseudobulk(logged).matrix.dense_row(0);
  };
  std::vector<float> expected;
  for (const double value : column_moments(cells.select(cells.by_sample()[0]).matrix).means)
    expected.push_back(static_cast<float>(std::log1p(value)));
  EXPECT_THAT(pooled(Scale::log, std::exp(1)), Pointwise(testing::FloatNear(1e-5F), expected));
  EXPECT_THAT(pooled(Scale::log2, 2), Pointwise(testing::FloatNear(1e-5F), expected));
}

}  // namespace
}  // namespace phenoproof
