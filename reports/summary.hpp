#pragma once

#include "harness/results/tables.hpp"
#include "reports/document.hpp"
#include "reports/figures/evidence.hpp"

namespace phenoproof {

/// The parts that report.html, summary.md and the terminal share.
struct Summary {
  /// Failed steps and warnings.
  std::vector<Section> alarms;
  std::vector<Section> findings;
  /// By perturbation, where the page has a grid.
  Section verdicts;
  std::vector<Section> tables;
  Section expectations;
  Section notes;
};

Summary summarise(const Evidence& evidence);

Document as_document(const Results& results, const Summary& summary);

}  // namespace phenoproof
