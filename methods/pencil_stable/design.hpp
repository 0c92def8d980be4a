#pragma once

#include "harness/numerics/float_matrix.hpp"
#include "harness/numerics/ranks.hpp"
#include "harness/study/method.hpp"

namespace phenoproof::stable {

/// What the tests rest on. A unit is a sample or, where the outcome varies within samples, a sample's cells
/// with one outcome.
struct Design {
  /// Each unit's cells.
  std::vector<Indices> units;
  Indices patients;
  bool units_are_samples = true;
  /// For each output and unit: 1 in the class and -1 outside it, or the outcome less `centre` over `spread`.
  std::vector<Numbers> responses;
  double centre = 0;
  double spread = 1;
  /// For each permutation, the unit whose outcome each unit takes. The first leaves them as they are.
  std::vector<Indices> shuffles;
  /// How many different permutations there are.
  double arrangements = 1;

  /// For groups of the units' cells. A patient counts once, or less if their cells are few. They sum to 1, or
  /// are all 0.
  Numbers weights(const std::vector<Indices>& groups) const;
  /// Units by shuffles: each one's weight times its standardised response.
  FloatMatrix contrasts(const Numbers& response, const Numbers& weights) const;
};

Design make_design(const Indices& samples, const Indices& patients, const Outcomes& outcomes,
                   size_t permutations, const Random& random);

/// For each of `values`, the share of the shuffles' statistics that reach it.
Numbers shares_reaching(const Numbers& statistics, const Numbers& values);

/// Each column less its weighted mean, over its weighted deviation. A constant one becomes zero.
FloatMatrix standardised_columns(FloatMatrix features, const Numbers& weights);

}  // namespace phenoproof::stable
