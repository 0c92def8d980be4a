#pragma once

#include "harness/numerics/survival.hpp"
#include "tests/support/support.hpp"

namespace phenoproof {

/// A table of the reference values for the ordinal axis and the risk score.
inline std::vector<Record> risk_reference(const std::string& table, const Record& wanted = {}) {
  return read_records(expected_outputs() / "state-axis-risk" / table, wanted);
}

/// A bulk cohort of gastric cancers, with its overall survival.
struct GastricCohort {
  explicit GastricCohort(const std::string& accession)
      : folder(real_data() / "bulk" / (accession + "-gastric")),
        patients(read_records(folder / "clinical.csv.gz")) {
    survival.times = numbers_of(patients, "os_months");
    for (const Record& patient : patients) survival.events.push_back(patient.at("os_event") == "1");
  }

  /// The genes of some rows of cox_genes.csv, standardised as those say.
  std::vector<Numbers> standardised(const std::vector<Record>& genes) const;

  Path folder;
  std::vector<Record> patients;
  Survival survival;
};

}  // namespace phenoproof
