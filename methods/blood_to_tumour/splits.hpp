#pragma once

#include "harness/core/indices.hpp"
#include "harness/core/random.hpp"

namespace phenoproof::blood_to_tumour {

/// The test samples of each split. All other samples train.
using Splits = std::vector<Indices>;

struct PublishedSplitOptions {
  size_t test_size = 5;
  /// One batch for each key. The fractions used key 1 and 1,000 splits, the genes keys 0 to 9 and 100 each.
  Indices keys{1};
  size_t splits_per_key = 1000;
};

/// Each batch starts from 0 to count - 1 and reshuffles the last order as Python's `random.shuffle` does
/// after `random.seed(key)`. The first of each order test.
Splits published_splits(size_t count, const PublishedSplitOptions& options);

/// Each split tests all the samples of `test_patients` patients. `patients` has a code for each sample.
Splits patient_splits(const Indices& patients, size_t test_patients, size_t splits, Random random);

/// The samples of each patient that has any, in the order of the codes.
std::vector<Indices> samples_by_patient(const Indices& patients);

}  // namespace phenoproof::blood_to_tumour
