#pragma once

#include "harness/data/outcome.hpp"
#include "harness/study/cell_filter.hpp"

namespace phenoproof {

/// A study's `outcome`: how a metadata column becomes classes or values.
class OutcomeSpec {
 public:
  explicit OutcomeSpec(Setting setting);

  OutcomeKind kind() const { return kind_; }
  const Setting& setting() const { return setting_; }

  /// A value for each row of the cohort. Only `rows` are read; the others, and cells in no class, are
  /// unknown.
  Outcomes read(const Cohort& cohort, const Indices& rows) const;

  /// The metadata columns that it is read from.
  Names columns() const;
  /// The view or cohort that holds a profile.
  const Setting& profile_source() const { return setting_.items[0]; }
  /// The names of the ranks, if it is ordered.
  Names ranks() const;
  /// The listed values that the cohort lacks, if it also has values that are in no class.
  Names suspect_values(const Cohort& cohort) const;

 private:
  void parse_column();
  void check_survival() const;
  Outcomes read_survival(const Cohort& cohort, const Indices& rows) const;
  Outcomes read_profile(const Cohort& cohort, const Indices& rows) const;
  Outcomes read_classes(const Column& column) const;
  void take_other_level_as_negative(const Column& column, Outcomes& by_level) const;

  Setting setting_;
  OutcomeKind kind_ = OutcomeKind::continuous;
  /// In order. With two, the negative class comes first and may be left to the data.
  std::vector<std::optional<ValueTest>> classes_;
};

}  // namespace phenoproof
