#include "methods/blood_to_tumour/splits.hpp"

#include <array>
#include <bit>
#include <random>

#include "harness/core/error.hpp"

namespace phenoproof::blood_to_tumour {
namespace {

// A seed sequence that gives the Mersenne Twister the state of Matsumoto and Nishimura's initialisation by
// array, for an array of one word.
struct TwisterKey {
  using result_type = uint32_t;
  uint32_t key;

  template <class Iterator>
  void generate(Iterator begin, Iterator /*end*/) const {
    std::array<uint32_t, std::mt19937::state_size> state{19650218};
    const auto before = [&](uint32_t i) { return state[i - 1] ^ (state[i - 1] >> 30U); };
    for (uint32_t i = 1; i < state.size(); ++i) state[i] = 1812433253U * before(i) + i;
    for (uint32_t step = 0; step < 2 * state.size() - 1; ++step) {
      const uint32_t i = 1 + step % (state.size() - 1);
      state[i] = step < state.size() ? (state[i] ^ (before(i) * 1664525U)) + key
                                     : (state[i] ^ (before(i) * 1566083941U)) - i;
      if (i == state.size() - 1) state[0] = state[i];
    }
    state[0] = 0x80000000U;
    std::ranges::copy(state, begin);
  }
};

void shuffle_as_python(Indices& order, std::mt19937& twister) {
  for (size_t left = order.size(); left > 1; --left) {
    size_t drawn = left;
    while (drawn >= left) drawn = twister() >> (32 - std::bit_width(left));
    std::swap(order[left - 1], order[drawn]);
  }
}

void check_test_size(size_t tested, size_t patients) {
  if (tested == 0 || tested >= patients) {
    throw InputError(
        "Cannot test {} of {} patients in each inner split. Test at least one, and leave some to train on.",
        tested, patients);
  }
}

}  // namespace

Splits published_splits(size_t count, const PublishedSplitOptions& options) {
  check_test_size(options.test_size, count);
  Splits splits;
  for (const uint32_t key : options.keys) {
    TwisterKey seed{key};
    std::mt19937 twister(seed);
    Indices order = all_indices(count);
    for (size_t split = 0; split < options.splits_per_key; ++split) {
      shuffle_as_python(order, twister);
      splits.emplace_back(order.data(), order.data() + options.test_size);
    }
  }
  return splits;
}

Splits patient_splits(const Indices& patients, size_t test_patients, size_t splits, Random random) {
  const std::vector<Indices> samples = samples_by_patient(patients);
  check_test_size(test_patients, samples.size());
  Splits tests(splits);
  for (Indices& test : tests) {
    for (const uint32_t patient : random.subset(samples.size(), test_patients))
      append(test, samples[patient]);
  }
  return tests;
}

std::vector<Indices> samples_by_patient(const Indices& patients) {
  std::vector<Indices> samples;
  for (const uint32_t sample : order_of(patients)) {
    if (samples.empty() || patients[samples.back()[0]] != patients[sample]) samples.emplace_back();
    samples.back().push_back(sample);
  }
  return samples;
}

}  // namespace phenoproof::blood_to_tumour
