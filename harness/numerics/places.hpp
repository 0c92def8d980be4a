#pragma once

#include <span>

#include "harness/core/indices.hpp"
#include "harness/numerics/ranks.hpp"

namespace phenoproof {

/// Where an item stands in a descending order.
struct Place {
  uint32_t above;
  /// Itself included.
  uint32_t tied;

  /// From 1; ties share their mean.
  double rank() const { return above + (tied + 1) / 2.0; }
};

/// The places of the `wanted` values among `values` and further `zeros`, which include them.
std::vector<Place> places_among(std::span<const double> values, size_t zeros, const Numbers& wanted);

/// The places of some of the values, with ties settled by position.
std::vector<Place> places_by_position(const Numbers& values, const Indices& wanted);

/// The enrichment walk down an order: up by a member's share of the weight, and down by an equal step at
/// each other item. Tied items are passed in one step, so their order cannot matter.
class EnrichmentWalk {
 public:
  EnrichmentWalk(double total_weight, size_t others)
      : rise_(1 / total_weight), fall_(1 / static_cast<double>(std::max<size_t>(others, 1))) {}

  /// Takes the members from the top down.
  void pass(Place place, double weight) {
    if (place.above >= passed_) {
      highest_ = highest();
      lowest_ = std::min(lowest_, height_ - fall_ * place.above);
      passed_ = place.above + place.tied;
    }
    height_ += rise_ * weight + fall_;
  }
  double highest() const { return std::max(highest_, height_ - fall_ * passed_); }
  double lowest() const { return std::min(lowest_, height_ - fall_ * passed_); }

 private:
  double rise_;
  double fall_;
  /// Less `fall_` for every item passed, this is where the walk stands.
  double height_ = 0;
  uint32_t passed_ = 0;
  double highest_ = 0;
  double lowest_ = 0;
};

}  // namespace phenoproof
