#include "harness/core/parallel.hpp"
#include "harness/numerics/correlation.hpp"
#include "methods/blood_to_tumour/active_set.hpp"
#include "methods/blood_to_tumour/missing.hpp"
#include "methods/blood_to_tumour/partners.hpp"
#include "methods/blood_to_tumour/ratio_screens.hpp"
#include "methods/blood_to_tumour/ratios.hpp"
#include "methods/blood_to_tumour/target_models.hpp"
#include "tests/support/support.hpp"

namespace phenoproof::blood_to_tumour {
namespace {

using testing::NanSensitiveDoubleNear;

std::vector<Numbers> noise_features(size_t count, size_t samples, Random& random) {
  std::vector<Numbers> features(count, Numbers(samples));
  for (Numbers& feature : features) std::ranges::generate(feature, [&] { return random.uniform(); });
  return features;
}

// They sum to 1, so they are collinear.
CovariateBlock all_levels(size_t levels, size_t samples) {
  CovariateBlock block(levels, Numbers(samples));
  for (size_t i = 0; i < samples; ++i) block[i % levels][i] = 1;
  return block;
}

TEST(InnerSplits, FollowPythonAtAPowerOfTwo) {
  // What Python 3.11 gives for random.seed(7) and two shuffles of list(range(64)).
  EXPECT_EQ(published_splits(64, {.test_size = 4, .keys = {7}, .splits_per_key = 2}),
            (Splits{{10, 20, 12, 31}, {39, 19, 11, 30}}));
}

TEST(InnerSplits, MoveWholePatientsEvenly) {
  const Indices patients{7, 2, 7, 40, 2, 9, 7, 11};
  Numbers tested(patients.size());
  for (const Indices& test : patient_splits(patients, 2, 2000, Random(hash_of(1)))) {
    const Indices chosen = distinct(pick(patients, test));
    ASSERT_EQ(chosen.size(), 2);
    ASSERT_EQ(distinct(test), indices_where(patients.size(), [&](size_t i) {
                return patients[i] == chosen[0] || patients[i] == chosen[1];
              }));
    for (const uint32_t sample : test) tested[sample] += 1.0 / 2000;
  }
  EXPECT_THAT(tested, Each(DoubleNear(0.4, 0.04)));
  EXPECT_THAT(error_of([&] { patient_splits(patients, 5, 1, Random(hash_of(1))); }), HasSubstr("5 of 5"));
}

TEST(Partners, PreferTheOwnTypeOnlyWhenItIsClose) {
  Random random(hash_of(2));
  std::vector<Numbers> blood = noise_features(4, 30, random);
  const Numbers target = blood[2];
  for (size_t i = 0; i < target.size(); ++i) blood[1][i] = target[i] + 0.2 * blood[1][i];
  blood[2][4] = kMissing;
  blood[3] = Numbers(30, 0.1);
  const std::vector<Partner> partners =
      choose_partners({target, target, target, blood[3]}, blood, {0, 1, kAbsent, kAbsent}, all_indices(30),
                      random, {.resamples = 100});
  EXPECT_EQ(partners[0].chosen, 2);
  EXPECT_EQ(partners[1].chosen, 1);
  EXPECT_EQ(partners[2].chosen, 2);
  EXPECT_EQ(partners[3].chosen, kAbsent);
  EXPECT_NEAR(partners[0].median_r[2], 1, 1e-12);
  EXPECT_TRUE(std::isnan(partners[0].median_r[3]));
}

TEST(ActiveSetSearch, AgreesWithTheDescentThatItFallsBackOn) {
  Random random(hash_of(3));
  const Penalty penalty{.l1 = 0.1, .l2 = 0.01};
  std::vector<ActiveSet<0>> solvers{{5, penalty, 0}, {5, penalty, 2}, {5, penalty, 100}};
  for (int problem = 0; problem < 50; ++problem) {
    const std::vector<Numbers> columns = noise_features(6, 8, random);
    Numbers gram;
    for (size_t pair = 0; pair < 25; ++pair) gram.push_back(pearson(columns[pair / 5], columns[pair % 5]));
    const Numbers products = pearson_with_each({columns.begin(), columns.end() - 1}, columns[5]);
    Numbers gradient = products;
    Numbers weights(5);
    descend(gram, gradient, weights, penalty, 1e-13);
    for (ActiveSet<0>& solver : solvers)
      ASSERT_THAT(solver.solve(gram, products), Pointwise(DoubleNear(1e-8), weights));
  }
}

// Standardises the columns in place, and gives their centres and scales.
StandardisedModel standardise_naively(CovariateBlock& columns, const Indices& training) {
  StandardisedModel model{.weights = Numbers(columns.size())};
  for (Numbers& column : columns) {
    const Numbers known = without_missing(pick(column, training));
    const double sd = std::sqrt(variance(known) * (1 - 1 / static_cast<double>(known.size())));
    model.centres.push_back(mean(known));
    model.scales.push_back(sd > 0 ? sd : 1);
    for (double& value : column) value = (value - model.centres.back()) / model.scales.back();
  }
  return model;
}

// One split from its rows: r, NMAE, the intercept, and then the weights, centres and scales.
Numbers fit_split_naively(const Numbers& y, CovariateBlock columns, Indices test, Penalty penalty) {
  Indices training = indices_where(y.size(), [&](size_t i) { return !std::ranges::contains(test, i); });
  StandardisedModel model = standardise_naively(columns, training);
  const auto incomplete = [&](uint32_t i) {
    return std::isnan(y[i]) ||
           std::ranges::any_of(columns, [&](const Numbers& x) { return std::isnan(x[i]); });
  };
  std::erase_if(training, incomplete);
  std::erase_if(test, incomplete);
  const auto covariance = [&](const Numbers& a, const Numbers& b) {
    const double centre_a = mean(pick(a, training));
    const double centre_b = mean(pick(b, training));
    double sum = 0;
    for (const uint32_t i : training) sum += (a[i] - centre_a) * (b[i] - centre_b);
    return sum / static_cast<double>(training.size());
  };
  Numbers gram;
  Numbers gradient;
  for (const Numbers& column : columns) {
    gradient.push_back(covariance(column, y));
    for (const Numbers& other : columns) gram.push_back(covariance(column, other));
  }
  descend(gram, gradient, model.weights, penalty, 1e-14);
  Numbers predicted(y.size());
  for (size_t j = 0; j < columns.size(); ++j) {
    for (size_t i = 0; i < y.size(); ++i) predicted[i] += model.weights[j] * columns[j][i];
  }
  Numbers results{kMissing, kMissing, mean(pick(differences(y, predicted), training))};
  if (test.size() >= 3) {
    const Numbers measured = pick(y, test);
    Numbers errors;
    for (const uint32_t i : test) errors.push_back(std::abs(y[i] - predicted[i] - results[2]));
    results[0] = pearson(measured, pick(predicted, test));
    results[1] = mean(errors) / (quantile(measured, 1) - quantile(measured, 0) + 1e-8);
  }
  for (const Numbers& part : {model.weights, model.centres, model.scales}) append(results, part);
  return results;
}

Numbers summary_numbers(const ModelSummary& model) {
  Numbers all{model.median_r, model.median_nmae, model.mean_r, model.mean_nmae, model.averaged.intercept};
  for (const Numbers& part : {model.averaged.weights, model.averaged.centres, model.averaged.scales})
    append(all, part);
  return all;
}

Numbers summarise_naively(const Numbers& y, const CovariateBlock& columns, const Splits& splits,
                          Penalty penalty) {
  std::vector<Numbers> series(3 + 3 * columns.size());
  for (const Indices& test : splits) {
    const Numbers results = fit_split_naively(y, columns, test, penalty);
    for (size_t k = 0; k < series.size(); ++k) series[k].push_back(results[k]);
  }
  Numbers all{median(series[0]), median(series[1])};
  for (const Numbers& values : series) all.push_back(mean(values));
  return all;
}

// Missing values of each kind, a blood column that is often constant in training, a large offset, and blocks
// of every width.
struct AwkwardTargets {
  AwkwardTargets() {
    targets[1][3] = targets[1][8] = blood[1][5] = blood[1][6] = blocks[1][1][2] = kMissing;
    blood[2] = Numbers(kSamples, 0.3);
    blood[2][7] = 0.9;
    for (double& value : blood[3]) value += 1e4;
  }

