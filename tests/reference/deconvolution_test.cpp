#include "harness/expression/deconvolution.hpp"

#include <cmath>

#include "harness/core/parallel.hpp"
#include "harness/expression/normalise.hpp"
#include "harness/expression/pseudobulk.hpp"
#include "harness/expression/simulator.hpp"
#include "harness/numerics/support_vectors.hpp"
#include "tests/support/expression.hpp"

namespace phenoproof {
namespace {

class MixturesAgainstR : public testing::Test {
 protected:
  static Numbers column(const std::string& table, const std::string& name) {
    return numbers_of(read_records(source_folder() / "tests/reference/mixtures" / (table + ".csv")), name);
  }
  static std::vector<Numbers> columns(const std::string& table, const std::string& prefix) {
    std::vector<Numbers> all;
    for (int k = 1; k <= 4; ++k) all.push_back(column(table, prefix + std::to_string(k)));
    return all;
  }

  std::vector<Numbers> levels = columns("genes", "type");
  std::vector<Numbers> mixtures = columns("genes", "mixture");
};

// Either solver may stop anywhere within its tolerance.
constexpr double kSolverTolerance = 1e-3;

TEST_F(MixturesAgainstR, SupportVectors) {
  levels.push_back(mixtures[0]);
  for (Numbers& values : levels) {
    for (double& value : values) value = std::log1p(value);
  }
  testing::internal::CaptureStdout();
  const LinearFit fit = fit_support_vectors({levels.begin(), levels.end() - 1}, levels.back(), 0.5);
  EXPECT_THAT(testing::internal::GetCapturedStdout(), IsEmpty());
  Numbers ours{fit.intercept};
  append(ours, fit.slopes);
  const double worst = largest_difference(ours, column("coefficients", "value"));
  std::cout << "coefficients within " << worst << '\n';
  EXPECT_LT(worst, kSolverTolerance);
}

TEST_F(MixturesAgainstR, FractionsOnAnyNumberOfThreads) {
  const std::vector<Numbers> theirs = columns("fractions", "mixture");
  std::vector<Numbers> ours(mixtures.size());
  set_thread_count(3);
  parallel_for(ours.size(), [&](size_t k) { ours[k] = deconvolve(levels, mixtures[k]); });
  set_thread_count(1);
  for (size_t k = 0; k < ours.size(); ++k) {
    EXPECT_EQ(deconvolve(levels, mixtures[k]), ours[k]);
    const double worst = largest_difference(ours[k], theirs[k]);
    std::cout << "fractions within " << worst << '\n';
    EXPECT_LT(worst, kSolverTolerance);
  }
  set_thread_count(0);
}

TEST(Deconvolution, IsMissingWhenNothingFits) {
  const std::vector<Numbers> levels{{1, 2, 3, 4}, {2, 3, 5, 6}};
  for (const Numbers& mixture : std::vector<Numbers>{{5, 5, 5, 5}, {9, 7, 4, 2}, {1, kMissing, 3, 4}})
    EXPECT_THAT(deconvolve(levels, mixture), ElementsAre(testing::IsNan(), testing::IsNan()));
  EXPECT_THAT(deconvolve({{}}, {}), ElementsAre(testing::IsNan()));
}

TEST(Deconvolution, ASignatureHoldsTheMeansOfTheTopMarkers) {
  Dense values(3, {1, 2, 6, 1});
  append(values, Dense(3, {1, 0, 1, 8}));
  values.push_back({90, 0, 0, 0});
  const Column types(Names{"B", "B", "B", "T", "T", "T", ""});
  const SignatureMatrix signature = derive_signature_matrix(cells_of(values), types, 1);
  EXPECT_THAT(signature.types, ElementsAre("B", "T"));
  EXPECT_THAT(signature.genes, ElementsAre("G00001", "G00003"));
  EXPECT_THAT(signature.levels, ElementsAre(Pointwise(DoubleNear(1e-9), Numbers{2000, 1000}),
                                            Pointwise(DoubleNear(1e-9), Numbers{0, 8000})));
  EXPECT_THAT(error_of([&] { derive_signature_matrix(cells_of(values, Scale::scaled), types, 1); }),
              HasSubstr("'scaled'"));
}

TEST(Deconvolution, RecoversTheFractionsOfOtherCells) {
  const auto cohort = [](size_t number) {
    return cells_of(simulate_cohort({.cohort = number,
                                     .patients = 8,
                                     .samples_per_patient = 1,
                                     .cells = 2400,
                                     .genes = 600,
                                     .patient_effect = 0,
                                     .cohort_effect = 0}));
  };
  const Cells reference = cohort(1);
  const SignatureMatrix signature =
      derive_signature_matrix(reference, reference.cohort->metadata.at("cell_type"), 20);
  const Cells mixed = cohort(2);
  const Column& types = mixed.cohort->metadata.at("cell_type");
  ASSERT_EQ(types.levels(), signature.types);
  const Names& all = mixed.cohort->genes;
  Indices genes;
  for (const std::string& gene : signature.genes)
    genes.push_back(static_cast<uint32_t>(std::ranges::find(all, gene) - all.begin()));
  const std::vector<Indices> samples = mixed.by_sample();
  const Profiles bulk = pooled(linear_values(mixed.matrix, mixed.scale), samples, Pooling::mean);
  Numbers errors;
  for (size_t k = 0; k < samples.size(); ++k) {
    Numbers truth(signature.types.size());
    for (const uint32_t cell : samples[k])
      truth[types.codes()[cell]] += 1 / static_cast<double>(samples[k].size());
    for (const double error :
         differences(deconvolve(signature.levels, pick(bulk.dense_row(k), genes)), truth))
      errors.push_back(std::abs(error));
  }
  std::cout << "mean error " << mean(errors) << ", largest " << quantile(errors, 1) << '\n';
  // With no bias of genes between patients or cohorts, only the sampling of cells and counts is left.
  EXPECT_LT(mean(errors), 0.02);
  EXPECT_THAT(errors, Each(testing::Lt(0.1)));
}

}  // namespace
}  // namespace phenoproof
