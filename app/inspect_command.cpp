#include "app/commands.hpp"
#include "harness/inspect/starter_study.hpp"
#include "reports/document.hpp"

namespace phenoproof {
namespace {

Section describe_size(const Survey& survey) {
  const Cohort& cohort = survey.cohort;
  Section section{fmt::format(
      "{} is {}", survey.pattern.empty() ? survey.request.file.string() : "Each of " + survey.pattern,
      describe(survey.kind))};
  if (survey.matrices.empty()) {
    section.bullets.push_back(count_of(cohort.cells.size(), "row") + " of metadata");
    return section;
  }
  section.bullets = {
      fmt::format("{}, such as {}", count_of(cohort.cells.size(), survey.rows_are_cells ? "cell" : "sample"),
                  cohort.cells[0]),
      fmt::format("{}, such as {}",
                  count_of(cohort.genes.size(), survey.scale == Scale::features ? "feature" : "gene"),
                  cohort.genes[cohort.genes.size() / 2])};
  append(section.bullets, survey.notes);
  return section;
}

Section describe_matrices(const Survey& survey) {
  Section section{.heading = "Matrices", .table = {{"matrix", "holds", "looks like"}}};
  for (const MatrixLook& look : survey.matrices) {
    Names& row = section.table.emplace_back(Names{look.name.empty() ? "the only one" : look.name});
    if (!look.profile) continue;
    const Scale scale = look.name.starts_with("obsm/")
                            ? Scale::features
                            : guess_scale(*look.profile, survey.cohort.genes.size(), !survey.rows_are_cells);
    append(row, {look.profile->describe() + (look.read_whole ? "" : ", at its start"), name_of(scale)});
  }
  return section;
}

std::string describe_levels(const Column& column) {
  constexpr size_t most_shown = 6;
  constexpr size_t longest = 30;
  const std::vector<Indices> rows = group_positions(column.codes(), column.levels().size());
  std::vector<double> numbers;
  for (const std::string& level : column.levels()) {
    if (const std::optional<double> number = parse_number(level)) numbers.push_back(*number);
  }
  Names shown;
  for (const uint32_t level : order_by(rows.size(), [&](uint32_t k) { return -std::ssize(rows[k]); })) {
    const std::string& text = column.levels()[level];
    shown.push_back(text.substr(0, longest) + (text.size() > longest ? "..." : "") +
                    (rows.size() < column.size() ? fmt::format(" ({})", rows[level].size()) : ""));
  }
  const auto missing = std::ranges::count(column.codes(), kAbsent);
  const auto [least, most] = std::ranges::minmax_element(numbers);
  return (rows.size() > most_shown && numbers.size() == rows.size()
              ? fmt::format("numbers from {:g} to {:g}", *least, *most)
              : list_some(shown, rows.size() > most_shown ? 3 : most_shown)) +
         (missing > 0 ? fmt::format("{}{} missing", rows.empty() ? "" : "; ", missing) : "");
}

std::string role_of(const std::string& name, const Survey& survey) {
  if (name.empty()) return "";
  if (name == survey.units.patient) return "patient";
  if (name == survey.units.sample) return "sample";
  for (const OutcomeGuess& guess : survey.outcomes) {
    if (position_of(guess.columns, name))
      return &guess == survey.outcomes.data() ? "outcome" : "other outcome";
  }
  return name == survey.cell_type ? "cell type" : "";
}

Section describe_columns(const Survey& survey) {
  Section section{.heading = "Columns", .table = {{"column", "looks like", "levels", "values (rows)"}}};
  for (const auto& [name, column] : survey.cohort.metadata)
    section.table.push_back(
        {name, role_of(name, survey), std::to_string(column.levels().size()), describe_levels(column)});
  return section;
}

Section describe_what_is_lacking(const Survey& survey) {
  Section section{"Lacking"};
  Names& lacks = section.bullets;
  if (survey.matrices.empty()) {
    lacks = {"A matrix. Give this table beside one: phenoproof inspect MATRIX --metadata THIS_FILE"};
    return section;
  }
  if (survey.lacks_samples()) {
    lacks.emplace_back(
        "Each cell's sample. Name its column with --sample, or add a table of cell,sample with --metadata.");
    lacks.emplace_back(
        "If this file is one sample of several, give a pattern in quotes that matches them all.");
  }
  if (survey.outcomes.empty())
    lacks.emplace_back(
        "An outcome. Name its column with --outcome, or add a table of sample,response with --metadata.");
  return section;
}

}  // namespace

ExitStatus inspect_command(const InspectRequest& request, const Console& console) {
  const Survey survey =
      survey_file({request.file, request.metadata, {request.sample, request.patient}, request.outcome});
  const Section lacking = describe_what_is_lacking(survey);
  Section next{"A study to start from"};
  if (!survey.matrices.empty()) {
    next.bullets = {
        lacking.bullets.empty()
            ? "Save all this by adding '> study.yaml', check the guesses, and then: phenoproof run study.yaml"
            : fmt::format("It cannot run until each {} is replaced.", kFillIn)};
    if (survey.units.patient.empty() && !survey.lacks_samples())
      next.bullets.emplace_back(
          "Each sample counts as a patient. If some share one, name that column with --patient.");
  }
  const std::string text = as_terminal_text(
      {"", {describe_size(survey), describe_matrices(survey), describe_columns(survey), lacking, next}});
  // As comments, so that the whole output is the study file.
  std::string output;
  for (size_t begin = 1, end = 0; begin < text.size(); begin = end + 1) {
    end = text.find('\n', begin);
    output += fmt::format("#{}{}\n", end > begin ? " " : "", text.substr(begin, end - begin));
  }
  console.print(survey.matrices.empty() ? output : output + starter_study(survey));
  return ExitStatus::done;
}

}  // namespace phenoproof
