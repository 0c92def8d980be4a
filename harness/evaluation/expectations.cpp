#include "harness/evaluation/expectations.hpp"

#include <fmt/ranges.h>

#include <cmath>

#include "harness/results/replicates.hpp"

namespace phenoproof {
namespace {

struct Match {
  std::string found;
  bool met;
};

bool accepts(const Expectation& expectation, std::string_view key, const std::string& value) {
  return expectation[key].empty() || expectation[key] == value;
}

// The limits are decimals, which a figure equal to one may miss in its last bit.
bool is_within(const Expectation& expectation, double value) {
  return value >= expectation.least - 1e-12 &&
         value <= expectation.most + 1e-12 * (expectation.most > 0 ? std::min(1.0, expectation.most) : 1);
}

// NaN if the label has no such row, as when a gene is not among its markers.
double label_figure(const Expectation& expectation, const std::string& method, const Results& results) {
  const std::string metric = expectation["metric"];
  const auto is = [&](const LabelKey& key, const std::string& subject) {
    return subject == expectation["output"] && key.method == method && key.label == expectation["label"] &&
           accepts(expectation, "cohort", key.cohort);
  };
  for (const MarkerRow& row : results.markers) {
    if (metric == "marker_rank" && is(row.key, row.gene)) return row.rank;
  }
  for (const EnrichmentRow& row : results.enrichments) {
    if (metric == "pathway_rank" && is(row.key, row.set)) return static_cast<double>(row.rank);
  }
  for (const ProfileRow& row : results.profiles) {
    if (!metric.ends_with("rank") && is(row.key, row.feature))
      return metric == "difference" ? row.difference : metric == "p_cells" ? row.p_cells : row.p_patients;
  }
  return kMissing;
}

Match match_label(const Expectation& expectation, const Results& results) {
  double value = label_figure(expectation, expectation["method"], results);
  if (!expectation["versus"].empty()) value -= label_figure(expectation, expectation["versus"], results);
  return {std::isnan(value) ? "not found" : fmt::format("{:.4g}", value), is_within(expectation, value)};
}

std::vector<Match> match_verdicts(const Expectation& expectation, const Results& results) {
  std::vector<Match> matches;
  for (const VerdictRow& row : results.verdicts) {
    if (row.method == expectation["method"] && row.perturbation == expectation["perturbation"] &&
        accepts(expectation, "level", row.level) && accepts(expectation, "cohort", row.cohort) &&
        accepts(expectation, "aspect", row.aspect)) {
      matches.push_back({fmt::format("{} ({} {} {})", row.verdict, row.level, row.cohort, row.aspect),
                         position_of(expectation.verdicts, row.verdict).has_value()});
    }
  }
  return matches;
}

bool selects_run(const Expectation& expectation, const RunKey& key) {
  return key.method == expectation["method"] &&
         key.perturbation ==
             (expectation["perturbation"].empty() ? kUnperturbed : expectation["perturbation"]) &&
         accepts(expectation, "level", key.level) && accepts(expectation, "cohort", key.cohort) &&
         (expectation["split"].empty() ? key.split != kTrain : key.split == expectation["split"]);
}

const MetricRow* chosen_replicate(const Expectation& expectation, const MetricSeries* series) {
  if (series == nullptr) return nullptr;
  const Setting* const replicate = expectation.setting.find("replicate");
  if (replicate == nullptr) return &series->median();
  for (const MetricRow* row : series->replicates) {
    if (row->key.replicate == replicate->as_count()) return row;
  }
  return nullptr;
}

std::vector<Match> match_figures(const Expectation& expectation, const MetricIndex& metrics) {
  std::vector<Match> matches;
  for (const MetricSeries& series : metrics.all()) {
    const MetricRow* row = chosen_replicate(expectation, &series);
    if (row == nullptr || !selects_run(expectation, row->key) || row->metric != expectation["metric"] ||
        row->endpoint != expectation["endpoint"] || !accepts(expectation, "output", row->output)) {
      continue;
    }
    double value = row->value;
    if (!expectation["versus"].empty()) {
      RunKey key = row->key;
      key.method = expectation["versus"];
      const MetricRow* const other =
          chosen_replicate(expectation, metrics.find(key, row->metric, row->output, row->endpoint));
      if (other == nullptr) continue;
      value -= other->value;
      if (std::isnan(other->value)) row = other;
    }
    Names place{row->key.perturbation == kUnperturbed ? "" : row->key.level, row->key.cohort, row->key.split,
                row->output};
    std::erase(place, "");

    matches.push_back({fmt::format("{} ({})", std::isnan(value) ? row->status : fmt::format("{:.4g}", value),
                                   fmt::join(place, " ")),
                       is_within(expectation, value)});
  }
  return matches;
}

std::string explain_no_match(const Expectation& expectation, const MetricIndex& metrics) {
  Names available;
  for (const MetricSeries& series : metrics.all()) {
    if (expectation.verdicts.empty() && selects_run(expectation, series.first().key))
      available.push_back(series.first().metric);
  }
  const bool unknown_metric = !available.empty() && !position_of(available, expectation["metric"]);
  return fmt::format("{}: this matches no row of the results.{}", expectation.setting.where,
                     unknown_metric ? fmt::format(" These runs have no '{}', only: {}.",
                                                  expectation["metric"], list_some(distinct(available), 30))
                                    : "");
}

}  // namespace

std::vector<ExpectationRow> check_expectations(const std::vector<Expectation>& expectations,
                                               const Results& results) {
  if (expectations.empty()) return {};
  const std::vector<MetricRow> figures = metrics_with_overlaps(results);
  const MetricIndex metrics(figures);
  std::vector<ExpectationRow> rows;
  for (const Expectation& expectation : expectations) {
    const std::vector<Match> matches = position_of(kLabelMetrics, expectation["metric"])
                                           ? std::vector{match_label(expectation, results)}
                                       : expectation.verdicts.empty() ? match_figures(expectation, metrics)
                                                                      : match_verdicts(expectation, results);
    const bool met = std::ranges::all_of(matches, [](const Match& match) { return match.met; });
    Names found;
    for (const Match& match : matches) {
      if (match.met == met) found.push_back(match.found);
    }
    const Names outcomes = expectation.is_claim() ? Names{kNotReproduced, kReproduced} : Names{kNotMet, kMet};
    rows.push_back({expectation.describe(), matches.empty() ? kUnmatched : outcomes[met ? 1 : 0],
                    matches.empty() ? explain_no_match(expectation, metrics) : list_some(found, 3),
                    expectation["source"]});
  }
  return rows;
}

std::vector<ExpectationRow> without_data(const std::vector<Expectation>& expectations,
                                         const std::string& reason) {
  std::vector<ExpectationRow> rows;
  for (const Expectation& expectation : expectations)
    rows.push_back({expectation.describe(), kDataMissing, reason, expectation["source"]});
  return rows;
}

}  // namespace phenoproof
