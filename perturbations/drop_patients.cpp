#include "perturbations/perturbations.hpp"

namespace phenoproof::perturbations {
namespace {

Cells without_some_patients(const Cells& cells, double share, Random& random) {
  Indices patients = distinct(pick(cells.cohort->patients.codes(), cells.rows));
  random.shuffle(patients);
  patients.resize(share_of(patients.size(), share));
  const Indices dropped = invert(patients, cells.cohort->patients.levels().size());
  return cells.select(
      indices_where(cells.size(), [&](size_t i) { return dropped[cells.patient(i)] == kAbsent; }));
}

}  // namespace

Perturbation drop_patients() {
  return {"drop_patients", "trains without this share of the patients, and at least one", "[0.1, 0.25]",
          random_share("drop patients", &Recipe::training_edits, without_some_patients)};
}

}  // namespace phenoproof::perturbations
