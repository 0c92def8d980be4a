#include "harness/study/outcome_shuffler.hpp"

namespace phenoproof {
namespace {

// The multinomial coefficient.
template <class Item>
double distinct_orders(std::vector<Item> items) {
  std::ranges::sort(items);
  double orders = 1;
  double repeats = 0;
  for (size_t i = 0; i < items.size(); ++i) {
    repeats = i > 0 && items[i] == items[i - 1] ? repeats + 1 : 1;
    orders = orders * static_cast<double>(i + 1) / repeats;
  }
  return orders;
}

}  // namespace

OutcomeShuffler::OutcomeShuffler(const Selection& selection)
    : OutcomeShuffler(selection.outcomes->values, selection.rows_with_outcome(),
                      selection.cells.cohort->patients.codes(),
                      selection.judged_per_cell ? all_indices(selection.cells.cohort->cells.size())
                                                : selection.cells.cohort->samples.codes()) {}

OutcomeShuffler::OutcomeShuffler(std::vector<double> values, const Indices& rows, const Indices& patient_of,
                                 const Indices& sample_of)
    : values_(std::move(values)) {
  std::map<uint32_t, std::map<uint32_t, Indices>> patients;
  for (const uint32_t row : rows) patients[patient_of[row]][sample_of[row]].push_back(row);
  for (const auto& [code, units] : patients) {
    Patient& patient = by_sample_count_[units.size()].emplace_back();
    for (const auto& [unit, members] : units) patient.push_back(members);
  }
}

std::vector<double> OutcomeShuffler::outcomes_of(const Patient& patient) const {
  std::vector<double> outcomes;
  for (const Indices& rows : patient) outcomes.push_back(values_[rows[0]]);
  return outcomes;
}

std::vector<double> OutcomeShuffler::shuffled(Random random) const {
  std::vector<double> values = values_;
  for (const auto& [count, patients] : by_sample_count_) {
    const Indices donors = random.permutation(patients.size());
    for (size_t i = 0; i < patients.size(); ++i) {
      std::vector<double> outcomes = outcomes_of(patients[donors[i]]);
      random.shuffle(outcomes);
      for (size_t k = 0; k < count; ++k) {
        for (const uint32_t row : patients[i][k]) values[row] = outcomes[k];
      }
    }
  }
  return values;
}

double OutcomeShuffler::arrangements() const {
  double total = 1;
  for (const auto& [count, patients] : by_sample_count_) {
    std::vector<std::vector<double>> kinds;
    for (const Patient& patient : patients) {
      std::vector<double>& outcomes = kinds.emplace_back(outcomes_of(patient));
      std::ranges::sort(outcomes);
      total *= distinct_orders(outcomes);
    }
    total *= distinct_orders(kinds);
  }
  return total;
}

}  // namespace phenoproof
