#include "methods/manascore/reactive_cells.hpp"

#include <cmath>
#include <map>

#include "harness/numerics/density.hpp"

namespace phenoproof {

TroughCutoff last_trough(const Numbers& scores) {
  const Density density = estimate_density(scores);
  const Numbers troughs = density.troughs();
  return {troughs.empty() ? kMissing : troughs.back(), density.bandwidth, troughs.size()};
}

HighCells call_high_cells(const std::vector<Numbers>& scores, const Indices& patients) {
  HighCells found{std::vector(patients.size(), Call::high),
                  std::vector<std::vector<TroughCutoff>>(scores.size())};
  for (const Indices& cells : group_positions(patients, distinct(patients).size())) {
    for (size_t view = 0; view < scores.size(); ++view) {
      const double cutoff = found.cutoffs[view].emplace_back(last_trough(pick(scores[view], cells))).cutoff;
      for (const uint32_t cell : cells) {
        Call& call = found.calls[cell];
        if (call == Call::high && scores[view][cell] <= cutoff) call = Call::low;
        if (std::isnan(cutoff)) call = Call::unknown;
      }
    }
  }
  return found;
}

std::vector<Call> call_clones(std::vector<Call> calls, const Indices& clones, size_t least_high) {
  std::map<uint32_t, size_t> high;
  for (size_t cell = 0; cell < calls.size(); ++cell)
    high[clones[cell]] += calls[cell] == Call::high ? 1U : 0U;
  for (size_t cell = 0; cell < calls.size(); ++cell) {
    if (clones[cell] == kAbsent) calls[cell] = Call::unknown;
    if (calls[cell] != Call::unknown) calls[cell] = high[clones[cell]] >= least_high ? Call::high : Call::low;
  }
  return calls;
}

}  // namespace phenoproof