  std::vector<TargetFit> fit(const TargetOptions& options) const {
    return fit_targets(targets, blood, all_indices(4), blocks, splits, options);
  }

  static constexpr size_t kSamples = 18;
  Random random{hash_of(4)};
  std::vector<Numbers> targets = noise_features(4, kSamples, random);
  std::vector<Numbers> blood = noise_features(4, kSamples, random);
  std::vector<CovariateBlock> blocks{noise_features(1, kSamples, random), noise_features(2, kSamples, random),
                                     all_levels(3, kSamples), all_levels(5, kSamples)};
  Splits splits = published_splits(kSamples, {.test_size = 4, .splits_per_key = 20});
};

TEST(TargetModels, EqualANaiveVersion) {
  const AwkwardTargets data;
  for (const auto& [alpha, share] : {std::pair(0.02, 0.5), {0.1, 0.0}, {0.08, 0.9}}) {
    const std::vector<TargetFit> fits = data.fit({.alpha = alpha, .l1_share = share});
    for (size_t t = 0; t < fits.size(); ++t) {
      for (size_t m = 0; m <= data.blocks.size(); ++m) {
        CovariateBlock columns{data.blood[t]};
        if (m > 0) append(columns, data.blocks[m - 1]);
        const Numbers naive =
            summarise_naively(data.targets[t], columns, data.splits, {alpha * share, alpha * (1 - share)});
        EXPECT_THAT(summary_numbers(fits[t].models[m]), Pointwise(NanSensitiveDoubleNear(1e-8), naive))
            << "alpha " << alpha << ", target " << t << ", model " << m;
      }
    }
  }
}

TEST(TargetModels, RecoverAnExactRelationWithoutAPenalty) {
  AwkwardTargets data;
  for (size_t i = 0; i < AwkwardTargets::kSamples; ++i)
    data.targets[0][i] = 1 + 2 * data.blood[0][i] + 3 * data.blocks[2][1][i];
  const TargetFit fit = data.fit({.alpha = 0})[0];
  EXPECT_EQ(fit.chosen, 3);
  EXPECT_NEAR(fit.best().mean_nmae, 0, 1e-9);
  // Averaging weights and scales apart keeps the slope, since each weight is the slope times its scale.
  EXPECT_NEAR(on_raw_columns(fit.best().averaged).slopes[0], 2, 1e-9);
  EXPECT_THAT(error_of([&] { data.fit({.l1_share = 2}); }), HasSubstr("L1 share 2"));
}

TEST(TargetModels, DoNotDependOnThreadsOrOnWhatIsReported) {
  const AwkwardTargets data;
  set_thread_count(1);
  const std::vector<TargetFit> full = data.fit({});
  set_thread_count(3);
  const std::vector<TargetFit> brief = data.fit({.summarise_losers = false, .test_replicates = false});
  set_thread_count(0);
  for (size_t t = 0; t < full.size(); ++t) {
    EXPECT_EQ(brief[t].chosen, full[t].chosen);
    EXPECT_THAT(summary_numbers(brief[t].best()),
                Pointwise(NanSensitiveDoubleNear(0), summary_numbers(full[t].best())));
    EXPECT_TRUE(std::isnan(brief[t].p_r));
  }
}

TEST(TargetModels, CallNothingOfConstantOrAbsentValues) {
  AwkwardTargets data;
  data.targets[0] = data.blood[1] = Numbers(AwkwardTargets::kSamples, kMissing);
  data.targets[2] = Numbers(AwkwardTargets::kSamples, 0.1);
  for (const ModelChoice choice : {ModelChoice::fractions, ModelChoice::genes}) {
    const std::vector<TargetFit> fits = data.fit({.choice = choice});
    for (size_t t = 0; t < 3; ++t) {
      EXPECT_EQ(fits[t].chosen, 0);
      EXPECT_FALSE(call_predictable(fits)[t].by_tests || call_predictable(fits)[t].by_medians);
    }
    EXPECT_TRUE(std::isnan(fits[0].best().averaged.intercept));
    EXPECT_EQ(fits[2].best().averaged.intercept, 0.1);
  }
}

TEST(Ratios, HaveTheStatedFamiliesNamesAndValues) {
  EXPECT_EQ(ratio_family(3, RatioFamily::published).size(), 35);
  EXPECT_EQ(ratio_family(9, RatioFamily::published).size(), 3476);
  EXPECT_EQ(ratio_family(9, RatioFamily::complete).size(), 3600);
  Names names;
  for (const Ratio& ratio : ratio_family(2, RatioFamily::published))
    names.push_back(ratio_name(ratio, {"A", "B"}));
  EXPECT_THAT(names, ElementsAre("A / (A + B)", "(A + B) / A", "(A - B) / A", "(A - B) / (A + B)"));
  EXPECT_THAT(ratio_values(ratio_family(2, RatioFamily::published), {{3, 0}, {1, 0}})[3],
              ElementsAre(2 / (4 + 1e-6), 0));
}

TEST(RatioScreens, CorrelationTestsEqualR) {
  // From cor.test in R 4.2.2, with exact = FALSE.
  const Numbers x{1, 2, 3, 5, 8, 13, 4, kMissing};
  const Numbers y{2, 1, 4, 3, 9, 7, 4, 5};
  const RatioAgreement both = screen_against_measured({x}, {y}, {}, {.permutations = 0})[0];
  EXPECT_NEAR(both.pearson.p, 0.031606332746, 1e-11);
  EXPECT_NEAR(both.spearman.p, 0.026916328843, 1e-11);
  EXPECT_TRUE(std::isnan(both.pearson.family_p));
  const RatioAgreement greater = screen_against_measured({x}, {differences(Numbers(8), y)}, {},
                                                         {.sides = Sides::greater, .permutations = 0})[0];
  EXPECT_NEAR(greater.pearson.p, 0.984196833627, 1e-11);
}

// Westfall and Young's p values from each shuffle's correlations, worked out afresh.
Numbers family_p_naively(const std::vector<Numbers>& x, const std::vector<Numbers>& y,
                         decltype(&pearson) correlate, const std::vector<Indices>& orders, Sides sides) {
  const auto statistics = [&](const Indices& order) {
    Numbers all;
    for (size_t k = 0; k < x.size(); ++k) {
      const double r = correlate(x[k], pick(y[k], order), {});
      all.push_back(sides == Sides::two ? std::abs(r) : r);
    }
    return all;
  };
  const Numbers observed = statistics(all_indices(x[0].size()));
  Numbers p(x.size(), 1);
  for (const Indices& order : orders) {
    const double largest = quantile(statistics(order), 1);
    for (size_t k = 0; k < p.size(); ++k) p[k] += largest >= observed[k] - 1e-5 ? 1 : 0;
  }
  for (size_t k = 0; k < p.size(); ++k)
    p[k] = std::isnan(observed[k]) ? kMissing : p[k] / static_cast<double>(orders.size() + 1);
  return p;
}

TEST(RatioScreens, CorrectedPValuesEqualANaiveVersion) {
  Random random(hash_of(5));
  const std::vector<Ratio> family = ratio_family(5, RatioFamily::complete);
  std::vector<Numbers> fractions = noise_features(5, 12, random);
  std::vector<Numbers> inferred = ratio_values(family, fractions);
  inferred[1] = Numbers(12, 0.1);
  for (double& value : inferred[2]) value = std::round(4 * value);
  fractions[1] = noise_features(1, 12, random)[0];
  const std::vector<Numbers> measured = ratio_values(family, fractions);
  std::vector<bool> positive;
  for (const double value : fractions[0]) positive.push_back(value > 0.5);
  const std::vector<Numbers> labels(family.size(), Numbers(positive.begin(), positive.end()));
  std::vector<Indices> orders(19);
  for (Indices& order : orders) order = random.permutation(12);
  for (const Sides sides : {Sides::two, Sides::greater}) {
    const ScreenOptions options{.sides = sides, .permutations = orders.size()};
    const auto classes = screen_against_classes(
        inferred, positive, [&](size_t d) { return pick(positive, orders[d]); }, options);
    const auto agreements =
        screen_against_measured(inferred, measured, [&](size_t d) { return orders[d]; }, options);
    std::array<Numbers, 3> ours;
    for (size_t k = 0; k < family.size(); ++k) {
      ours[0].push_back(classes[k].family_p);
      ours[1].push_back(agreements[k].pearson.family_p);
      ours[2].push_back(agreements[k].spearman.family_p);
    }
    Numbers by_class = family_p_naively(inferred, labels, spearman, orders, sides);
    by_class[1] = 1;  // a constant has an AUC, of one half
    EXPECT_EQ(ours[0], by_class);
    EXPECT_THAT(ours[1], Pointwise(NanSensitiveDoubleNear(0),
                                   family_p_naively(inferred, measured, pearson, orders, sides)));
    EXPECT_THAT(ours[2], Pointwise(NanSensitiveDoubleNear(0),
                                   family_p_naively(inferred, measured, spearman, orders, sides)));
  }
}

TEST(RatioScreens, CorrectedPValuesHoldTheirLevelOnNoise) {
  constexpr size_t kCohorts = 1000;
  Random random(hash_of(6));
  const std::vector<Ratio> family = ratio_family(3, RatioFamily::published);
  std::vector<bool> positive(8, true);
  positive.resize(20, false);
  const auto order = [&](size_t /*draw*/) { return random.permutation(20); };
  Numbers alarms(3);
  for (size_t cohort = 0; cohort < kCohorts; ++cohort) {
    std::vector<Numbers> fractions = noise_features(3, 20, random);
    fractions[0][3] = kMissing;
    const std::vector<Numbers> inferred = ratio_values(family, fractions);
    const auto classes = screen_against_classes(
        inferred, positive, [&](size_t d) { return pick(positive, order(d)); }, {.permutations = 19});
    const auto agreements = screen_against_measured(
        inferred, ratio_values(family, noise_features(3, 20, random)), order, {.permutations = 19});
    Numbers least(3, 1);
    for (size_t k = 0; k < family.size(); ++k) {
      least = {std::min(least[0], classes[k].family_p), std::min(least[1], agreements[k].pearson.family_p),
               std::min(least[2], agreements[k].spearman.family_p)};
    }
    for (size_t screen = 0; screen < 3; ++screen)
      alarms[screen] += least[screen] <= 0.05 ? 1.0 / kCohorts : 0;
  }
  EXPECT_THAT(alarms, Each(DoubleNear(0.05, 0.021)));  // three binomial standard errors
}

}  // namespace
}  // namespace phenoproof::blood_to_tumour
