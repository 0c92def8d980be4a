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
  PatientStrata strata{std::vector<Indices>(type.classes.size() + 1)};
  Numbers means;
  for (const auto& [patient, own] : by_patient) {
    const bool pure = type.has_classes() && std::count(own.begin(), own.end(), own[0]) == std::ssize(own);
    strata.groups[pure ? static_cast<size_t>(own[0]) : type.classes.size()].push_back(patient);
    means.push_back(mean(own));
  }
  if (!type.has_classes()) strata.groups[0] = pick(strata.groups[0], order_of(means));
  return strata;
}

Indices assign_folds(const Cohort& cohort, const PatientStrata& strata, const OutcomeType& type, size_t folds,
                     Random random) {
  Indices fold_of;
  for (const std::string& name : cohort.patients.levels()) fold_of.push_back(random.child(name).below(folds));
  size_t dealt = 0;
  for (const Indices& group : strata.groups) {
    // Without classes, each round of the deal takes the patients of the next lowest outcomes.
    const size_t round = type.has_classes() ? group.size() : folds;
    for (size_t first = 0; first < group.size(); first += round) {
      for (const uint32_t offset : random.permutation(std::min(round, group.size() - first))) {
        fold_of[group[first + offset]] = static_cast<uint32_t>(dealt++ % folds);
      }
    }
  }
  return fold_of;
}

}  // namespace phenoproof
