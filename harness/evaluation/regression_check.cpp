#include "harness/evaluation/regression_check.hpp"

#include <fmt/ranges.h>

#include <cmath>

#include "harness/evaluation/overlap.hpp"
#include "harness/evaluation/verdict_rule.hpp"
#include "harness/numerics/multiplicity.hpp"
#include "harness/results/provenance.hpp"
#include "harness/results/replicates.hpp"
#include "harness/results/table_files.hpp"

namespace phenoproof {
namespace {

// The chance that a change of seed alone fails a whole check, were the noise normal.
constexpr double kFalseAlarms = 0.01;

// The metrics that are checked, each with the change that is always allowed. Counts of cells are taken as
// shares.
const std::map<std::string, double> kMargins{{"auc", kAucMargin},
                                             {"spearman", kAucMargin},
                                             {"c_index", kAucMargin},
                                             {"pearson", kAucMargin},
                                             {"average_precision", 0.05},
                                             {"accuracy", 0.05},
                                             {"balanced_accuracy", 0.05},
                                             {"brier", 0.02},
                                             {"cells_kept", kOverlapMargin},
                                             {"cell_f1", kOverlapMargin},
                                             {"jaccard", kOverlapMargin},
                                             {"samples_scored", 0.05}};

std::string describe(const MetricRow& row) {
  const RunKey& key = row.key;
  Names parts{key.method, key.perturbation == kUnperturbed ? "" : key.perturbation + " " + key.level,
              key.cohort + " " + key.split, row.endpoint};
  std::erase(parts, "");
  return fmt::format("{}: {}{}{}", fmt::join(parts, ", "), row.metric, row.output.empty() ? "" : " ",
                     row.output);
}

Numbers comparable_values(const MetricSeries& series) {
  Numbers values;
  for (const MetricRow* row : series.replicates) {
    const bool is_count = row->metric == "cells_kept" || row->metric == "samples_scored";
    if (!std::isnan(row->value))
      values.push_back(is_count ? row->value / static_cast<double>(std::max<size_t>(row->n, 1)) : row->value);
  }
  return values;
}

// A few replicates give a poor variance, so it is pooled over the levels of a method.
class SeedNoise {
 public:
  explicit SeedNoise(const MetricIndex& baseline) {
    for (const MetricSeries& series : baseline.all()) {
      const Numbers values = comparable_values(series);
      if (!kMargins.contains(series.first().metric) || variance(values) == 0) continue;
      Pool& pool = pools_[family(series.first())];
      pool.squares += variance(values) * static_cast<double>(values.size() - 1);
      pool.freedom += static_cast<double>(values.size() - 1);
      ++noisy_series_;
    }
  }

  /// How far apart the means of `before` and of `count` new replicates may lie by chance.
  double allowance(const MetricRow& row, const Numbers& before, size_t count) const {
    const auto found = pools_.find(family(row));
    if (found == pools_.end()) return 0;
    const Pool& pool = found->second;
    // The overlaps between seeds all involve the first replicate, so averaging them removes little noise.
    const double averaging = row.key.perturbation == kSeed
                                 ? 2
                                 : 1 / static_cast<double>(before.size()) + 1 / static_cast<double>(count);
    return student_critical_value(kFalseAlarms / noisy_series_, std::max(pool.freedom, kLeastFreedom)) *
           std::sqrt(std::max(variance(before), pool.squares / pool.freedom) * averaging);
  }

 private:
  // With fewer, Student's value is so large that no change could ever fail.
  static constexpr double kLeastFreedom = 8;

  struct Pool {
    double squares = 0;
    double freedom = 0;
  };

  static Names family(const MetricRow& row) {
    return {row.key.method, row.key.cohort, row.key.split, row.endpoint, row.metric, row.output};
  }

