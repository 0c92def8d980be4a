
#include "app/commands.hpp"
#include "harness/core/parallel.hpp"
#include "harness/results/provenance.hpp"
#include "reports/figures/figures.hpp"
#include "reports/report.hpp"

namespace phenoproof {

ExitStatus report_command(const ReportRequest& request, const Console& console) {
  set_thread_count(request.threads);
  Setting study = read_recorded_study(request.folder);
  if (!request.figures.empty())
    study.set(parse_yaml(read_file(request.figures), request.figures.string()).at("figures"));
  check_figures(study);
  check_formats(request.formats);
  const Results results = read_results(request.folder);
  ResultFolder folder(request.folder);
  folder.claim();
  const StagedReport report = stage_report(results, study, request.formats, folder);
  folder.commit(kFigureFolder);
  for (const std::string& warning : report.warnings) console.note("warning: " + warning);
  console.print(fmt::format("Report: {}\n", (folder.path() / kReportFile).string()));
  return ExitStatus::done;
}

}  // namespace phenoproof
