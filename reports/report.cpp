#include "reports/report.hpp"

#include <system_error>

#include "harness/core/parallel.hpp"
#include "harness/core/process.hpp"
#include "reports/html.hpp"
#include "reports/junit.hpp"

namespace phenoproof {
namespace {

const std::string kConverter = "rsvg-convert";

struct Conversion {
  std::string format;
  Path from;
  Path to;
};

void convert(const Conversion& job) {
  Names command{kConverter, "--format=" + job.format, "--output=" + job.to.string(),
                absolute(job.from).string()};
  if (job.format == "png") append(command, {"--dpi-x=300", "--dpi-y=300"});
  if (run_program(command).status != 0)
    throw InputError("{} could not make a figure into {}.", kConverter, job.format);
}

}  // namespace

void check_formats(const Names& formats) {
  try {
    if (!formats.empty()) run_program({kConverter, "--version"});
  } catch (const std::system_error&) {
    throw InputError("--format needs the program {}, which Debian and Ubuntu have in librsvg2-bin.",
                     kConverter);
  }
}

StagedReport stage_report(const Results& results, const Setting& study, const Names& formats,
                          ResultFolder& folder) {
  const Evidence evidence(results);
  StagedReport report;
  const std::vector<Figure> figures = draw_figures(evidence, study, report.warnings);
  std::vector<Conversion> jobs;
  for (const Figure& figure : figures) {
    const Path picture = folder.stage(kFigureFolder + figure.name + ".svg");
    write_file(picture, figure.svg);
    for (const auto& [name, text] : figure.tables) folder.stage(kFigureFolder + name + ".csv", text);
    for (const std::string& format : distinct(formats))
      jobs.push_back(
          {format, picture, folder.stage(fmt::format("{}{}.{}", kFigureFolder, figure.name, format))});
  }
  parallel_for(jobs.size(), [&](size_t k) { convert(jobs[k]); });
  const Summary summary = summarise(evidence);
  const Document document = as_document(results, summary);
  folder.stage(kReportFile, as_html(evidence, summary, figures));
  folder.stage("summary.md", as_markdown(document));
  folder.stage("junit.xml", as_junit(results));
  report.text = as_terminal_text(document);
  return report;
}

}  // namespace phenoproof
