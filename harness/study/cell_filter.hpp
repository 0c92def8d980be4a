#pragma once

#include "harness/data/cohort.hpp"
#include "harness/io/setting.hpp"

namespace phenoproof {

/// The column that `name` names; `place` is where the study wrote it.
const Column& find_column(const Cohort& cohort, const std::string& name, const Setting& place);
inline const Column& find_column(const Cohort& cohort, const Setting& name) {
  return find_column(cohort, name.as_text(), name);
}

/// A test of a column's values: a value, a list of them, or {matches, not, min, max}.
class ValueTest {
 public:
  explicit ValueTest(Setting setting);

  /// For each of the column's levels, whether it passes.
  std::vector<bool> passing(const Column& column) const;
  /// The listed values that the column does not have.
  std::vector<Setting> unmatched(const Column& column) const;
  /// "CR/PR", "min 10".
  std::string describe() const;
  const Setting& setting() const { return setting_; }

 private:
  Setting setting_;
};

/// A study's `keep`: a test for each of some columns, all of which a cell must pass.
class CellFilter {
 public:
  CellFilter() = default;
  explicit CellFilter(const Setting& setting);

  /// Those of the rows that pass. A listed value that the cohort lacks is an error, as is keeping no cell.
  Indices apply(const Cohort& cohort, Indices rows) const;
  std::string canonical() const { return setting_.canonical(); }

 private:
  Setting setting_;
  std::vector<ValueTest> tests_;
};

}  // namespace phenoproof
