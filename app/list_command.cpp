#include "app/commands.hpp"
#include "harness/study/prepare_spec.hpp"
#include "reports/document.hpp"
#include "reports/figures/figures.hpp"

namespace phenoproof {
namespace {

Section describe(std::string heading, const OptionSpecs& options) {
  Section section{.heading = std::move(heading), .table = {{"option", "default", "values", "meaning"}}};
  for (const OptionSpec& option : options) {
    section.table.push_back({option.name, option.default_value.empty() ? "(required)" : option.default_value,
                             describe_values(option), option.help});
  }
  return section;
}

Section describe(const MethodInfo& method) {
  Names outcomes;
  for (const OutcomeKind kind : method.outcomes)
    outcomes.push_back(kOutcomeKindNames[static_cast<size_t>(kind)]);
  Section section = describe(fmt::format("Method {}: {}", method.name, method.summary), method.options);
  section.bullets = {"outcomes: " + list_some(outcomes)};
  return section;
}

}  // namespace

ExitStatus list_command(const Registry& registry, const Console& console) {
  Document document;
  for (const auto& method : registry.methods) document.sections.push_back(describe(method->info()));
  for (const Perturbation& perturbation : registry.perturbations) {
    document.sections.push_back(
        {.heading = fmt::format("Perturbation {}: {}", perturbation.name, perturbation.summary),
         .bullets = {"levels: " + perturbation.example}});
  }
  for (const StepKind& step : step_kinds())
    document.sections.push_back(describe(fmt::format("Step {}: {}", step.name, step.summary), step.options));
  Section& plots = document.sections.emplace_back(Section{.heading = "Plots", .table = {{"plot", "shows"}}});
  for (const ChartKind& kind : chart_kinds()) plots.table.push_back({kind.name, kind.caption});
  console.print(as_terminal_text(document).substr(1));
  return ExitStatus::done;
}

}  // namespace phenoproof
