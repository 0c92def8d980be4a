#include "harness/study/folds.hpp"

#include "tests/support/support.hpp"

namespace phenoproof {
namespace {

Cohort cohort_of(size_t patients) {
  Names names;
  for (size_t i = 0; i < patients; ++i) names.push_back(fmt::format("p{:02}", i));
  return {.patients = Column(names)};
}

TEST(Folds, SpreadEachKindOfPatientEvenly) {
  // Patients 0 to 7 are negative, 8 to 11 positive, and 12 to 15 have a sample of each.
  Indices patients = all_indices(16);
  std::vector<double> values(8, 0);
  values.resize(16, 1);
  patients.insert(patients.end(), {12, 13, 14, 15});
  values.resize(20, 0);
  const OutcomeType type{OutcomeKind::two_classes, {"NR", "R"}};
  const PatientStrata strata = stratify_patients(patients, values, type);
  EXPECT_THAT(strata.groups[2], ElementsAre(12, 13, 14, 15));
  const Indices folds = assign_folds(cohort_of(17), strata, type, 4, Random(hash_of(1)));
  for (const Indices& group : strata.groups) {
    const Indices own = pick(folds, group);
    for (uint32_t fold = 0; fold < 4; ++fold) EXPECT_EQ(std::ranges::count(own, fold) * 4, std::ssize(group));
  }
  EXPECT_LT(folds[16], 4U);
  EXPECT_NE(assign_folds(cohort_of(17), strata, type, 4, Random(hash_of(2))), folds);
}

TEST(Folds, SpanTheRangeOfAContinuousOutcome) {
  const OutcomeType type{OutcomeKind::continuous, {}};
  const PatientStrata strata = stratify_patients(all_indices(6), {60, 1, 50, 2, 70, 3}, type);
  const Indices folds = assign_folds(cohort_of(6), strata, type, 3, Random(hash_of(1)));
  EXPECT_THAT(distinct(pick(folds, {1, 3, 5})), ElementsAre(0, 1, 2));
}

}  // namespace
}  // namespace phenoproof
