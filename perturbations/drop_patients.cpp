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
  return {
      "drop_patients", "trains without this share of the patients, and at least one", "[0.1, 0.25]",
      each_level([](const Setting& level) {
        return [share = as_share(level)](Recipe& recipe) {
          const auto edit = [share](const Cells& cells, Random random) {
            return without_some_patients(cells, share, random);
          };
          recipe.training_edits.push_back({fmt::format("drop patients {}", share), edit, "drop patients"});
          return true;
        };
      })};
}

}  // namespace phenoproof::perturbations
