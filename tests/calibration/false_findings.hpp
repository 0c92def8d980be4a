#pragma once

#include <string>

namespace phenoproof {

struct FalseFindings {
  /// Of the cohorts, those in which pencil_stable keeps any cell.
  double share = 0;
  double mean_training_auc = 0;
};

/// On simulated cohorts with strong patient effects and no signal. `size` has further options of the
/// simulator, as in "patients: 12".
FalseFindings count_false_findings(size_t cohorts, const std::string& size);

}  // namespace phenoproof
