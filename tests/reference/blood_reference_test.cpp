#include "harness/numerics/correlation.hpp"
#include "harness/numerics/multiplicity.hpp"
#include "methods/blood_to_tumour/partners.hpp"
#include "methods/blood_to_tumour/ratio_screens.hpp"
#include "methods/blood_to_tumour/ratios.hpp"
#include "methods/blood_to_tumour/target_models.hpp"
#include "tests/support/support.hpp"

// The kernels against the authors' scripts on their data. Tolerances allow for the early stop of their
// solver.
namespace phenoproof::blood_to_tumour {
namespace {

using Records = std::vector<Record>;

// The first nine are also in blood.
const Names kTumourTypes{"CD8T", "DC",     "HelpT", "MemoryB",  "Monocytes",  "NaiveB",
                         "NK",   "Plasma", "RegT",  "CyclingT", "Macrophages"};
const Names kTumourColumns{"Cytotoxic.space.T.space.cells",
                           "DC",
                           "Helper.space.T.space.cells",
                           "Memory.space.B.space.cells",
                           "Monocytes",
                           "Naive.space.B.space.cells",
                           "NK.space.cells",
                           "Plasma.space.cells",
                           "Regulatory.space.T.space.cells",
                           "Cycling.space.T.space.cells",
                           "Macrophages"};
const Names kFractionModels{"None", "HPV", "Sex", "Age", "Tobacco", "Alcohol"};
const Names kGeneModels{"None", "Alcohol", "Sex", "Age", "HPV", "Tobacco"};
const Names kValidatedTypes{"HelpT", "Macrophages", "MemoryB", "NaiveB", "Plasma", "RegT"};
const Names kValidationPatients{"HNSCC2_P18", "HNSCC2_P23", "HNSCC2_P24", "HNSCC2_P29", "HNSCC2_P32"};
const std::string kFirstBlood = "PBMC_clinical_info.csv";
const std::string kSecondBlood = "PBMC_clinical_info_trainAndTest.csv";

Records blood_expected(const std::string& file, const Record& wanted = {}) {
  return read_records(expected_outputs() / "blood-to-tumour" / file, wanted);
}

double field_of(const Record& row, const std::string& column) { return numbers_of({row}, column)[0]; }

uint32_t place_in(const Names& names, const std::string& name) {
  return static_cast<uint32_t>(position_of(names, name).value());
}

Names training_patients() {
  Names names;
  for (int number = 1; number <= 26; ++number) {
    if (number != 5) names.push_back(fmt::format("HNSCC_P{}", number));
  }
  return names;
}

Names outcome_patients() {
  Names names;
  for (const Record& row : blood_expected("predicted_fractions.csv")) names.push_back(row.at(""));
  return names;
}

Records patient_rows(const std::string& file, const Names& patients, const std::string& id = "patient_id") {
  Records rows(patients.size());
  for (const Record& row : read_records(real_data() / "timep/input" / file)) {
    if (const auto place = position_of(patients, row.at(id))) rows[*place] = row;
  }
  return rows;
}

std::vector<Numbers> type_fractions(const Records& rows, size_t types = kTumourTypes.size()) {
  std::vector<Numbers> fractions;
  for (size_t type = 0; type < types; ++type) fractions.push_back(numbers_of(rows, kTumourColumns[type]));
  return fractions;
}

std::vector<CovariateBlock> clinical_blocks(const Records& rows, const Names& models) {
  const auto is = [&](const std::string& column, const std::string& level) {
    Numbers flags;
    for (const Record& row : rows) flags.push_back(row.at(column) == level ? 1 : 0);
    return flags;
  };
  const std::map<std::string, CovariateBlock> all{
      {"HPV", {is("hpv_status", "HPV_positive")}},
      {"Sex", {is("Sex", "Male")}},
      {"Age", {numbers_of(rows, "Age")}},
      {"Tobacco", {is("TobaccoUse", "Former"), is("TobaccoUse", "No"), is("TobaccoUse", "Yes")}},
      {"Alcohol", {is("AlcoholUse", "No"), is("AlcoholUse", "Occasional")}}};
  std::vector<CovariateBlock> blocks;
  for (size_t m = 1; m < models.size(); ++m) blocks.push_back(all.at(models[m]));
  return blocks;
}

struct PublishedFractions {
  PublishedFractions() {
    for (const std::string& type : kTumourTypes) {
      expected.push_back(blood_expected("fraction_models.csv", {{"tumour_type", type}}).at(0));
      partners.push_back(place_in(kTumourTypes, expected.back().at("blood_type")));
    }
    const Records blood = patient_rows(kFirstBlood, training_patients());
    fits =
        fit_targets(type_fractions(patient_rows("TIL_info.csv", training_patients())), type_fractions(blood),
                    partners, clinical_blocks(blood, kFractionModels), published_splits(25, {}));
  }

