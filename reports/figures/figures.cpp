#include "reports/figures/figures.hpp"

#include <fmt/ranges.h>
#include <set>

#include "harness/core/files.hpp"
#include "harness/core/parallel.hpp"

namespace phenoproof {
namespace {

constexpr double kColumnMillimetres = 88;
constexpr double kPageMillimetres = 180;
constexpr double kLeastPanelMillimetres = 40;
constexpr double kRowGap = 4;

const Names kSubjectKeys{"method", "perturbation", "level", "cohort",  "split",
                         "output", "endpoint",     "label", "feature", "collection"};

// In the order of kSubjectKeys.
Names parts_of(const Subject& subject) {
  const RunKey& key = subject.key;
  return {key.method,     key.perturbation, key.level,     key.cohort,      key.split,
          subject.output, subject.endpoint, subject.label, subject.feature, subject.collection};
}

const ChartKind& kind_of(const Setting& panel) {
  Names names;
  for (const ChartKind& kind : chart_kinds()) names.push_back(kind.name);
  return chart_kinds()[panel.at("plot").as_choice(names)];
}

struct Sheet {
  double millimetres;
  size_t columns;

  explicit Sheet(const Setting& figure) {
    figure.allow_keys({"width", "columns", "caption", "panels"});
    const size_t panels = figure.at("panels").entries().size();
    if (panels == 0) figure.at("panels").fail("expected panels, such as {{a: {{plot: roc}}}}.");
    millimetres = figure.find("width") != nullptr ? figure.at("width").as_number(kLeastPanelMillimetres, 2000)
                  : panels > 1                    ? kPageMillimetres
                                                  : kColumnMillimetres;
    const auto most = static_cast<size_t>(millimetres / kLeastPanelMillimetres);
    columns = figure.find("columns") != nullptr ? figure.at("columns").as_count(1)
                                                : std::clamp<size_t>(std::min(panels, most), 1, 3);
  }

  size_t span(const Setting& panel) const {
    const size_t count = panel.find("span") != nullptr ? panel.at("span").as_count(1, columns) : 1;
    const double own = millimetres * static_cast<double>(count) / static_cast<double>(columns);
    if (own < kLeastPanelMillimetres)
      panel.fail("a panel needs {} mm, but this has {:.0f}. Give it a 'span', or the figure fewer 'columns'.",
                 kLeastPanelMillimetres, own);
    return count;
  }