  std::map<Names, Pool> pools_;
  double noisy_series_ = 0;
};

// Replicates share their folds, so they do not show what other folds would do. The baseline's interval does.
double fold_allowance(const MetricSeries& before) {
  const MetricRow& row = before.median();
  return std::isnan(row.ci_low) ? 2 * kMargins.at(row.metric) : (row.ci_high - row.ci_low) / 2;
}

std::optional<Movement> compare_series(const MetricSeries& before, const MetricSeries* now,
                                       const SeedNoise& noise, bool same_folds) {
  const MetricRow& row = before.first();
  if (now == nullptr || now->replicates.size() < before.replicates.size()) {
    return Movement{describe(row), count_of(before.replicates.size(), "row"),
                    now == nullptr ? "missing" : count_of(now->replicates.size(), "row")};
  }
  if (!kMargins.contains(row.metric)) return {};
  const Numbers old_values = comparable_values(before);
  const Numbers new_values = comparable_values(*now);
  const auto show = [](const MetricSeries& series, const Numbers& values) {
    return values.empty() ? series.first().status : fmt::format("{:.3f}", mean(values));
  };
  Movement movement{describe(row), show(before, old_values), show(*now, new_values)};
  if (old_values.empty() || new_values.empty()) {
    // A figure that only some seeds have may come and go.
    const bool flipped =
        old_values.size() == before.replicates.size() || new_values.size() == now->replicates.size();
    return flipped ? std::optional(movement) : std::nullopt;
  }
  const double by_folds = row.key.split == kCrossValidated && !same_folds ? fold_allowance(before) : 0;
  const double allowed = std::max(kMargins.at(row.metric),
                                  std::hypot(noise.allowance(row, old_values, new_values.size()), by_folds));
  movement.allowed = fmt::format("{:.3f}", allowed);
  return std::abs(mean(new_values) - mean(old_values)) > allowed + 1e-12 ? std::optional(movement)
                                                                         : std::nullopt;
}

using Labels = std::map<std::string, std::string>;

std::map<RunKey, Labels> read_labels(const Path& folder) {
  std::map<RunKey, Labels> labels;
  for (const CellRows& run : read_cells(folder, [](const RunKey& key) {
         return key.perturbation == kUnperturbed && key.split != kCrossValidated;
       })) {
    for (size_t i = 0; i < run.labels.size(); ++i) labels[run.key].emplace(run.name(i), run.label(i));
  }
  return labels;
}

std::vector<OverlapRow> overlap_by_name(const Labels& before, const Labels& now) {
  std::map<std::string, OverlapRow> by_label;
  for (const auto& [cell, label] : before) ++by_label[label].n_reference;
  for (const auto& [cell, label] : now) {
    ++by_label[label].n_perturbed;
    if (before.contains(cell) && before.at(cell) == label) ++by_label[label].n_both;
  }
  std::vector<OverlapRow> rows;
  for (auto& [label, row] : by_label) {
    row.label = label;
    row.jaccard =
        static_cast<double>(row.n_both) / static_cast<double>(row.n_reference + row.n_perturbed - row.n_both);
    if (is_substantial(row, before.size())) rows.push_back(row);
  }
  return rows;
}

// The same numbers of cells need not be the same cells.
void compare_cells(const Path& folder, const Path& baseline, const MetricIndex& figures,
                   const SeedNoise& noise, CheckResult& result) {
  const auto before = read_labels(baseline);
  if (before.empty()) return;
  auto now = read_labels(folder);
  for (const auto& [key, labels] : before) {
    for (const OverlapRow& found : overlap_by_name(labels, now[key])) {
      RunKey seeds = key;
      seeds.perturbation = kSeed;
      const MetricSeries* const series = figures.find(seeds, "jaccard", found.label);
      const Numbers usual = series != nullptr ? series->values() : Numbers{};
      const double expected = usual.empty() ? 1 : mean(usual);
      const double allowed =
          std::max(kOverlapMargin, usual.empty() ? 0 : noise.allowance(series->first(), usual, 1));
      ++result.compared;
      if (found.jaccard >= expected - allowed) continue;
      result.moved.push_back(
          {describe(
               {.key = key, .output = found.label, .metric = "overlap with the baseline's cells labelled"}),
           fmt::format("{:.3f}", expected), fmt::format("{:.3f}", found.jaccard),
           fmt::format("{:.3f}", allowed)});
    }
  }
}

void compare_verdicts(const Results& before, const Results& now, CheckResult& result) {
  const auto name = [](const VerdictRow& row) {
    return fmt::format("{}, {} {}, {}: verdict on {}", row.method, row.perturbation, row.level, row.cohort,
                       row.aspect);
  };
  std::map<std::string, std::string> verdicts;
  for (const VerdictRow& row : now.verdicts) verdicts[name(row)] = row.verdict;
  for (const VerdictRow& row : before.verdicts) {
    if (row.perturbation == kSeed) continue;
    const std::string& verdict = verdicts.try_emplace(name(row), "missing").first->second;
    const bool broken = row.verdict == name_of(Verdict::invariant) &&
                        verdict == name_of(Verdict::sensitive) && !is_headline(row.aspect);
    if (broken || verdict == "missing") result.moved.push_back({name(row), row.verdict, verdict});
  }
}

}  // namespace

CheckResult check_against_baseline(const Path& folder, const Path& baseline) {
  const Setting recorded = read_recorded_study(baseline);
  const bool same_folds = recorded.at("seed").as_count() == read_recorded_study(folder).at("seed").as_count();
  const Results before = read_tables(baseline);
  const Results now = read_tables(folder);
  if (before.metrics.empty()) throw InputError("{} holds no figures to compare with.", baseline.string());
  const std::vector<MetricRow> old_rows = metrics_with_overlaps(before);
  const std::vector<MetricRow> new_rows = metrics_with_overlaps(now);
  const MetricIndex old_figures(old_rows);
  const MetricIndex new_figures(new_rows);
  const SeedNoise noise(old_figures);

  CheckResult result;
  if (recorded.at("replicates").as_count() < 4)
    result.notes.emplace_back("The baseline has under 4 replicates, so its seed noise is poorly known.");
  for (const MetricSeries& series : old_figures.all()) {
    const MetricRow& row = series.first();
    result.compared += kMargins.count(row.metric);
    if (auto movement = compare_series(
            series, new_figures.find(row.key, row.metric, row.output, row.endpoint), noise, same_folds)) {
      result.moved.push_back(std::move(*movement));
    }
  }
  compare_cells(folder, baseline, old_figures, noise, result);
  compare_verdicts(before, now, result);
  return result;
}

}  // namespace phenoproof
