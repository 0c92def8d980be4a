#include "harness/numerics/forest.hpp"

#include <hwy/targets.h>
#include <array>
#include <bit>
#include <cmath>
#include <random>

#include "harness/core/parallel.hpp"
#include "harness/numerics/correlation.hpp"
#include "tests/support/support.hpp"

namespace phenoproof {
namespace {

struct LabelledRows {
  FloatMatrix features;
  std::vector<bool> positive;

  LabelledRows select(const Indices& rows) const {
    return {features.select_rows(rows), pick(positive, rows)};
  }
};

// By turns a feature is often zero, takes few values, or is continuous. A fifth of the rows are all zero.
LabelledRows simulated_rows(size_t count, size_t features) {
  Random random(hash_of(count, features));
  LabelledRows rows{FloatMatrix(count, features)};
  for (size_t i = 0; i < count; ++i) {
    rows.positive.push_back(random.uniform() < 0.4);
    for (size_t j = 0; j < features && i % 5 != 0; ++j) {
      const double value = random.normal() + (rows.positive[i] ? 0.8 : 0);
      rows.features.row(i)[j] =
          static_cast<float>(Numbers{std::max(value, 0.0), std::round(value), value}[j % 3]);
    }
  }
  return rows;
}

// Tries every cut from the definition, with the draws that a tree is promised to make.
struct NaiveTree {
  const LabelledRows& data;
  size_t features_per_split;
  Random random;
  Indices features = all_indices(data.features.columns());

