#pragma once

#include "harness/core/random.hpp"
#include "harness/study/selection.hpp"

namespace phenoproof {

/// Permutes outcomes by patient: those with equally many samples swap their outcomes, and each one's are
/// shuffled among their own samples. Where the outcome varies within samples, cells take the place of
/// samples.
class OutcomeShuffler {
 public:
  explicit OutcomeShuffler(const Selection& selection);
  /// Of the values at `rows`, given the patient and the sample at every position.
  OutcomeShuffler(std::vector<double> values, const Indices& rows, const Indices& patient_of,
                  const Indices& sample_of);

  /// The outcomes, by row of the cohort, after one permutation.
  std::vector<double> shuffled(Random random) const;

  /// How many different results there are; infinite if too many for a double.
  double arrangements() const;

 private:
  /// The cohort's rows of each sample.
  using Patient = std::vector<Indices>;

  std::vector<double> outcomes_of(const Patient& patient) const;

  std::vector<double> values_;
  std::map<size_t, std::vector<Patient>> by_sample_count_;
};

}  // namespace phenoproof
