#pragma once

#include "harness/core/indices.hpp"
#include "harness/numerics/ranks.hpp"

namespace phenoproof {

/// The last trough of the density of one patient's scores.
struct TroughCutoff {
  /// NaN if the density has no trough.
  double cutoff;
  double bandwidth;
  size_t troughs;
};

TroughCutoff last_trough(const Numbers& scores);

enum class Call { low, high, unknown };

struct HighCells {
  /// Unknown for a patient who has no cutoff in some view.
  std::vector<Call> calls;
  /// By view, then patient.
  std::vector<std::vector<TroughCutoff>> cutoffs;
};

/// A cell is high if it is above its patient's cutoff in every view. `scores` is by view, then cell.
HighCells call_high_cells(const std::vector<Numbers>& scores, const Indices& patients);

/// Every cell of a clone with at least `least_high` high cells is high. A cell without a clone is unknown.
std::vector<Call> call_clones(std::vector<Call> calls, const Indices& clones, size_t least_high);

}  // namespace phenoproof
