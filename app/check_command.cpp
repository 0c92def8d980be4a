#include "app/commands.hpp"
#include "harness/evaluation/regression_check.hpp"
#include "reports/document.hpp"

namespace phenoproof {

ExitStatus check_command(const CheckRequest& request, const Console& console) {
  constexpr size_t most_shown = 40;
  const CheckResult result = check_against_baseline(request.folder, request.baseline);
  for (const std::string& note : result.notes) console.note(note);
  if (result.moved.empty()) {
    console.print(fmt::format("Passed: none of {} has moved beyond the baseline's seed noise.\n",
                              count_of(result.compared, "figure")));
    return ExitStatus::done;
  }
  Section section{
      .heading = fmt::format("Failed: {} moved or went missing", count_of(result.moved.size(), "result")),
      .table = {{"what", "baseline", "now", "allowed change"}}};
  // Changed figures go before missing rows, of which one dropped method makes hundreds.
  const Indices order =
      order_by(result.moved.size(), [&](uint32_t i) { return result.moved[i].allowed.empty(); });
  for (const Movement& moved : pick(result.moved, order))
    section.table.push_back({moved.what, moved.baseline, moved.now, moved.allowed});
  if (!request.all && result.moved.size() > most_shown) {
    section.table.resize(most_shown + 1);
    section.table.push_back({fmt::format("and {} more; --all shows them", result.moved.size() - most_shown)});
  }
  console.print(as_terminal_text({"", {section}}).substr(1));
  return ExitStatus::check_failed;
}

}  // namespace phenoproof
