#pragma once

#include "harness/results/label_tables.hpp"
#include "harness/study/options.hpp"

namespace phenoproof {

/// A study's `describe`: what to find out about the training cells of each label. Options have their
/// defaults.
struct DescriptionSpec {
  /// Otherwise there are only the methods' markers.
  bool requested = false;
  Setting markers;
  std::vector<Setting> pathways;
  /// Each one's key is its name.
  std::vector<Setting> signatures;
  std::optional<Setting> genes;
  /// A test cohort that is described as well.
  std::optional<Setting> cohort = {};
  /// If not 0, the clones of so many cells take the place of the cells.
  size_t least_clone_size = 0;
};

OptionSpecs pathway_options();
OptionSpecs described_signature_options();

/// Null gives the default.
DescriptionSpec parse_description(const Setting* describe);

}  // namespace phenoproof
