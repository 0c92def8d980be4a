#pragma once

#include "harness/io/setting.hpp"
#include "harness/results/result_folder.hpp"
#include "harness/results/tables.hpp"

namespace phenoproof {

inline const Names kFigureFormats{"pdf", "png"};
inline const std::string kFigureFolder = "figures/";
inline const std::string kReportFile = "report.html";

/// Throws unless figures can be made in these formats.
void check_formats(const Names& formats);

struct StagedReport {
  /// The short form, for a terminal.
  std::string text;
  /// On the panels that had nothing to draw.
  Names warnings;
};

/// Stages report.html, summary.md, junit.xml and the figures, as SVG and in `formats`.
StagedReport stage_report(const Results& results, const Setting& study, const Names& formats,
                          ResultFolder& folder);

}  // namespace phenoproof
