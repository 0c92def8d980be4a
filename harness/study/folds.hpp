#pragma once

#include "harness/core/random.hpp"
#include "harness/data/cohort.hpp"
#include "harness/data/outcome.hpp"

namespace phenoproof {

/// The patients among some cells, grouped so that folds and bootstrap draws keep the mix of outcomes.
struct PatientStrata {
  /// With classes: those wholly of each class, then the mixed ones; likewise by event. Otherwise one group,
  /// by ascending mean outcome.
  std::vector<Indices> groups;

  size_t patients() const;
};

/// `patients` and `values` give each observation's patient and known outcome.
PatientStrata stratify_patients(const Indices& patients, const std::vector<double>& values,
                                const OutcomeType& type);

/// Sets the fold of each patient of the strata.
void deal_folds(const PatientStrata& strata, const OutcomeType& type, size_t folds, Random& random,
                Indices& fold_of);

/// A fold for every patient of the cohort. Patients outside the strata, whom only another choice of cells
/// brings in, are placed by name.
Indices assign_folds(const Cohort& cohort, const PatientStrata& strata, const OutcomeType& type, size_t folds,
                     Random random);

}  // namespace phenoproof
