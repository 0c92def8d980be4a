#pragma once

#include <map>

#include "harness/numerics/multiplicity.hpp"
#include "harness/results/tables.hpp"

namespace phenoproof {

/// A value tested against zero by its variance. With no variance, only a value of zero has a p.
Finding normal_finding(double value, double variance, size_t n);

/// Fills each row's adjusted p, within the rows that agree in the member `family`.
template <class Row>
void adjust_findings(std::vector<Row>& rows, std::string Row::* family, Adjustment adjustment) {
  std::map<std::string, std::vector<Finding*>> families;
  for (Row& row : rows) families[row.*family].push_back(&row.finding);
  for (const auto& [name, findings] : families) {
    Numbers p_values;
    for (const Finding* finding : findings) p_values.push_back(finding->p);
    const Numbers adjusted = adjust_p_values(p_values, adjustment);
    for (size_t i = 0; i < findings.size(); ++i) findings[i]->p_adjusted = adjusted[i];
  }
}

}  // namespace phenoproof
