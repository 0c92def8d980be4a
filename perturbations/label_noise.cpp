#include <cmath>

#include "perturbations/perturbations.hpp"

namespace phenoproof::perturbations {
namespace {

TrainingOutcomes mislabel(TrainingOutcomes known, double share, Random& random) {
  std::vector<double>& values = known.outcomes.values;
  std::map<uint32_t, Indices> by_patient;
  for (uint32_t row = 0; row < values.size(); ++row) {
    if (!std::isnan(values[row])) by_patient[known.cohort->patients.codes()[row]].push_back(row);
  }
  std::vector<Indices> patients;
  for (const auto& [patient, rows] : by_patient) patients.push_back(rows);
  random.shuffle(patients);
  const std::vector<double> truth = values;
  const size_t classes = known.outcomes.type.classes.size();
  for (size_t i = 0; i < share_of(patients.size(), share); ++i) {
    // Each class moves on by the same number; without classes, another patient's value is taken.
    const size_t shift = 1 + random.below((classes > 0 ? classes : patients.size()) - 1);
    for (const uint32_t row : patients[i]) {
      values[row] = classes > 0 ? static_cast<double>((static_cast<size_t>(truth[row]) + shift) % classes)
                                : truth[patients[(i + shift) % patients.size()][0]];
    }
  }
  return known;
}

}  // namespace

Perturbation label_noise() {
  return {"label_noise",
          "trains with a wrong outcome for this share of the patients, and judges against the right one",
          "[0.1, 0.2]", random_share("label noise", &Recipe::outcome_edits, mislabel)};
}

}  // namespace phenoproof::perturbations
