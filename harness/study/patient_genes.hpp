#pragma once

#include "harness/numerics/ranks.hpp"
#include "harness/study/method.hpp"

namespace phenoproof {

struct GeneEffect {
  uint32_t column;
  /// In log2, for each unit of the predictor.
  double effect;
  double p_adjusted;
};

struct PatientTestOptions {
  /// Of a patient at one value of the predictor. It does not apply to bulk samples.
  size_t min_cells = 10;
  /// A gene is tested if it is detected in this share of the cells at some value of the predictor.
  double min_share = 0;
};

/// Each gene's slope on a predictor of some cells, by the moderated t test of each patient's pseudobulk at
/// each of its values, adjusted by Benjamini and Hochberg. Patients are blocks if most have several values;
/// otherwise each counts once, with their commonest.
std::vector<GeneEffect> test_genes_by_patient(const MethodInput& input, const Indices& cells,
                                              const Numbers& predictor, const PatientTestOptions& options);

/// The `top` strongest genes that rise, then those that fall, in lists of these names.
std::vector<GeneWeight> as_gene_lists(const MethodInput& input, const std::vector<GeneEffect>& effects,
                                      const std::string& rising, const std::string& falling, size_t top);

}  // namespace phenoproof