  std::vector<Numbers> predict(const std::string& file, const Names& patients) const {
    const Records rows = patient_rows(file, patients);
    const std::vector<CovariateBlock> blocks = clinical_blocks(rows, kFractionModels);
    std::vector<Numbers> predicted;
    for (size_t t = 0; t < fits.size(); ++t) {
      CovariateBlock columns{numbers_of(rows, kTumourColumns[partners[t]])};
      if (fits[t].chosen > 0) append(columns, blocks[fits[t].chosen - 1]);
      const RawModel model = on_raw_columns(fits[t].best().averaged);
      Numbers& values = predicted.emplace_back(rows.size(), model.intercept);
      for (size_t j = 0; j < columns.size(); ++j) {
        for (size_t i = 0; i < rows.size(); ++i) values[i] += model.slopes[j] * columns[j][i];
      }
    }
    return predicted;
  }

  Records expected;
  Indices partners;
  std::vector<TargetFit> fits;
};

void expect_summary(const ModelSummary& ours, const Record& row) {
  EXPECT_NEAR(ours.mean_r, field_of(row, "mean_r"), 1e-3);
  EXPECT_NEAR(ours.median_r, field_of(row, "median_r"), 1e-3);
  EXPECT_NEAR(ours.mean_nmae, field_of(row, "mean_nmae"), 1e-3);
  EXPECT_NEAR(ours.median_nmae, field_of(row, "median_nmae"), 1e-3);
}

TEST(BloodReference, ChoosingPartnersInsideEachSplitLowersTheCorrelations) {
  REQUIRE_REAL_DATA();
  const PublishedFractions published;
  const Records rows = patient_rows(kFirstBlood, training_patients());
  const std::vector<Numbers> blood = type_fractions(rows, 9);
  const std::vector<Numbers> tumour = type_fractions(patient_rows("TIL_info.csv", training_patients()));
  const std::vector<CovariateBlock> blocks = clinical_blocks(rows, kFractionModels);
  const Splits splits = published_splits(25, {});
  for (size_t t = 0; t < tumour.size(); ++t) {
    const ReplicateDesign design(
        published.fits[t].chosen > 0 ? blocks[published.fits[t].chosen - 1] : CovariateBlock{},
        all_indices(25), splits);
    std::vector<Numbers> by_partner;
    for (const Numbers& type : blood)
      by_partner.push_back(design.fit(tumour[t], ScaledColumn(type, splits), {0.0005, 0.0005}).r);
    Numbers inside;
    for (size_t s = 0; s < splits.size(); ++s) {
      const Indices tested = invert(splits[s], 25);
      const Indices training = indices_where(25, [&](size_t i) { return tested[i] == kAbsent; });
      Numbers r;
      for (const Numbers& type : blood) r.push_back(pearson(pick(type, training), pick(tumour[t], training)));
      const auto best = static_cast<size_t>(std::ranges::max_element(r) - r.begin());
      inside.push_back(by_partner[t < r.size() && r[t] > 0.9 * r[best] ? t : best][s]);
    }
    EXPECT_NEAR(median(inside),
                field_of(blood_expected("selection_leak.csv", {{"tumour_type", kTumourTypes[t]}}).at(0),
                         "median_r_partner_inside_split"),
                0.01)
        << kTumourTypes[t];
  }
}

TEST(BloodReference, ThePublishedCallsPassShuffledTumours) {
  REQUIRE_REAL_DATA();
  const Records rows = patient_rows(kFirstBlood, training_patients());
  const std::vector<Numbers> blood = type_fractions(rows, 9);
  const std::vector<Numbers> tumour = type_fractions(patient_rows("TIL_info.csv", training_patients()));
  const Indices own = invert(all_indices(9), tumour.size());
  Numbers calls;
  for (size_t draw = 0; draw < 40; ++draw) {
    Random random(hash_of(draw));
    const Indices order = random.permutation(25);
    std::vector<Numbers> shuffled;
    Indices partners;
    for (const Numbers& type : tumour) shuffled.push_back(pick(type, order));
    for (const Partner& partner : choose_partners(shuffled, blood, own, all_indices(25), random, {200}))
      partners.push_back(partner.chosen);
    for (const TargetFit& fit : fit_targets(shuffled, blood, partners, clinical_blocks(rows, kFractionModels),
                                            published_splits(25, {5, {1}, 200})))
      calls.push_back(
          fit.best().mean_r > 0.3 && fit.best().mean_nmae < 1 && fit.p_r < 0.05 && fit.p_nmae < 0.05 ? 1 : 0);
  }
  EXPECT_NEAR(mean(calls), 0.38, 0.1);
}

TEST(BloodReference, SplitsAreThePublishedOnes) {
  REQUIRE_REAL_DATA();
  const auto recorded = [](const std::string& file) {
    Splits splits;
    for (const Record& row : blood_expected(file)) {
      Indices& test = splits.emplace_back();
      for (int k = 1; k <= 5; ++k)
        test.push_back(static_cast<uint32_t>(field_of(row, fmt::format("test{}", k))));
    }
    return splits;
  };
  EXPECT_EQ(published_splits(25, {}), recorded("splits_seed1.csv"));
  EXPECT_EQ(published_splits(25, {.keys = all_indices(10), .splits_per_key = 10}),
            recorded("splits_gene_demo.csv"));
}

TEST(BloodReference, Partners) {
  REQUIRE_REAL_DATA();
  Indices own = all_indices(9);
  own.resize(11, kAbsent);
  const std::vector<Partner> partners =
      choose_partners(type_fractions(patient_rows("TIL_info.csv", training_patients())),
                      type_fractions(patient_rows(kFirstBlood, training_patients()), 9), own, all_indices(25),
                      Random(hash_of(1)));
  for (size_t t = 0; t < own.size(); ++t) {
    SCOPED_TRACE(kTumourTypes[t]);
    const Record row = blood_expected("partner_choice.csv", {{"tumour_type", kTumourTypes[t]}}).at(0);
    const Numbers& r = partners[t].median_r;
    EXPECT_EQ(kTumourTypes[partners[t].chosen],
              row.at(field_of(row, "runs_of_20_agreeing") > 10 ? "authors_partner" : "other_choices"));
    EXPECT_NEAR(std::ranges::max(r), field_of(row, "best_median_r"), 0.05);
    if (own[t] == kAbsent) continue;
    EXPECT_NEAR(r[own[t]], field_of(row, "own_type_median_r"), 0.05);
  }
}

TEST(BloodReference, ChosenFractionModels) {
  REQUIRE_REAL_DATA();
  const PublishedFractions study;
  const std::vector<Predictability> calls = call_predictable(study.fits);
  Names unpredictable;
  for (size_t t = 0; t < calls.size(); ++t) {
    SCOPED_TRACE(kTumourTypes[t]);
    const Record& row = study.expected[t];
    const auto listed = [&](const std::string& column) {
      Numbers values;
      for (const std::string& word : split_words(row.at(column), ";"))
        values.push_back(parse_number(word).value());
      return values;
    };
    EXPECT_EQ(kFractionModels[study.fits[t].chosen], row.at("covariate"));
    expect_summary(study.fits[t].best(), row);
    const StandardisedModel& model = study.fits[t].best().averaged;
    EXPECT_NEAR(model.intercept, field_of(row, "intercept"), 1e-9);
    EXPECT_THAT(model.weights, Pointwise(DoubleNear(1e-4), listed("weights")));
    EXPECT_THAT(model.centres, Pointwise(DoubleNear(1e-8), listed("centres")));
    EXPECT_THAT(model.scales, Pointwise(DoubleNear(1e-8), listed("scales")));
    EXPECT_NEAR(std::log(calls[t].q_r / field_of(row, "q_r")), 0, 0.05);
    EXPECT_NEAR(std::log(calls[t].q_nmae / field_of(row, "q_nmae")), 0, 0.05);
    EXPECT_TRUE(calls[t].by_medians);
    if (!calls[t].by_tests) unpredictable.push_back(kTumourTypes[t]);
  }
  EXPECT_THAT(unpredictable, ElementsAre("NaiveB", "RegT", "Macrophages"));
}

TEST(BloodReference, AllFractionModelsAndPredictions) {
  REQUIRE_REAL_DATA();
  const PublishedFractions study;
  const Records rows = blood_expected("fraction_all_models.csv");
  ASSERT_EQ(rows.size(), 66);
  for (const Record& row : rows) {
    SCOPED_TRACE(row.at("tumour_type") + " " + row.at("covariate"));
    const TargetFit& fit = study.fits[place_in(kTumourTypes, row.at("tumour_type"))];
    expect_summary(fit.models[place_in(kFractionModels, row.at("covariate"))], row);
  }
  const std::vector<Numbers> ours = study.predict(kSecondBlood, outcome_patients());
  const std::vector<Numbers> theirs = type_fractions(blood_expected("predicted_fractions.csv"));
  for (size_t t = 0; t < ours.size(); ++t) EXPECT_THAT(ours[t], Pointwise(DoubleNear(1e-5), theirs[t]));
}

TEST(BloodReference, GeneCalls) {
  REQUIRE_REAL_DATA();
  const Names patients = training_patients();
  const std::vector<CovariateBlock> blocks =
      clinical_blocks(patient_rows(kFirstBlood, patients), kGeneModels);
  const Splits splits = published_splits(25, {.keys = all_indices(10), .splits_per_key = 10});
  std::map<Names, Numbers> profiles;
  for (const Record& row : blood_expected("gene_pairs_recovered.csv")) {
    Numbers& values = profiles[{row.at("tumour_cell_type"), row.at("compartment"), row.at("gene")}];
    for (const std::string& patient : patients) values.push_back(field_of(row, patient));
  }
  size_t predictable = 0;
  for (const std::string& type : kTumourColumns) {
    const Records rows = blood_expected("gene_demo_calls.csv", {{"tumour_cell_type", type}});
    std::vector<Numbers> tumour;
    std::vector<Numbers> blood;
    for (const Record& row : rows) {
      tumour.push_back(profiles.at({type, "tumour", row.at("gene")}));
      blood.push_back(profiles.at({type, "blood", row.at("gene")}));
    }
    const std::vector<TargetFit> fits =
        fit_targets(tumour, blood, all_indices(rows.size()), blocks, splits, {.choice = ModelChoice::genes});
    const std::vector<Predictability> calls = call_predictable(fits);
    for (size_t g = 0; g < rows.size(); ++g) {
      SCOPED_TRACE(type + " " + rows[g].at("gene"));
      EXPECT_EQ(kGeneModels[fits[g].chosen], rows[g].at("confounder_best"));
      EXPECT_NEAR(fits[g].best().mean_r, field_of(rows[g], "pcc_best"), 1e-3);
      EXPECT_NEAR(fits[g].best().mean_nmae / field_of(rows[g], "NMAE_best"), 1, 1e-3);
      EXPECT_EQ(calls[g].by_tests, rows[g].at("predictable") == "1");
      predictable += calls[g].by_tests ? 1 : 0;
    }
  }
  EXPECT_EQ(predictable, 18);
}

// Of the outcome patients who have that outcome.
std::vector<ScreenedRatio> screen_response(std::vector<Numbers> ratios, const std::string& outcome,
                                           Sides sides) {
  Indices known;
  std::vector<bool> positive;
  const Records rows = patient_rows("GSE200996_PatientOutcome.csv", outcome_patients(), "Pat. ID");
  for (uint32_t i = 0; i < rows.size(); ++i) {
    const std::string& recist = rows[i].at("RECIST response excluding non measurable");
    const double percent = field_of(rows[i], "Pathological response %");
    if (outcome == "RECIST" ? recist == "not measurable" : std::isnan(percent)) continue;
    known.push_back(i);
    positive.push_back(outcome == "RECIST" ? recist == "response" : percent >= 10);
  }
  for (Numbers& values : ratios) values = pick(values, known);
  return screen_against_classes(ratios, positive, {}, {.sides = sides, .permutations = 0});
}

TEST(BloodReference, ResponseAucs) {
  REQUIRE_REAL_DATA();
  const std::map<std::string, std::vector<Numbers>> cohorts{
      {"GSE200996 inferred tumour", type_fractions(blood_expected("predicted_fractions.csv"))},
      {"GSE200996 blood", type_fractions(patient_rows(kSecondBlood, outcome_patients()))}};
  const RatioTerm b_less_t{3, 8, true};
  const std::map<std::string, Ratio> scores{{"(B-T)/(B+T)", {b_less_t, {3, 8}}},
                                            {"(B-T)/(T+Plasma)", {b_less_t, {7, 8}}},
                                            {"B/(T+Plasma)", {{3}, {7, 8}}},
                                            {"(B-T)/HelpT", {b_less_t, {2}}},
                                            {"(B-T)/(HelpT+T)", {b_less_t, {2, 8}}}};
  size_t checked = 0;
  for (const std::string outcome : {"RECIST", "pathological_ge10"}) {
    for (const Record& row : blood_expected("response_auc.csv", {{"outcome", outcome}})) {
      if (!cohorts.contains(row.at("cohort"))) continue;
      const std::vector<Numbers> values =
          ratio_values({scores.at(row.at("score"))}, cohorts.at(row.at("cohort")));
      const ScreenedRatio greater = screen_response(values, outcome, Sides::greater)[0];
      EXPECT_NEAR(greater.value, field_of(row, "auc"), 1e-9);
      EXPECT_NEAR(greater.p, field_of(row, "p_greater"), 1e-9);
      EXPECT_NEAR(screen_response(values, outcome, Sides::two)[0].p, field_of(row, "p_two_sided"), 1e-9);
      ++checked;
    }
  }
  EXPECT_EQ(checked, 12);
}

void expect_screen(const std::vector<Numbers>& ratios, const std::string& family) {
  SCOPED_TRACE(family);
  const Record row = blood_expected("ratio_screen.csv", {{"family", family}}).at(0);
  EXPECT_EQ(ratios.size(), field_of(row, "ratios"));
  Numbers passes(ratios.size());
  for (const std::string outcome : {"RECIST", "pathological"}) {
    Numbers aucs;
    Numbers p;
    for (const ScreenedRatio& ratio : screen_response(ratios, outcome, Sides::greater)) {
      passes[p.size()] += ratio.p < 0.05 ? 1 : 0;
      aucs.push_back(ratio.value);
      p.push_back(ratio.p);
    }
    const std::string name = lower_case(outcome);
    EXPECT_EQ(std::ranges::count_if(p, [](double value) { return value < 0.05; }),
              field_of(row, name + "_p_greater_lt05"));
    EXPECT_NEAR(quantile(aucs, 1), field_of(row, "max_auc_" + name), 1e-6);
    EXPECT_NEAR(quantile(adjust_p_values(p, Adjustment::benjamini_hochberg), 0),
                field_of(row, "min_bh_q_" + name), 1e-6);
  }
  EXPECT_EQ(std::ranges::count(passes, 2), field_of(row, "both_greater"));
}

TEST(BloodReference, BloodRatioScreen) {
  REQUIRE_REAL_DATA();
  expect_screen(ratio_values(ratio_family(9, RatioFamily::published),
                             type_fractions(patient_rows(kSecondBlood, outcome_patients()))),
                "blood, 9 types");
}

TEST(BloodReference, TumourRatioScreens) {
  REQUIRE_REAL_DATA();
  Indices types;
  for (const std::string& type : kValidatedTypes) types.push_back(place_in(kTumourTypes, type));
  const auto ratios_of = [&](const std::vector<Numbers>& fractions) {
    return ratio_values(ratio_family(6, RatioFamily::published), pick(fractions, types));
  };
  const PublishedFractions study;
  const auto agreement = [&](const std::string& file, const Names& patients) {
    return screen_against_measured(ratios_of(study.predict(file, patients)),
                                   ratios_of(type_fractions(patient_rows("TIL_info.csv", patients))), {},
                                   {.permutations = 0});
  };
  const auto agrees = [](const RatioAgreement& ratio) {
    return ratio.pearson.value > 0.3 && ratio.spearman.value > 0.3 && ratio.pearson.p < 0.05 &&
           ratio.spearman.p < 0.05;
  };
  const std::vector<Numbers> inferred = ratios_of(type_fractions(blood_expected("predicted_fractions.csv")));
  const std::vector<RatioAgreement> training = agreement(kFirstBlood, training_patients());
  const auto kept = [&](const std::string& file) {
    const std::vector<RatioAgreement> validation = agreement(file, kValidationPatients);
    return pick(inferred, indices_where(inferred.size(), [&](size_t k) {
                  return agrees(training[k]) && agrees(validation[k]);
                }));
  };
  expect_screen(inferred, "inferred tumour, 6 types");
  expect_screen(kept(kFirstBlood), "inferred tumour, 6 types, predictable only");
  expect_screen(kept(kSecondBlood), "inferred tumour, 6 types, predictable only, second blood table");
}

}  // namespace
}  // namespace phenoproof::blood_to_tumour
