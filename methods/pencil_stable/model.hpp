#pragma once

#include "methods/pencil_stable/abundance.hpp"
#include "methods/pencil_stable/expression.hpp"

namespace phenoproof::stable {

/// The parts of one output's sample score.
struct Scorer {
  Reading by_abundance;
  /// Of a sample's mean over all its cells. It has no slopes if the outcome varies within samples.
  Reading by_expression;
  /// Of the readings' weighted sum on held-out patients.
  double correlation = 0;
  double deviation = 1;
};

/// docs/pencil-stable.md gives the method.
struct StableModel {
  CellMap map;
  /// By output. The strengths are all zero if the test of abundance found nothing.
  std::vector<AbundanceField> fields;
  std::vector<Indices> partitions;
  std::vector<Region> regions;
  std::vector<Scorer> scorers;
  double least_effect = 0;
  /// Turn a response back into an outcome without classes.
  double centre = 0;
  double spread = 1;
  bool units_are_samples = true;
};

/// As plain arrays, and back. Reading throws if their sizes do not agree.
std::map<std::string, Array> to_arrays(StableModel model);
StableModel from_arrays(const std::map<std::string, Array>& arrays, size_t genes, size_t outputs);

}  // namespace phenoproof::stable