  double share(const Indices& rows) const {
    const auto positives = std::ranges::count_if(rows, [&](uint32_t i) { return data.positive[i]; });
    return static_cast<double>(positives) / static_cast<double>(rows.size());
  }
  double impurity(const Indices& rows) const {
    return static_cast<double>(rows.size()) * share(rows) * (1 - share(rows));
  }
  static Indices side(const FloatMatrix& values, Indices rows, uint32_t feature, double cut, bool left) {
    std::erase_if(rows, [&](uint32_t i) { return (values.row(i)[feature] <= cut) != left; });
    return rows;
  }
  std::pair<uint32_t, double> best_cut(const Indices& rows) {
    std::pair<uint32_t, double> best{kAbsent, 0};
    double lowest = INFINITY;
    for (size_t k = 0; k < features.size() && (k < features_per_split || best.first == kAbsent); ++k) {
      std::swap(features[k], features[k + random.below(features.size() - k)]);
      Numbers values;
      for (const uint32_t i : rows) values.push_back(data.features.row(i)[features[k]]);
      values = distinct(values);
      for (size_t v = 1; v < values.size(); ++v) {
        const double cut = (values[v - 1] + values[v]) / 2;
        const double left_over = impurity(side(data.features, rows, features[k], cut, true)) +
                                 impurity(side(data.features, rows, features[k], cut, false));
        if (left_over > lowest - 1e-10) continue;
        lowest = left_over;
        best = {features[k], cut};
      }
    }
    return best;
  }
  void add_shares(const Indices& rows, const FloatMatrix& scored, const Indices& reached, Numbers& sums) {
    const auto [feature, cut] = impurity(rows) > 0 ? best_cut(rows) : std::pair{kAbsent, 0.0};
    if (feature == kAbsent) {
      for (const uint32_t i : reached) sums[i] += share(rows);
      return;
    }
    for (const bool left : {true, false})
      add_shares(side(data.features, rows, feature, cut, left), scored,
                 side(scored, reached, feature, cut, left), sums);
  }
};

Numbers naive_forest(const LabelledRows& data, const ForestOptions& options, const Random& random,
                     const FloatMatrix& scored) {
  Numbers sums(scored.rows());
  for (size_t t = 0; t < options.trees; ++t) {
    NaiveTree tree{data, options.features_per_split, random.child(t)};
    Indices sample(data.positive.size());
    for (uint32_t& row : sample) row = tree.random.below(sample.size());
    tree.add_shares(sample, scored, all_indices(scored.rows()), sums);
  }
  for (double& sum : sums) sum /= static_cast<double>(options.trees);
  return sums;
}

const Random kForestRandom(hash_of("forest"));

TEST(Forest, EqualsANaiveOneOnEveryInstructionSet) {
  for (const auto& [features, drawn] : {std::pair<size_t, size_t>{1, 3}, {2, 1}, {3, 1}, {3, 3}, {30, 4}}) {
    const LabelledRows data = simulated_rows(100, features);
    const FloatMatrix scored = simulated_rows(300, features).features;
    const ForestOptions options{.trees = 4, .features_per_split = drawn};
    const Numbers expected = naive_forest(data, options, kForestRandom, scored);
    const Forest forest = grow_forest(data.features, data.positive, options, kForestRandom);
    for (const int64_t target : hwy::SupportedAndGeneratedTargets()) {
      hwy::SetSupportedTargetsForTest(target);
      EXPECT_EQ(forest_probabilities(forest, scored), expected) << features << " " << hwy::TargetName(target);
    }
    hwy::SetSupportedTargetsForTest(0);
  }
}

TEST(Forest, PartsNeighbouringFloats) {
  LabelledRows data{FloatMatrix(200, 1)};
  for (const float start : {-1.0F, -1e-45F, 1.0F}) {
    data.positive.clear();
    for (size_t i = 0; i < 200; ++i) {
      data.features.row(i)[0] = i < 50 ? start : std::nextafter(data.features.row(i - 50)[0], 2.0F);
      data.positive.push_back(i / 50 % 2 == 1);
    }
    const Forest forest = grow_forest(data.features, data.positive, {3, 1}, kForestRandom);
    EXPECT_EQ(forest_probabilities(forest, data.features),
              Numbers(data.positive.begin(), data.positive.end()));
  }
}

TEST(Forest, DependsOnNeitherThreadsNorOtherRows) {
  const LabelledRows data = simulated_rows(300, 3);
  const FloatMatrix scored = simulated_rows(20'000, 3).features;
  const auto with_threads = [&](int threads) {
    set_thread_count(threads);
    return grow_forest(data.features, data.positive, {25, 2}, kForestRandom);
  };
  const Numbers alone = forest_probabilities(with_threads(1), scored);
  const Forest forest = with_threads(3);
  EXPECT_EQ(forest_probabilities(forest, scored), alone);
  set_thread_count(0);
  EXPECT_THAT(forest_probabilities(forest, scored.select_rows({19'999})), ElementsAre(alone.back()));
  EXPECT_THAT(forest_probabilities(forest, FloatMatrix(0, 3)), IsEmpty());
}

TEST(Forest, SurvivesFlatteningAndRefusesDamage) {
  const LabelledRows data = simulated_rows(30, 3);
  const Forest forest = grow_forest(data.features, data.positive, {3, 3}, kForestRandom);
  const Numbers numbers = flatten(forest);
  EXPECT_EQ(unflatten_forest(numbers, 3).trees, forest.trees);
  for (auto end = numbers.begin(); end != numbers.end(); ++end)
    EXPECT_THROW(unflatten_forest({numbers.begin(), end}, 3), InputError);
  for (const Numbers& damaged : std::vector<Numbers>{{1, -4, 0, 0, 1},
                                                     {1, -1.5, 0, 0, 1},
                                                     {1, -1, kMissing, 0, 1},
                                                     {1, 2},
                                                     {1, kMissing},
                                                     {1, 0, 0},
                                                     {0}})
    EXPECT_THAT(error_of([&] { unflatten_forest(damaged, 3); }), HasSubstr("damaged"));
}

TEST(Forest, RefusesWhatItCannotLearnFrom) {
  LabelledRows data = simulated_rows(4, 2);
  EXPECT_THROW(grow_forest(FloatMatrix(0, 2), {}, {1, 1}, kForestRandom), InputError);
  EXPECT_THROW(grow_forest(data.features, data.positive, {0, 1}, kForestRandom), InputError);
  EXPECT_THROW(search_forests(data.features, data.positive, Indices(4), {1}, {1}, kForestRandom), InputError);
  data.features.row(1)[1] = NAN;
  EXPECT_THROW(grow_forest(data.features, data.positive, {1, 1}, kForestRandom), InputError);
}

TEST(Forest, SearchEqualsGrowingEachForest) {
  const LabelledRows data = simulated_rows(200, 3);
  const Indices folds = stratified_folds(data.positive, 3);
  const auto trials = search_forests(data.features, data.positive, folds, {3, 1}, {9, 2}, kForestRandom);
  ASSERT_EQ(trials.size(), 4);
  EXPECT_EQ(trials[1].options.features_per_split, 3);
  EXPECT_EQ(trials[1].options.trees, 2);
  for (const ForestTrial& trial : trials) {
    Numbers accuracies;
    for (uint32_t fold = 0; fold < 3; ++fold) {
      const LabelledRows training =
          data.select(indices_where(200, [&](size_t i) { return folds[i] != fold; }));
      const LabelledRows held = data.select(indices_where(200, [&](size_t i) { return folds[i] == fold; }));
      Numbers right = forest_probabilities(
          grow_forest(training.features, training.positive, trial.options, kForestRandom), held.features);
      for (size_t i = 0; i < right.size(); ++i) right[i] = (right[i] > 0.5) == held.positive[i] ? 1 : 0;
      accuracies.push_back(mean(right));
    }
    EXPECT_EQ(trial.accuracy, mean(accuracies));
  }
}

// From StratifiedKFold(3) of scikit-learn 1.9.1.
TEST(Forest, FoldsAreThoseOfScikitLearn) {
  const Indices classes{1, 0, 0, 1, 1, 0, 1, 1, 1, 0, 1, 0, 1};
  EXPECT_THAT(stratified_folds({classes.begin(), classes.end()}, 3),
              ElementsAre(0, 0, 0, 0, 0, 1, 1, 1, 1, 2, 2, 2, 2));
}

const Names kMelanomaPatients{"p2", "p11", "p15"};

std::vector<Record> three_gene_table(const std::string& name, const std::string& view) {
  return read_records(real_data() / "manascore" / (name + (view == "i" ? "_known.csv" : "_known_RNA.csv")));
}

// The authors' split: the training rows and then the test rows.
std::array<std::vector<Record>, 2> published_split(const std::string& patient, const std::string& view) {
  std::vector<Record> rows = three_gene_table("training/" + patient, view);
  std::mt19937 twister(42);  // NOLINT(bugprone-random-generator-seed): theirs
  for (size_t i = rows.size() - 1; i > 0; --i) {
    size_t j = i + 1;
    while (j > i) j = twister() & (std::bit_ceil(i + 1) - 1);
    std::swap(rows[i], rows[j]);
  }
  const auto first_training = rows.begin() + static_cast<std::ptrdiff_t>(block_count(rows.size(), 5));
  return {std::vector(first_training, rows.end()), std::vector(rows.begin(), first_training)};
}

LabelledRows three_genes_of(const std::vector<Record>& records) {
  LabelledRows rows{FloatMatrix(records.size(), 3)};
  for (size_t i = 0; i < records.size(); ++i) {
    float* value = rows.features.row(i);
    for (const char* gene : {"CXCL13", "ENTPD1", "IL7R"}) *value++ = std::stof(records[i].at(gene));
    rows.positive.push_back(records[i].at("Label") == "1");
  }
  return rows;
}

class ForestOnMelanoma : public testing::TestWithParam<std::string> {};

TEST_P(ForestOnMelanoma, ScoresFollowScikitLearn) {
  REQUIRE_REAL_DATA();
  std::vector<Record> training;
  std::vector<Record> test;
  for (const std::string& patient : kMelanomaPatients) {
    const auto parts = published_split(patient, GetParam());
    append(training, parts[0]);
    append(test, parts[1]);
  }
  const LabelledRows data = three_genes_of(training);
  const Forest forest = grow_forest(data.features, data.positive, {100, 3}, kForestRandom);
  const auto expected =
      read_records(expected_outputs() / "manascore/cell_scores.csv", {{"set", "melanoma_test"}});
  EXPECT_GT(pearson(forest_probabilities(forest, three_genes_of(test).features),
                    numbers_of(expected, "forest_" + GetParam())),
            0.99);
}

TEST_P(ForestOnMelanoma, AccuraciesFollowScikitLearn) {
  REQUIRE_REAL_DATA();
  for (const std::string& patient : kMelanomaPatients) {
    const LabelledRows data = three_genes_of(published_split(patient, GetParam())[0]);
    Numbers accuracies;
    for (const ForestTrial& trial :
         search_forests(data.features, data.positive, stratified_folds(data.positive, 10), {1, 2, 3}, {100},
                        kForestRandom))
      accuracies.push_back(trial.accuracy);
    const auto expected = read_records(expected_outputs() / "manascore/grid_slice.csv",
                                       {{"view", GetParam()}, {"patient", patient}});
    EXPECT_THAT(accuracies, Pointwise(DoubleNear(0.01), numbers_of(expected, "cv_accuracy"))) << patient;
  }
}

INSTANTIATE_TEST_SUITE_P(Views, ForestOnMelanoma, testing::Values("i", "ni"));

}  // namespace
}  // namespace phenoproof
