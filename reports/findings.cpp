#include "reports/findings.hpp"

#include <fmt/ranges.h>
#include <cmath>

#include "reports/figures/wording.hpp"

namespace phenoproof {
namespace {

constexpr double kSignificant = 0.05;

std::string describe_place(const RunKey& key) {
  return key.split == kTest ? "on " + key.cohort : "in cross-validation";
}

std::string explain_status(const std::string& status) {
  static const std::map<std::string, std::string> reasons{
      {"degenerate", "it rejects every cell"},
      {"one_class", "it keeps cells of one class only"},
      {"failed", "a step failed"},
      {"too_few_genes", "too few of its genes are there"},
      {"no_source_genes", "the methods that it takes genes from choose none"},
      {"no_genes_selected", "some fit chooses no gene"},
      {"unlike_training", "its values or categories are unlike those of training"},
      {"no_markers", "it finds no markers"},
      {"some_folds_degenerate", "some folds keep no cell"},
      {"some_folds_not_fitted", "some folds could not be fitted"},
      {"low_gene_coverage", "most of its genes are missing"},
      {"some_folds_no_evidence", "some folds find no evidence for any cell"},
      {"no_pairs", "no fold has a pair of outcomes to tell apart"}};
  return reasons.contains(status) ? reasons.at(status) : "its status is " + status;
}

std::string judge_figure(const Evidence& evidence, const MetricRow& row) {
  if (std::isnan(row.value)) return fmt::format("has no figure, since {},", explain_status(row.status));
  if (row.status == "few_patients") return "has too few patients to be judged";
  const double chance = chance_level(row.metric);
  if (row.ci_high < chance) return "points the wrong way";
  const double p = evidence.metric(row.key, "permutation_p", row.output).value;
  const double least_p = evidence.metric(row.key, "smallest_p", row.output).value;
  const bool permuted = !std::isnan(p) && least_p <= kSignificant;
  if (permuted && p <= kSignificant && row.ci_low <= chance)
    return "beats chance by permutation, though not by its interval,";
  // Only the permutation test says whether cross-validated scores beat chance.
  if (permuted ? p <= kSignificant : row.ci_low > chance)
    return permuted || row.key.split == kTest
               ? "beats chance"
               : "is above chance by its interval, with no permutation test that could show it,";
  if (!permuted && std::isnan(row.ci_low)) return "is not tested against chance";
  return row.value > chance + 0.2 ? "is not shown to beat chance" : "is no better than chance";
}

std::string describe_figure(const Evidence& evidence, const MetricRow& row) {
  const double p = evidence.metric(row.key, "permutation_p", row.output).value;
  const bool doubtful = row.status != kOk && row.status != "separated" && row.status != "few_patients" &&
                        row.status != kNoEvidence;
  return fmt::format("{} {}{}{}", name_metric(row.metric), describe_estimate(row),
                     std::isnan(p) ? "" : ", permutation " + describe_p(p),
                     doubtful ? ", though " + explain_status(row.status) : "");
}

// Of one split, with a row for each output. Classes that fare alike share a sentence.
Names judge_split(const Evidence& evidence, const std::vector<const MetricRow*>& rows) {
  Names verdicts;
  std::vector<std::vector<const MetricRow*>> groups(rows.size());
  for (const MetricRow* row : rows) groups[add_once(verdicts, judge_figure(evidence, *row))].push_back(row);
  Names sentences;
  for (size_t k = 0; k < verdicts.size(); ++k) {
    Names classes;
    Numbers values;
    for (const MetricRow* row : groups[k]) {
      classes.push_back(row->output);
      values.push_back(row->value);
    }
    std::string& text =
        sentences.emplace_back(fmt::format("{} {}", verdicts[k], describe_place(rows[0]->key)));
    if (rows.size() > 1) text += " for " + list_in_words(classes, 8);
    if (!std::isnan(values[0]))
      text += ": " + (values.size() == 1 ? describe_figure(evidence, *groups[k][0])
                                         : fmt::format("AUCs from {:.2f} to {:.2f}", quantile(values, 0),
                                                       quantile(values, 1)));
  }
  return sentences;
}

double mean_value(const std::vector<const MetricRow*>& rows) {
  Numbers values;
  for (const MetricRow* row : rows) values.push_back(row->value);
  return mean(values);
}

// `splits` starts with training.
std::string describe_training(const Evidence& evidence,
                              const std::vector<std::vector<const MetricRow*>>& splits) {
  const MetricRow& first = *splits[0][0];
  const double trained = mean_value(splits[0]);
  if (std::isnan(trained)) return "In training " + explain_status(first.status);
  Names gaps;
  for (size_t k = 1; k < splits.size(); ++k) {
    const double gap = trained - mean_value(splits[k]);
    if (!std::isnan(gap) && splits[k][0]->metric == first.metric)
      gaps.push_back(fmt::format(
          "{} {}",
          std::abs(gap) < 0.005 ? "the same as"
                                : fmt::format("{:.2f} {} than", std::abs(gap), gap > 0 ? "more" : "less"),
          describe_place(splits[k][0]->key)));
  }
  const double shuffled = splits[0].size() == 1 ? evidence.metric(first.key, "null_mean").value : kMissing;
  return fmt::format(
      "In training it reaches {:.2f}{}, {}{}", trained,
      splits[0].size() > 1 ? " on average over the classes" : "",
      gaps.empty() ? "which shows fit, not prediction" : list_in_words(gaps),
      std::isnan(shuffled) ? "" : fmt::format("; on shuffled outcomes it reaches {:.2f}", shuffled));
}

Names judge_endpoints(const Evidence& evidence, const std::string& method) {
  Names parts;
  for (const MetricSeries& series : evidence.metrics().all()) {
    const MetricRow& row = series.median();
    if (row.key.method != method || row.key.perturbation != kUnperturbed || row.key.split == kTrain ||
        row.endpoint.empty() || !is_headline(row.metric) || std::isnan(row.value))
      continue;
    parts.push_back(fmt::format("gives {} {} for {}{} {}", name_metric(row.metric), describe_estimate(row),
                                row.endpoint, row.output.empty() ? "" : " by its score of " + row.output,
                                describe_place(row.key)));
  }
  return parts;
}

std::string describe_no_evidence(double p) {
  if (p <= kSignificant)
    return fmt::format(" It finds a signal ({}), but in no cell strongly enough to keep it.", describe_p(p));
  return fmt::format(" There is no evidence that any cell follows the outcome ({}), so it keeps none.",
                     describe_p(p));
}

Section prediction_findings(const Evidence& evidence) {
  Section section{.heading = "Does it predict?"};
  for (const std::string& method : evidence.methods()) {
    std::vector<RunKey> keys;
    std::vector<std::vector<const MetricRow*>> splits;
    for (const MetricSeries* series : evidence.headlines()) {
      if (series->first().key.method != method) continue;
      if (add_once(keys, series->first().key) == splits.size()) splits.emplace_back();
      splits.back().push_back(&series->median());
    }
    if (splits.empty()) continue;
    Names parts;
    const bool trained_here = splits[0][0]->key.split == kTrain;
    for (size_t k = trained_here ? 1 : 0; k < splits.size(); ++k)
      append(parts, judge_split(evidence, splits[k]));
    append(parts, judge_endpoints(evidence, method));
    if (parts.empty()) parts.emplace_back("has no held-out figure");
    section.bullets.push_back(
        fmt::format("{} {}.{}", method, fmt::join(parts, ". It "),
                    trained_here ? " " + describe_training(evidence, splits) + "." : ""));
    if (const MetricRow& trained = *splits[0][0]; trained.status == kNoEvidence)
      section.bullets.back() += describe_no_evidence(evidence.metric(trained.key, "evidence_p").value);
  }
  return section;
}

// The method's difference from another on each held-out split, with the method first.
std::vector<ComparisonRow> differences_from_baselines(const Results& results, const std::string& method) {
  std::vector<ComparisonRow> closest;
  for (ComparisonRow row : results.comparisons) {
    if (row.test != (row.metric == "auc_difference" ? "delong" : "bootstrap") ||
        std::isnan(row.finding.value) || row.finding.status == "few_patients")
      continue;
    if (row.versus == method) {
      std::swap(row.method, row.versus);
      row.finding = {0 - row.finding.value, 0 - row.finding.ci_high, 0 - row.finding.ci_low,
                     row.finding.p,         row.finding.p_adjusted,  row.finding.n};
    }
    if (row.method != method || !position_of(results.baselines, row.versus)) continue;
    const auto same = std::ranges::find_if(closest, [&](const ComparisonRow& other) {
      return std::tie(other.cohort, other.split, other.output) == std::tie(row.cohort, row.split, row.output);
    });
    if (same == closest.end()) {
      closest.push_back(row);
    } else if (row.finding.value < same->finding.value) {
      *same = row;
    }
  }
  return closest;
}

Section baseline_findings(const Evidence& evidence) {
  Section section{.heading = "Does it beat the best baseline?"};
  for (const std::string& method : evidence.methods()) {
    if (position_of(evidence.results.baselines, method)) continue;
    Names parts;
    for (const ComparisonRow& row : differences_from_baselines(evidence.results, method)) {
      const Finding& found = row.finding;
      const std::string verdict = found.p_adjusted <= kSignificant
                                      ? (found.value > 0 ? "beats" : "is worse than")
                                  : found.value > 0.1 ? "is not shown to beat"
                                                      : "is no better than";
      parts.push_back(fmt::format(
          "{} {} {}{}: difference {}, n = {}{}", verdict, row.versus,
          describe_place({.cohort = row.cohort, .split = row.split}),
          row.output.empty() ? "" : " for " + row.output,
          describe_finding({found.value, found.ci_low, found.ci_high}), fmt::group_digits(found.n),
          std::isnan(found.p_adjusted) ? "" : ", adjusted " + describe_p(found.p_adjusted)));
    }
    if (!parts.empty()) section.bullets.push_back(fmt::format("{} {}.", method, fmt::join(parts, ". It ")));
  }
  return section;
}

std::string describe_effect(const VerdictRow& row) {
  if (is_headline(row.aspect))
    return fmt::format("its {} changes by {:+.2f}", name_metric(row.aspect), row.effect);
  if (row.aspect == "scores")
    return fmt::format("its scores move by {:.2f} of their range beyond seed noise", row.effect);
  const double seeds = std::isnan(row.seed_noise) ? 1 : 1 - row.seed_noise;
  return fmt::format("its {} overlap by {:.2f}{}", row.aspect, seeds - row.effect,
                     seeds < 1 ? fmt::format(", against {:.2f} between seeds", seeds) : "");
}

// For each aspect, the row with the largest effect.
std::string describe_largest(const std::vector<const VerdictRow*>& rows) {
  Names aspects;
  std::vector<const VerdictRow*> largest;
  const auto size = [](const VerdictRow* row) {
    return is_headline(row->aspect) ? std::abs(row->effect) : row->effect;
  };
  for (const VerdictRow* row : rows) {
    if (std::isnan(row->effect)) continue;
    const size_t k = add_once(aspects, row->aspect);
    largest.resize(aspects.size(), row);
    if (size(row) > size(largest[k])) largest[k] = row;
  }
  Names parts;
  for (const VerdictRow* row : largest) {
    if (size(row) >= 0.005) parts.push_back(describe_effect(*row));
  }
  return parts.empty() ? "nothing changes by 0.005 beyond seed noise"
                       : fmt::format("{}", fmt::join(parts, "; "));
}

std::vector<const VerdictRow*> with_verdict(std::vector<const VerdictRow*> rows, Verdict verdict) {
  std::erase_if(rows, [&](const VerdictRow* row) { return row->verdict != name_of(verdict); });
  return rows;
}

std::string describe_instability(const std::vector<const VerdictRow*>& rows) {
  Names parts;
  for (const VerdictRow* row : rows)
    parts.push_back(fmt::format("{:.2f} for its {} in {}", 1 - row->seed_noise, row->aspect, row->cohort));
  return fmt::format("{} is unstable: with nothing changed but the seed, the overlap is only {}.",
                     rows[0]->method, list_in_words(parts, 4));
}

std::string note_missing_figures(const Results& results, const VerdictRow& verdict) {
  const auto lacking = rows_that(results.metrics, [&](const MetricRow& row) {
    return row.key.method == verdict.method && row.key.perturbation == verdict.perturbation &&
           row.endpoint.empty() && is_headline(row.metric) && std::isnan(row.value) &&
           row.status != "no_pairs";
  });
  return lacking.empty() ? ""
                         : fmt::format(" Some runs have no {}, since {}, and count as chance.",
                                       name_metric(lacking[0]->metric), explain_status(lacking[0]->status));
}

void add_perturbation_findings(const Results& results, const std::string& method, Section& moves,
                               Section& holds) {
  const auto own = rows_that(
      results.verdicts, [&](const VerdictRow& row) { return row.method == method && !row.aspect.empty(); });
  Names perturbations;
  for (const VerdictRow* row : own) add_once(perturbations, row->perturbation);
  std::map<Verdict, Names> by_verdict;
  std::vector<const VerdictRow*> held;
  for (const std::string& perturbation : perturbations) {
    std::vector<const VerdictRow*> rows = own;
    std::erase_if(rows, [&](const VerdictRow* row) { return row->perturbation != perturbation; });
    if (perturbation == kSeed) {
      moves.bullets.push_back(describe_instability(rows));
    } else if (const auto moved = with_verdict(rows, Verdict::sensitive); !moved.empty()) {
      Names levels;
      for (const VerdictRow* row : moved) add_once(levels, row->level);
      moves.bullets.push_back(fmt::format("{} is sensitive to {} ({}). At worst, {}.{}", method, perturbation,
                                          list_some(levels, 4), describe_largest(moved),
                                          note_missing_figures(results, *moved[0])));
    } else {
      // What is unstable has its own sentence, and can neither hold nor move.
      std::erase_if(rows, [](const VerdictRow* row) { return row->verdict == name_of(Verdict::unstable); });
      const Verdict verdict = rows.empty() ? Verdict::undetermined : gravest_verdict(rows);
      by_verdict[verdict].push_back(perturbation);
      if (verdict == Verdict::within_noise) append(held, rows);
    }
  }
  Names parts;
  if (by_verdict.contains(Verdict::invariant))
    parts.push_back("is exactly the same under " + list_in_words(by_verdict[Verdict::invariant]));
  if (!held.empty())
    parts.push_back(fmt::format("holds under {}: at worst, {}",
                                list_in_words(by_verdict[Verdict::within_noise]), describe_largest(held)));
  if (by_verdict.contains(Verdict::undetermined))
    parts.push_back(fmt::format("cannot be judged under {}, for too few replicates or nothing to compare",
                                list_in_words(by_verdict[Verdict::undetermined])));
  Names unstable;
  for (const VerdictRow* row : with_verdict(own, Verdict::unstable))
    add_once(unstable, fmt::format("{} in {}", row->aspect, row->cohort));
  if (!parts.empty())
    holds.bullets.push_back(fmt::format(
        "{} {}.{}", method, fmt::join(parts, ". It "),
        unstable.empty() || held.empty()
            ? ""
            : fmt::format(" That leaves out its {}, which are unstable.", list_in_words(unstable, 4))));
}

Section expectation_findings(const Results& results) {
  Section section{.heading = "Is it as expected?"};
  for (const bool claims : {true, false}) {
    std::map<std::string, size_t> counts;
    const auto rows = rows_that(results.expectations,
                                [&](const ExpectationRow& row) { return row.source.empty() != claims; });
    for (const ExpectationRow* row : rows) ++counts[row->outcome];
    Names parts;
    for (const auto& [outcome, count] : counts)
      parts.push_back(fmt::format("{} {}", count,
                                  outcome == kDataMissing ? "untested for missing data"
                                  : outcome == kUnmatched ? "unmatched"
                                                          : outcome));
    if (!rows.empty())
      section.bullets.push_back(fmt::format("Of {}: {}.",
                                            count_of(rows.size(), claims ? "published claim" : "expectation"),
                                            list_in_words(parts)));
  }
  return section;
}

}  // namespace

Verdict gravest_verdict(const std::vector<const VerdictRow*>& rows) {
  using enum Verdict;
  for (const Verdict verdict : {sensitive, unstable, undetermined, within_noise, invariant}) {
    if (!with_verdict(rows, verdict).empty()) return verdict;
  }
  return not_applicable;
}

std::vector<Section> state_findings(const Evidence& evidence) {
  Section moves{.heading = "What moves?"};
  Section holds{.heading = "What holds?"};
  for (const std::string& method : evidence.methods())
    add_perturbation_findings(evidence.results, method, moves, holds);
  std::vector<Section> sections{prediction_findings(evidence), baseline_findings(evidence), moves, holds,
                                expectation_findings(evidence.results)};
  // The terminal has tables of the rest, but none that shows an unstable seed.
  for (Section& section : sections) section.on_terminal = section.heading == moves.heading;
  return sections;
}

}  // namespace phenoproof
