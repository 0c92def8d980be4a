#include "reports/html.hpp"

#include <fmt/ranges.h>

#include "reports/findings.hpp"
#include "reports/html_style.hpp"

namespace phenoproof {
namespace {

// Longer lists and tables start folded, and the longest are left to their CSV.
constexpr size_t kOpenBullets = 8;
constexpr size_t kOpenRows = 30;
constexpr size_t kMostRows = 1000;
constexpr size_t kOpenMethods = 3;

// A long name may break after an underscore.
std::string breakable(std::string_view text) {
  std::string html;
  for (const char letter : escape_markup(text))
    html += letter == '_' ? "_<wbr>" : std::string_view(&letter, 1);
  return html;
}

std::string element(std::string_view tag, std::string_view text) {
  return fmt::format("<{0}>{1}</{0}>\n", tag, escape_markup(text));
}

std::string folded(std::string_view summary, const std::string& content, bool open = false) {
  return fmt::format("<details{}>{}{}</details>\n", open ? " open" : "", element("summary", summary),
                     content);
}

// A sentence that starts with a method's name has that in bold.
std::string bullet_list(std::span<const std::string> bullets, const Names& methods) {
  std::string html = "<ul>\n";
  for (const std::string& bullet : bullets) {
    size_t length = 0;
    for (const std::string& method : methods)
      length = bullet.starts_with(method + " ") ? std::max(length, method.size()) : length;
    html += fmt::format("<li>{}{}</li>\n",
                        length > 0 ? fmt::format("<b>{}</b>", breakable(bullet.substr(0, length))) : "",
                        breakable(bullet.substr(length)));
  }
  return html + "</ul>\n";
}

// Each cell carries its heading, which a narrow screen shows in place of the header.
std::string html_table(const std::vector<Names>& table) {
  std::string html = "<table class=\"data\"><thead><tr>";
  for (const std::string& heading : table[0]) html += element("th", heading);
  html += "</tr></thead><tbody>\n";
  for (size_t i = 1; i < std::min(table.size(), kMostRows + 1); ++i) {
    html += i > 1 && table[i][0] == table[i - 1][0] ? "<tr class=\"same\">" : "<tr>";
    for (size_t j = 0; j < table[i].size(); ++j)
      html +=
          fmt::format(R"(<td data-heading="{}">{}</td>)", escape_markup(table[0][j]), breakable(table[i][j]));
    html += "</tr>\n";
  }
  html += "</tbody></table>\n";
  return table.size() > kMostRows + 1
             ? html + element("p", fmt::format("The result folder's tables have {} more.",
                                               count_of(table.size() - kMostRows - 1, "row")))
             : html;
}

std::string section_body(const Section& section, const Names& methods = {},
                         size_t open_bullets = kOpenBullets) {
  std::string html;
  const std::span bullets(section.bullets);
  const size_t open = bullets.size() > open_bullets + 4 ? open_bullets : bullets.size();
  if (open > 0) html += bullet_list(bullets.first(open), methods);
  if (open < bullets.size())
    html +=
        folded(fmt::format("{} more", bullets.size() - open), bullet_list(bullets.subspan(open), methods));
  if (section.table.size() > 1)
    html += section.table.size() > kOpenRows + 1
                ? folded(count_of(section.table.size() - 1, "row"), html_table(section.table))
                : html_table(section.table);
  return section.legend.empty() || html.empty()
             ? html
             : html + fmt::format("<p class=\"legend\">{}</p>\n", escape_markup(section.legend));
}

std::string headed_sections(const std::vector<Section>& sections, const Names& methods = {}) {
  std::string html;
  for (const Section& section : sections) {
    if (const std::string body = section_body(section, methods); !body.empty())
      html += element("h3", section.heading) + body;
  }
  return html;
}

std::string grid_cell(std::string_view tag, Verdict verdict, const std::string& detail) {
  // In the order of Verdict. They tell the verdicts apart without colour.
  static const Names signs{"=", "~", "!", "±", "?", "·"};
  std::string word = name_of(verdict);
  std::ranges::replace(word, '_', ' ');
  return fmt::format(R"(<{0} class="{1}" title="{2}"><b>{3}</b><i> {4}</i></{0}>)", tag, name_of(verdict),
                     escape_markup(detail), signs[static_cast<size_t>(verdict)], word);
}

std::string grid_cell(const std::vector<const VerdictRow*>& rows) {
  Names details;
  for (const VerdictRow* row : rows)
    details.push_back(row->aspect.empty()
                          ? "does not apply"
                          : fmt::format("{} in {}: {}", row->aspect, row->cohort, row->verdict));
  std::vector<const VerdictRow*> judged = rows;
  // The first row of the grid has the seeds' own instability, which would otherwise hide every level that
  // holds.
  std::erase_if(judged, [](const VerdictRow* row) { return row->verdict == name_of(Verdict::unstable); });
  return rows.empty() ? "<td></td>"
                      : grid_cell("td", gravest_verdict(judged.empty() ? rows : judged),
                                  fmt::format("{}", fmt::join(details, "\n")));
}

std::string verdict_grid(const Evidence& evidence) {
  const Names& methods = evidence.methods();
  std::vector<std::pair<std::string, std::string>> levels;
  std::map<std::pair<size_t, std::string>, std::vector<const VerdictRow*>> cells;
  for (const bool seeds : {true, false}) {
    for (const VerdictRow& row : evidence.results.verdicts) {
      if ((row.perturbation == kSeed) == seeds)
        cells[{add_once(levels, {row.perturbation, row.level}), row.method}].push_back(&row);
    }
  }
  if (levels.empty()) return "";
  const bool many = methods.size() > 5;
  std::string html = fmt::format(R"(<table class="grid {}" style="--methods:{}"><thead><tr><td></td>)",
                                 many ? "many" : "few", methods.size());
  for (const std::string& method : methods)
    html += fmt::format(R"(<th scope="col" title="{}"><span>{}</span></th>)", escape_markup(method),
                        many ? escape_markup(list_some(wrap(method, 110, {}, 1))) : breakable(method));
  html += "</tr></thead><tbody>\n";
  Names perturbations;
  for (const auto& level : levels) add_once(perturbations, level.first);
  for (const std::string& perturbation : perturbations) {
    html += fmt::format("<tr class=\"group\"><th colspan=\"{}\">{}</th></tr>\n", methods.size() + 1,
                        escape_markup(perturbation));
    for (const uint32_t k :
         indices_where(levels.size(), [&](size_t i) { return levels[i].first == perturbation; })) {
      html += fmt::format(R"(<tr><th scope="row">{}</th>)",
                          breakable(perturbation == kSeed ? "alone" : levels[k].second));
      for (const std::string& method : methods) html += grid_cell(cells[{k, method}]);
      html += "</tr>\n";
    }
  }
  html += "</tbody></table>\n<p class=\"key\">";
  for (size_t k = 0; k < kVerdictNames.size(); ++k)
    html += grid_cell("span", static_cast<Verdict>(k), "") + " ";
  return html +
         "</p>\n<p class=\"legend\">Each cell is the gravest verdict over labels, genes, scores and cohorts, "
         "leaving out those that the seed row marks unstable unless they moved further. Invariant: runs with "
         "the same seed agree exactly. Sensitive: the change is beyond seed noise and past a margin. "
         "Unstable: seeds alone overlap by under 0.8. Undetermined: under 4 replicates, or nothing to "
         "compare.</p>\n";
}

template <class Test>
std::string gallery(const std::vector<Figure>& figures, Test wanted) {
  std::string html;
  for (const Figure* figure : rows_that(figures, wanted)) {
    // File names hold only letters, digits and . _ -
    html += fmt::format("<figure{0}>{1}<figcaption>{2} <a href=\"figures/{3}.svg\">SVG</a>",
                        figure->arranged ? fmt::format(R"( class="arranged" style="max-width:{:.0f}px")",
                                                       5.6 * figure->millimetres)
                                         : "",
                        figure->svg, escape_markup(figure->caption), figure->name);
    if (figure->tables.size() == 1)
      html += fmt::format(" <a href=\"figures/{}.csv\">CSV</a>", figure->tables[0].first);
    html += "</figcaption></figure>\n";
  }
  return html.empty() ? html : "<div class=\"gallery\">\n" + html + "</div>\n";
}

std::string evidence_part(const Evidence& evidence, const Summary& summary,
                          const std::vector<Figure>& figures) {
  std::string html = gallery(figures, [](const Figure& figure) { return figure.arranged; });
  html += gallery(figures, [](const Figure& figure) { return !figure.arranged && figure.method.empty(); });
  Names owners = evidence.methods();
  add_once(owners, kOutcomeLabels);
  for (size_t k = 0; k < owners.size(); ++k) {
    const std::string own =
        gallery(figures, [&](const Figure& figure) { return figure.method == owners[k]; });
    if (!own.empty())
      html +=
          folded(k < evidence.methods().size() ? "Figures of " + owners[k] : "Figures of the true classes",
                 own, k < kOpenMethods);
  }
  return html + headed_sections(summary.tables);
}

}  // namespace

std::string as_html(const Evidence& evidence, const Summary& summary, const std::vector<Figure>& figures) {
  const std::string alarms = headed_sections(summary.alarms);
  const std::vector<std::array<std::string, 3>> parts{
      {"findings", "Findings",
       (alarms.empty() ? "" : "<aside>" + alarms + "</aside>\n") +
           headed_sections(summary.findings, evidence.methods())},
      {"verdicts", "Verdicts", verdict_grid(evidence)},
      {"evidence", "Evidence", evidence_part(evidence, summary, figures)},
      {"data", "Notes on the data", section_body(summary.notes, {}, 40)},
      {"claims", "Claims and expectations", section_body(summary.expectations)},
      {"methods", "Methods",
       evidence.results.protocol.empty() ? "" : element("p", evidence.results.protocol)}};
  std::string links;
  std::string body;
  for (const auto& [id, heading, content] : parts) {
    if (content.empty()) continue;
    links += fmt::format("<a href=\"#{}\">{}</a> ", id, heading);
    body += fmt::format("<section id=\"{}\">{}{}</section>\n", id, element("h2", heading), content);
  }
  return fmt::format(R"(<!doctype html>
<html lang="en"><head><meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; img-src data:">
<link rel="icon" href="data:,">
{}<style>{}</style></head>
<body><header>{}<nav>{}</nav></header>
<main>{}</main></body></html>
)",
                     element("title", evidence.results.study), kHtmlStyle,
                     element("h1", evidence.results.study), links, body);
}

}  // namespace phenoproof
