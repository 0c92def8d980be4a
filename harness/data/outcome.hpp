#pragma once

#include <cmath>
#include <memory>
#include <vector>

#include "harness/core/text.hpp"
#include "harness/data/features.hpp"

namespace phenoproof {

/// A profile is several named values, such as a tumour's cell fractions.
enum class OutcomeKind { two_classes, several_classes, ordered, continuous, survival, profile };
/// In the order of OutcomeKind.
inline const Names kOutcomeKindNames{"two classes", "several classes", "ordered",
                                     "continuous",  "survival",        "profile"};
inline const std::vector<OutcomeKind> kClassesAndValues{
    OutcomeKind::two_classes, OutcomeKind::several_classes, OutcomeKind::ordered, OutcomeKind::continuous};
inline const std::vector<OutcomeKind> kAllButProfiles{OutcomeKind::two_classes, OutcomeKind::several_classes,
                                                      OutcomeKind::ordered, OutcomeKind::continuous,
                                                      OutcomeKind::survival};
/// Those that one score for each sample can follow.
inline const std::vector<OutcomeKind> kOneScoreKinds{OutcomeKind::two_classes, OutcomeKind::ordered,
                                                     OutcomeKind::continuous, OutcomeKind::survival};

struct OutcomeType {
  OutcomeKind kind = OutcomeKind::two_classes;
  /// Empty unless has_classes().
  Names classes;
  /// With two classes, the one that high scores stand for.
  size_t positive = 1;
  /// Of a profile.
  Names features = {};

  bool has_classes() const {
    return kind == OutcomeKind::two_classes || kind == OutcomeKind::several_classes;
  }
  bool is_survival() const { return kind == OutcomeKind::survival; }
  bool is_profile() const { return kind == OutcomeKind::profile; }
  /// What a cell that is not rejected can be labelled.
  Names labels() const { return has_classes() ? classes : Names{"kept"}; }
  /// The names of a sample's scores: the one main score has an empty name.
  Names outputs() const { return is_profile() ? features : headlines(); }
  /// The outputs by which runs are compared. A profile has one: the mean over its features.
  Names headlines() const { return kind == OutcomeKind::several_classes ? classes : Names{""}; }
  size_t class_of_output(size_t output) const { return kind == OutcomeKind::two_classes ? positive : output; }
};

// Follow-up is one number, so that it is shuffled and picked like any other outcome: the time, negated if
// censored.
inline double follow_up(double time, bool event) { return std::copysign(time, event ? 1 : -1); }
inline bool had_event(double follow_up) { return !std::signbit(follow_up); }

struct Outcomes {
  OutcomeType type;
  /// For each cell: the position of its class, its rank from 1 if ordered, its value, its follow-up, or its
  /// row of `profiles`. NaN is unknown.
  std::vector<double> values;
  std::shared_ptr<const FeatureTable> profiles = {};

  Outcomes select(const Indices& positions) const { return {type, pick(values, positions), profiles}; }
  /// With two classes.
  std::vector<bool> positives() const {
    std::vector<bool> flags;
    for (const double value : values) flags.push_back(value == static_cast<double>(type.positive));
    return flags;
  }
  /// Each cell's profile, which must be known.
  FeatureTable measured() const { return profiles->select_rows({values.begin(), values.end()}); }
};

}  // namespace phenoproof