  Frame frame(const Setting& panel, bool lettered) const {
    return {
        millimetres * kPointsPerMillimetre * static_cast<double>(span(panel)) / static_cast<double>(columns),
        panel.find("height") != nullptr ? panel.at("height").as_number(10, 2000) * kPointsPerMillimetre : 0,
        panel.find("title") != nullptr ? panel.at("title").as_text() : "", "", lettered ? panel.key : ""};
  }
};

void check_panel(const Setting& panel, const Setting& study) {
  Names keys{"plot", "methods", "title", "span", "height"};
  append(keys, kSubjectKeys);
  panel.allow_keys(keys);
  kind_of(panel);
  Names methods = study.at("methods").keys();
  for (const Setting& method :
       panel.find("methods") != nullptr ? panel.at("methods").as_list() : std::vector<Setting>{})
    method.as_choice(methods);
  methods.push_back(kOutcomeLabels);
  const std::map<std::string, Names> choices{{"method", methods},
                                             {"cohort", study.at("cohorts").keys()},
                                             {"split", {kTrain, kCrossValidated, kTest}}};
  for (const std::string& key : kSubjectKeys) {
    if (const Setting* given = panel.find(key))
      choices.contains(key) ? void(given->as_choice(choices.at(key))) : void(given->as_text());
  }
}

// The first subject that agrees with all the panel's keys. Throws if there is none.
Subject choose_subject(const Evidence& evidence, const Setting& panel) {
  Subjects subjects = kind_of(panel).offer(evidence);
  std::ranges::stable_partition(subjects,
                                [](const Subject& subject) { return subject.key.method != kOutcomeLabels; });
  if (subjects.empty()) panel.fail("the results have nothing for a plot of this kind.");
  for (size_t k = 0; k < kSubjectKeys.size(); ++k) {
    const Setting* const wanted = panel.find(kSubjectKeys[k]);
    if (wanted == nullptr) continue;
    Names offered;
    for (const Subject& subject : subjects) add_once(offered, parts_of(subject)[k]);
    std::erase(offered, "");
    std::erase_if(subjects, [&](const Subject& subject) { return parts_of(subject)[k] != wanted->text; });
    if (offered.empty()) wanted->fail("this plot takes no '{}' here.", wanted->key);
    if (subjects.empty())
      wanted->fail("this plot has nothing for '{}'. {}{}", wanted->text, suggest(wanted->text, offered),
                   wanted->key == "feature" ? " A gene or score must be under the study's 'describe'." : "");
  }
  if (const Setting* methods = panel.find("methods")) subjects[0].methods = methods->as_names();
  return subjects[0];
}

Chart draw_panel(const Evidence& evidence, const Setting& panel, Frame frame, Names& warnings) {
  std::optional<Subject> subject;
  try {
    subject = choose_subject(evidence, panel);
  } catch (const InputError& error) {
    warnings.emplace_back(error.what());
  }
  if (subject) return kind_of(panel).draw(evidence, *subject, frame);
  frame.height = 10;
  return {Plot(headed(frame, panel.at("plot").text, "The results have nothing to draw here."),
               {.x = {.has_ticks = false}, .y = {.has_ticks = false}, .has_lines = false})
              .finish(),
          {}};
}

Figure arrange(const Evidence& evidence, const Setting& spec, Names& warnings) {
  const Sheet sheet(spec);
  const std::vector<Setting>& panels = spec.at("panels").entries();
  Figure figure{.name = file_name_for(spec.key),
                .caption = spec.find("caption") != nullptr ? spec.at("caption").text : spec.key,
                .millimetres = sheet.millimetres,
                .arranged = true};
  Canvas canvas;
  canvas.width = sheet.millimetres * kPointsPerMillimetre;
  size_t column = 0;
  double top = 0;
  for (const Setting& panel : panels) {
    if (column + sheet.span(panel) > sheet.columns) {
      column = 0;
      top = canvas.height + kRowGap;
    }
    const Chart chart = draw_panel(evidence, panel, sheet.frame(panel, panels.size() > 1), warnings);
    canvas.place(chart.canvas,
                 {canvas.width * static_cast<double>(column) / static_cast<double>(sheet.columns), top});
    canvas.height = std::max(canvas.height, top + chart.canvas.height);
    column += sheet.span(panel);
    if (!chart.data.text().empty())
      figure.tables.emplace_back(file_name_for(panels.size() > 1 ? spec.key + "-" + panel.key : spec.key),
                                 chart.data.text());
  }
  figure.svg = canvas.svg(figure.caption);
  return figure;
}

Figure draw_alone(const Evidence& evidence, const ChartKind& kind, const Subject& subject) {
  Names parts = parts_of(subject);
  if (subject.key.perturbation == kUnperturbed) parts[1] = parts[2] = "";
  parts.back() = parts.back().substr(0, parts.back().find('.'));
  parts.insert(parts.begin(), kind.name);
  std::erase(parts, "");
  std::string name = list_some(parts, parts.size());
  const Chart chart = kind.draw(evidence, subject, {kColumnMillimetres * kPointsPerMillimetre});
  const std::string svg = chart.canvas.svg(name + ". " + kind.caption);
  name = file_name_for(fmt::format("{}", fmt::join(parts, "-")));
  return {name,  kind.caption,      svg, kColumnMillimetres, {{name, chart.data.text()}},
          false, subject.key.method};
}

// Some file systems ignore letter case.
void make_unique(std::string& name, std::set<std::string>& taken) {
  const std::string plain = name;
  for (size_t copy = 2; !taken.insert(lower_case(name)).second; ++copy)
    name = fmt::format("{}-{}", plain, copy);
}

}  // namespace

const ChartKinds& chart_kinds() {
  static const ChartKinds kinds = [] {
    ChartKinds all;
    for (const auto family : {performance_charts, score_charts, survival_charts, fit_charts, cell_charts,
                              perturbation_charts, gene_charts, expression_charts})
      append(all, family());
    return all;
  }();
  return kinds;
}

void check_figures(const Setting& study) {
  if (study.find("figures") == nullptr) return;
  for (const Setting& figure : study.at("figures").entries()) {
    const Sheet sheet(figure);
    if (const Setting* caption = figure.find("caption")) caption->as_text();
    for (const Setting& panel : figure.at("panels").entries()) {
      check_panel(panel, study);
      sheet.frame(panel, true);
    }
  }
}

std::vector<Figure> draw_figures(const Evidence& evidence, const Setting& study, Names& warnings) {
  if (evidence.results.metrics.empty()) return {};
  const std::vector<Setting> arranged =
      study.find("figures") != nullptr ? study.at("figures").entries() : std::vector<Setting>{};
  std::vector<std::pair<const ChartKind*, Subject>> usual;
  for (const ChartKind& kind : chart_kinds()) {
    for (const Subject& subject : kind.offer(evidence)) {
      if (subject.automatic) usual.emplace_back(&kind, subject);
    }
  }
  std::vector<Figure> figures(arranged.size() + usual.size());
  std::vector<Names> problems(arranged.size());
  parallel_for(figures.size(), [&](size_t k) {
    figures[k] = k < arranged.size() ? arrange(evidence, arranged[k], problems[k])
                                     : draw_alone(evidence, *usual[k - arranged.size()].first,
                                                  usual[k - arranged.size()].second);
  });
  for (const Names& own : problems) append(warnings, own);
  std::set<std::string> pictures;
  std::set<std::string> tables;
  for (Figure& figure : figures) {
    make_unique(figure.name, pictures);
    for (auto& table : figure.tables) make_unique(table.first, tables);
  }
  return figures;
}

}  // namespace phenoproof
