#pragma once

#include "methods/pencil_stable/design.hpp"

namespace phenoproof::stable {

/// How the share of cells around each landmark follows one response.
struct AbundanceField {
  /// From -1 to 1: the difference of the shares at a response of 1 and of -1, over their sum.
  Numbers effects;
  /// The correlation across patients, over the least that holds the false discovery rate; zero if none does.
  Numbers strengths;
};

struct AbundanceTest {
  /// For each shuffle, the truth first, the p that no state's share follows any response.
  Numbers p;
  /// By response.
  std::vector<AbundanceField> fields;
};

/// `roots` is what `abundances` gives for the design's units.
AbundanceTest test_abundance(const FloatMatrix& roots, const Design& design, double false_discovery_rate);

}  // namespace phenoproof::stable
