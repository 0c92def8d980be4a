#include <hwy/targets.h>

#include <cmath>

#include "harness/core/random.hpp"
#include "harness/io/delimited.hpp"
#include "harness/numerics/roc.hpp"
#include "methods/centroid/elimination.hpp"
#include "tests/support/support.hpp"

namespace phenoproof::centroid {
namespace {

struct LabelledGenes {
  Names names;
  std::vector<Numbers> genes;
  std::vector<bool> positive;
};

std::vector<Record> cancerclass_table(const std::string& name, const Record& wanted = {}) {
  return read_records(expected_outputs() / "centroid-signature" / name, wanted);
}

// The samples with a response, and those of the fixed genes that the cohort has.
LabelledGenes response_cohort(const std::string& name) {
  const Path folder = real_data() / "bulk" / name;
  DelimitedReader reader(folder / "expression.csv.gz");
  LabelledGenes cohort;
  Indices columns;
  for (const Record& sample : read_records(folder / "clinical.csv.gz")) {
    if (sample.at("response") != "R" && sample.at("response") != "NR") continue;
    cohort.positive.push_back(sample.at("response") == "NR");
    const auto& header = reader.header();
    columns.push_back(static_cast<uint32_t>(std::ranges::find(header, sample.at("sample")) - header.begin()));
  }
  std::map<std::string, Numbers> wanted;
  for (const Record& gene : cancerclass_table("genes.csv")) wanted[gene.at("gene")] = {};
  while (reader.next()) {
    const auto found = wanted.find(std::string(reader.fields()[0]));
    if (found == wanted.end()) continue;
    for (const uint32_t column : columns)
      found->second.push_back(std::stod(std::string(reader.fields().at(column))));
  }
  for (const auto& [gene, values] : wanted) {
    if (values.empty()) continue;
    cohort.names.push_back(gene);
    cohort.genes.push_back(values);
  }
  return cohort;
}

Scores resubstituted(const std::vector<Numbers>& genes, const std::vector<bool>& positive,
                     Distance distance) {
  return score_samples(fit_centroids(genes, positive), genes, distance);
}

void expect_cancerclass(const std::string& run, const Scores& scores) {
  const std::vector<Record> expected = cancerclass_table("scores.csv", {{"run", run}});
  EXPECT_THAT(scores.z, Pointwise(DoubleNear(1e-9), numbers_of(expected, "z"))) << run;
  EXPECT_THAT(scores.zeta, Pointwise(DoubleNear(1e-9), numbers_of(expected, "zeta"))) << run;
  EXPECT_THAT(scores.ratio, Pointwise(DoubleNear(1e-9), numbers_of(expected, "ratio"))) << run;
}

TEST(Centroid, FitsAndScoresAsCancerclass) {
  REQUIRE_REAL_DATA();
  const auto [names, genes, positive] = response_cohort("imvigor210-bladder");
  const std::vector<Record> fit = cancerclass_table("fit.csv");
  const Ranking ranking = rank_genes(genes, positive);
  const Centroids centroids = fit_centroids(pick(genes, ranking.order), positive);
  EXPECT_THAT(pick(ranking.p, ranking.order), Pointwise(DoubleNear(1e-12), numbers_of(fit, "welch_p")));
  EXPECT_THAT(centroids.positive, Pointwise(DoubleNear(1e-12), numbers_of(fit, "mean_NR")));
  EXPECT_THAT(centroids.negative, Pointwise(DoubleNear(1e-12), numbers_of(fit, "mean_R")));
  for (size_t k = 0; k < kDistanceNames.size(); ++k)
    expect_cancerclass("resub_" + kDistanceNames[k],
                       resubstituted(genes, positive, static_cast<Distance>(k)));
  expect_cancerclass("loo_cor", leave_one_out_scores(genes, positive, Distance::cor));
  expect_cancerclass("loo_cor_top10", leave_one_out_scores(genes, positive, Distance::cor, 10));
}

TEST(Centroid, TransfersAsCancerclass) {
  REQUIRE_REAL_DATA();
  const LabelledGenes liu = response_cohort("liu-melanoma");
  const LabelledGenes hugo = response_cohort("hugo-melanoma");
  const auto shared = [](const LabelledGenes& own, const LabelledGenes& other) {
    return pick(own.genes, indices_where(own.names.size(), [&](size_t gene) {
                  return std::ranges::binary_search(other.names, own.names[gene]);
                }));
  };
  expect_cancerclass("liu_to_hugo", score_samples(fit_centroids(shared(liu, hugo), liu.positive),
                                                  shared(hugo, liu), Distance::cor));
  expect_cancerclass("hugo_resub", resubstituted(shared(hugo, liu), hugo.positive, Distance::cor));
}

TEST(Centroid, EliminatesAsALoopOverCancerclass) {
  REQUIRE_REAL_DATA();
  const auto [names, genes, positive] = response_cohort("imvigor210-bladder");
  for (const bool leave_one_out : {false, true}) {
    const auto expected = cancerclass_table(leave_one_out ? "elimination_loo.csv" : "elimination_resub.csv");
    const auto path = eliminate_genes(pick(genes, all_indices(leave_one_out ? 8 : 47)), positive,
                                      {.leave_one_out = leave_one_out});
    ASSERT_EQ(path.size(), expected.size());
    for (size_t step = 0; step < path.size(); ++step) {
      EXPECT_NEAR(path[step].auc, std::stod(expected[step].at("auc")), 1e-14);
      if (step == 0) continue;
      EXPECT_EQ(names[path[step].dropped], expected[step].at("removed"));
      EXPECT_EQ(path[step].tied, std::stoul(expected[step].at("n_tied")));
    }
  }
}

// Sample 0 is constant. Samples 1 and 2 differ in gene 0 alone, as sample 3 does from a constant.
LabelledGenes awkward_genes(size_t count) {
  Random random(hash_of(count));
  LabelledGenes data{.genes = std::vector<Numbers>(count)};
  for (size_t i = 0; i < 29; ++i) data.positive.push_back(i % 3 == 1);
  for (size_t gene = 0; gene < count; ++gene) {
    Numbers& values = data.genes[gene];
    const double level = 5 + random.normal();
    for (size_t i = 0; i < data.positive.size(); ++i) values.push_back(level + random.normal());
    values[0] = 0;
    if (gene == 0) continue;
    values[2] = values[1];
    values[3] = 4.1;
  }
  return data;
}

EliminationStep refitted_step(const LabelledGenes& data, const Indices& list,
                              const EliminationOptions& options) {
  const std::vector<Numbers> genes = pick(data.genes, list);
  const Numbers z = (options.leave_one_out ? leave_one_out_scores(genes, data.positive, options.distance)
                                           : resubstituted(genes, data.positive, options.distance))
                        .z;
  const Indices scored = indices_where(z.size(), [&](size_t i) { return !std::isnan(z[i]); });
  return {kAbsent, RankedScores(pick(z, scored), pick(data.positive, scored)).auc(), 0,
          z.size() - scored.size()};
}

std::vector<EliminationStep> refitted_path(const LabelledGenes& data, const EliminationOptions& options) {
  Indices left = all_indices(data.genes.size());
  std::vector path{refitted_step(data, left, options)};
  while (left.size() > kFewestGenes) {
    EliminationStep best{.auc = -1};
    for (const uint32_t gene : left) {
      Indices shorter = left;
      std::erase(shorter, gene);
      const EliminationStep step = refitted_step(data, shorter, options);
      if (step.auc > best.auc) best = {gene, step.auc, 0, step.unscored};
      if (step.auc == best.auc) ++best.tied;
    }
    path.push_back(best);
    std::erase(left, best.dropped);
  }
  return path;
}

auto fields_of(const std::vector<EliminationStep>& path) {
  std::vector<std::tuple<uint32_t, double, size_t, size_t>> fields;
  for (const auto& [dropped, auc, tied, unscored] : path) fields.emplace_back(dropped, auc, tied, unscored);
  return fields;
}

TEST(Centroid, EliminatesAsRefittingDoesOnEveryInstructionSet) {
  for (const size_t count : {4, 5, 12}) {
    const LabelledGenes data = awkward_genes(count);
    for (size_t k = 0; k < 2 * kDistanceNames.size(); ++k) {
      const EliminationOptions options{static_cast<Distance>(k / 2), k % 2 == 1};
      const auto expected = fields_of(refitted_path(data, options));
      for (const int64_t target : hwy::SupportedAndGeneratedTargets()) {
        hwy::SetSupportedTargetsForTest(target);
        EXPECT_EQ(fields_of(eliminate_genes(data.genes, data.positive, options)), expected)
            << k << " " << hwy::TargetName(target);
      }
      hwy::SetSupportedTargetsForTest(0);
    }
  }
}

TEST(Centroid, StopsEliminatingAtASize) {
  const auto [names, genes, positive] = awkward_genes(12);
  const auto whole = eliminate_genes(genes, positive);
  const auto part = eliminate_genes(genes, positive, {.stop_at = 7});
  EXPECT_EQ(fields_of(part), fields_of({whole.begin(), whole.begin() + 6}));
  EXPECT_EQ(eliminate_genes(pick(genes, genes_left(whole, 12, 7)), positive)[0].auc, part.back().auc);
  EXPECT_EQ(eliminate_genes(genes, positive, {.stop_at = 99}).size(), 1);
}

TEST(Centroid, ChoosesGenesWithoutTheSampleThatItScores) {
  auto [names, genes, positive] = awkward_genes(12);
  genes[5] = Numbers(positive.size(), 0.3);
  genes[5][7] = 9;
  const Numbers found = leave_one_out_scores(genes, positive, Distance::euclidean, 4).z;
  for (uint32_t sample = 0; sample < positive.size(); ++sample) {
    const Indices others = indices_where(positive.size(), [&](size_t i) { return i != sample; });
    std::vector<Numbers> training;
    for (const Numbers& gene : genes) training.push_back(pick(gene, others));
    const Indices top = pick(rank_genes(training, pick(positive, others)).order, all_indices(4));
    const Centroids centroids = fit_centroids(pick(training, top), pick(positive, others));
    EXPECT_NEAR(found[sample], score_samples(centroids, pick(genes, top), Distance::euclidean).z[sample],
                1e-12);
  }
}

TEST(Centroid, ScoresNothingThatItCannot) {
  const std::vector<Numbers> genes{{0.1, 1, 2, 1}, {0.1, 2, 5, 3}, {0.1, 4, 3, 9}};
  const std::vector<bool> positive{true, true, false, false};
  EXPECT_THAT(resubstituted(genes, positive, Distance::cor).z,
              ElementsAre(testing::IsNan(), testing::Gt(0), testing::Lt(0), testing::Gt(0)));
  const std::vector<Numbers> alike{{1, 2, 2, 1}, {3, 5, 5, 3}, {0, 9, 9, 0}, {4, 4, 4, 4}};
  EXPECT_THAT(resubstituted(alike, positive, Distance::cor).ratio, Each(testing::IsNan()));
  EXPECT_THAT(fields_of(eliminate_genes(alike, positive)).at(1),
              testing::FieldsAre(0, testing::IsNan(), 4, 4));
  EXPECT_THAT(error_of([&] { eliminate_genes({genes[0], genes[1]}, positive); }),
              HasSubstr("at least 3 genes"));
  EXPECT_THAT(error_of([&] { leave_one_out_scores(genes, {true, false, false, false}, Distance::cor); }),
              HasSubstr("at least 2"));
}

}  // namespace
}  // namespace phenoproof::centroid
