#include "harness/study/folds.hpp"

#include "harness/numerics/ranks.hpp"

namespace phenoproof {

size_t PatientStrata::patients() const {
  size_t count = 0;
  for (const Indices& group : groups) count += group.size();
  return count;
}

PatientStrata stratify_patients(const Indices& patients, const std::vector<double>& values,
                                const OutcomeType& type) {
  std::map<uint32_t, Numbers> by_patient;
  for (size_t i = 0; i < patients.size(); ++i) by_patient[patients[i]].push_back(values[i]);
  if (type.is_survival()) {
    Numbers events;
    for (const double value : values) events.push_back(had_event(value) ? 1 : 0);
    return stratify_patients(patients, events, {OutcomeKind::two_classes, {"censored", "event"}});
  }
  PatientStrata strata{std::vector<Indices>(type.classes.size() + 1)};
  Numbers means;
  for (const auto& [patient, own] : by_patient) {
    const bool pure = type.has_classes() && std::ranges::count(own, own[0]) == std::ssize(own);
    strata.groups[pure ? static_cast<size_t>(own[0]) : type.classes.size()].push_back(patient);
    means.push_back(mean(own));
  }
  if (!type.has_classes()) strata.groups[0] = pick(strata.groups[0], order_of(means));
  return strata;
}

void deal_folds(const PatientStrata& strata, const OutcomeType& type, size_t folds, Random& random,
                Indices& fold_of) {
  size_t dealt = 0;
  for (const Indices& group : strata.groups) {
    // With values, each round of the deal takes the patients of the next lowest outcomes.
    const size_t round =
        type.kind != OutcomeKind::ordered && type.kind != OutcomeKind::continuous ? group.size() : folds;
    for (size_t first = 0; first < group.size(); first += round) {
      for (const uint32_t offset : random.permutation(std::min(round, group.size() - first))) {
        fold_of[group[first + offset]] = static_cast<uint32_t>(dealt++ % folds);
      }
    }
  }
}

Indices assign_folds(const Cohort& cohort, const PatientStrata& strata, const OutcomeType& type, size_t folds,
                     Random random) {
  Indices fold_of;
  for (const std::string& name : cohort.patients.levels()) fold_of.push_back(random.child(name).below(folds));
  deal_folds(strata, type, folds, random, fold_of);
  return fold_of;
}

}  // namespace phenoproof
