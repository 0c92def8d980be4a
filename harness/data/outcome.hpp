#pragma once

#include <vector>

#include "harness/core/text.hpp"

namespace phenoproof {

enum class OutcomeKind { two_classes, several_classes, ordered, continuous };

/// In the order of OutcomeKind.
inline const Names kOutcomeKindNames{"two classes", "several classes", "ordered", "continuous"};

inline const std::vector<OutcomeKind> kEveryOutcomeKind{
    OutcomeKind::two_classes, OutcomeKind::several_classes, OutcomeKind::ordered, OutcomeKind::continuous};

struct OutcomeType {
  OutcomeKind kind = OutcomeKind::two_classes;
  /// Empty unless has_classes().
  Names classes;
  /// With two classes, the one that high scores stand for.
  size_t positive = 1;

  bool has_classes() const {
    return kind == OutcomeKind::two_classes || kind == OutcomeKind::several_classes;
  }
  /// What a cell that is not rejected can be labelled.
  Names labels() const { return has_classes() ? classes : Names{"kept"}; }
  /// The names of a sample's scores: the one main score has an empty name.
  Names outputs() const { return kind == OutcomeKind::several_classes ? classes : Names{""}; }
  size_t class_of_output(size_t output) const { return kind == OutcomeKind::two_classes ? positive : output; }
};

struct Outcomes {
  OutcomeType type;
  /// For each cell: the position of its class, its rank from 1 if ordered, or its value. NaN is unknown.
  std::vector<double> values;
};

}  // namespace phenoproof
