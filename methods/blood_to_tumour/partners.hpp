#pragma once

#include "harness/core/random.hpp"
#include "harness/numerics/ranks.hpp"

namespace phenoproof::blood_to_tumour {

struct PartnerOptions {
  size_t resamples = 1000;
  /// Patients drawn with replacement, each with all their samples.
  size_t resample_size = 16;
  /// A target keeps its own type if that has more than this share of the largest correlation.
  double own_share = 0.9;
};

struct Partner {
  /// With no correlation defined it is the target's own type, which may be kAbsent.
  uint32_t chosen;
  /// Pearson's r with each blood feature, as the signed median over the resamples that define it.
  Numbers median_r;
};

/// The blood feature that each target follows best. `own` has each target's own type among `blood`, or
/// kAbsent, and `patients` a code for each sample. A pair leaves out the samples where either is missing.
std::vector<Partner> choose_partners(const std::vector<Numbers>& targets, const std::vector<Numbers>& blood,
                                     const Indices& own, const Indices& patients, Random random,
                                     const PartnerOptions& options = {});

}  // namespace phenoproof::blood_to_tumour
