#pragma once

#include "harness/data/cohort.hpp"

namespace phenoproof {

/// What Cell Ranger says of each feature. Either may be empty.
struct FeatureTypes {
  /// Such as Gene Expression and Antibody Capture.
  Names types;
  Names genomes = {};

  /// The types, gene expression first, and the genomes if there are several.
  Names choices() const;

  /// Leaves the dataset with the features of one choice, and notes it. The default is gene expression, since
  /// antibody tags outnumber a cell's transcripts and would decide its normalisation.
  void keep(const std::string& choice, Dataset& dataset, const std::string& where) const;
};

}  // namespace phenoproof
