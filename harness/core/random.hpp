#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include "harness/core/hash.hpp"

namespace phenoproof {

/// A random stream named by a hash. The distributions are ours because the standard library's differ
/// between compilers.
class Random {
 public:
  explicit Random(const Digest& name) : name_(name), state_(name.low) {}

  /// An independent stream that depends on this one's name and the purpose, not on the draws made so far.
  template <class... Purpose>
  Random child(const Purpose&... purpose) const {
    return Random(hash_of(name_, purpose...));
  }

  const Digest& name() const { return name_; }

  /// SplitMix64 (Steele, Lea and Flood).
  uint64_t bits() {
    uint64_t mixed = state_ += 0x9e3779b97f4a7c15U;
    mixed = (mixed ^ (mixed >> 30U)) * 0xbf58476d1ce4e5b9U;
    mixed = (mixed ^ (mixed >> 27U)) * 0x94d049bb133111ebU;
    return mixed ^ (mixed >> 31U);
  }

  /// On [0, 1).
  double uniform() { return static_cast<double>(bits() >> 11U) * 0x1p-53; }

  /// On 0 to bound - 1.
  uint32_t below(size_t bound) {
    return static_cast<uint32_t>((static_cast<__uint128_t>(bits()) * bound) >> 64U);
  }

  double normal();
  /// With variance mean + dispersion * mean^2.
  uint32_t negative_binomial(double mean, double dispersion);
  /// Exact while the rarer side expects under 30, and a rounded normal beyond.
  double binomial(double trials, double probability);

  template <class Item>
  void shuffle(std::vector<Item>& items) {
    for (size_t left = items.size(); left > 1; --left) std::swap(items[left - 1], items[below(left)]);
  }

  std::vector<uint32_t> permutation(size_t count);
  /// At most `most` of 0 to count - 1, in ascending order.
  std::vector<uint32_t> subset(size_t count, size_t most);

 private:
  Digest name_;
  uint64_t state_;
};

}  // namespace phenoproof
