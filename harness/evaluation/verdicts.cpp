#include "harness/evaluation/verdicts.hpp"

#include <cmath>

#include "harness/evaluation/observations.hpp"
#include "harness/evaluation/overlap.hpp"
#include "harness/evaluation/verdict_rule.hpp"
#include "harness/study/method_genes.hpp"

namespace phenoproof {
namespace {

using Runs = std::vector<const SplitResult*>;

double label_distance(const SplitResult& a, const SplitResult& b) {
  return a.has_labels() && b.has_labels() ? 1 - worst_overlap(overlap(a, b)) : kMissing;
}

double gene_distance(const SplitResult& a, const SplitResult& b) {
  if (a.rows.empty() || b.rows.empty()) return kMissing;
  Names all;
  for (const SplitResult* run : {&a, &b}) {
    for (const GeneWeight& gene : run->parts[0]->genes) all.push_back(gene.list + "\t" + gene.gene);
  }
  const auto either = static_cast<double>(distinct(all).size());
  return all.empty() ? 0 : 2 - static_cast<double>(all.size()) / either;
}

double score_distance(const Observations& a, const Observations& b, double unit) {
  const auto [in_a, in_b] = a.match(b);
  Numbers differences;
  for (size_t k = 0; k < a.scores.size(); ++k) {
    for (size_t i = 0; i < in_a.size(); ++i)
      differences.push_back(std::abs(a.scores[k][in_a[i]] - b.scores[k][in_b[i]]) / unit);
  }
  return mean(differences);
}

// Scores of classes run from 0 to 1. Others are measured against their own range in training, or the
// outcome's.
double score_unit(const SplitResult& training) {
  const bool raw =
      training.plan->method->emits.raw_scores || training.plan->type.kind > OutcomeKind::continuous;
  if (training.plan->type.has_classes() && !raw) return 1;
  Numbers values = raw ? Numbers{} : training.plan->selection->outcomes->values;
  for (const Numbers& scores : raw ? observe_samples(training).scores : std::vector<Numbers>{})
    append(values, scores);
  const double range = quantile(values, 1) - quantile(values, 0);
  return range > 0 ? range : 1;
}

class LevelJudge {
 public:
  LevelJudge(const SplitResult& split, const SplitsByKey& by_key)
      : plan_(*split.plan), runs_(replicates_of(plan_.key.unperturbed(), by_key)) {
    if (perturbed()) append(runs_, replicates_of(plan_.key, by_key));
  }

  bool perturbed() const { return plan_.key.perturbation != kUnperturbed; }

  void add_labels() {
    const bool any_kept = std::ranges::any_of(
        runs_, [](const SplitResult* run) { return run->count_label(kRejected) < run->rows.size(); });
    add("labels", {.is_overlap = true},
        [&](size_t i, size_t j) { return any_kept ? label_distance(*runs_[i], *runs_[j]) : kMissing; });
  }

  void add_genes() {
    const bool any_chosen = std::ranges::any_of(
        runs_, [](const SplitResult* run) { return !run->rows.empty() && !run->parts[0]->genes.empty(); });
    add("genes", {.is_overlap = true},
        [&](size_t i, size_t j) { return any_chosen ? gene_distance(*runs_[i], *runs_[j]) : kMissing; });
  }

  void add_scores(double unit) {
    std::vector<Observations> scores;
    for (const SplitResult* run : runs_) scores.push_back(observe_samples(*run));
    add("scores", {}, [&](size_t i, size_t j) {
      return any_meaningful() ? score_distance(scores[i], scores[j], unit) : kMissing;
    });
  }

  void add_headline() {
    Numbers values;
    for (const SplitResult* run : runs_)
      values.push_back(run->status == kFailed || !any_meaningful() ? kMissing
                                                                   : mean(headline_or_chance(*run)));
    const auto middle = values.begin() + std::ssize(values) / 2;
    add(headline_metric(plan_.type),
        {.margin = kAucMargin, .effect = mean({middle, values.end()}) - mean({values.begin(), middle})},
        [&](size_t i, size_t j) { return std::abs(values[i] - values[j]); });
  }

  std::vector<VerdictRow> rows() && { return std::move(rows_); }

 private:
  bool any_meaningful() const {
    return std::ranges::any_of(runs_, [](const SplitResult* run) { return run->has_meaningful_scores(); });
  }

  void add(const std::string& aspect, VerdictRule rule,
           const std::function<double(size_t, size_t)>& distance) {
    std::vector<Numbers> distances(runs_.size(), Numbers(runs_.size()));
    for (size_t i = 0; i < runs_.size(); ++i) {
      for (size_t j = 0; j < i; ++j) distances[i][j] = distances[j][i] = distance(i, j);
    }
    const RunKey& key = plan_.key;
    VerdictRow row{key.method, perturbed() ? key.perturbation : kSeed, key.level, key.cohort, aspect};
    if (perturbed()) {
      rule.uses_seed = plan_.uses_seed || runs_[0]->plan->uses_seed;
      decide(distances, rule, row);
    } else {
      row.seed_noise = seed_noise(distances, runs_.size());
      row.verdict = name_of(Verdict::unstable);
    }
    if (perturbed() || is_unstable(row.seed_noise)) rows_.push_back(row);
  }

  const PlannedSplit& plan_;
  /// The unperturbed replicates, then the level's.
  Runs runs_;
  std::vector<VerdictRow> rows_;
};

}  // namespace

std::vector<VerdictRow> verdicts_for(const SplitResult& split, const SplitsByKey& by_key) {
  const PlannedSplit& plan = *split.plan;
  if (plan.key.replicate != 0) return {};
  LevelJudge judge(split, by_key);
  if (plan.method->emits.cell_labels && !split.cross_validated()) judge.add_labels();
  // Genes that are drawn at random are meant to differ.
  if (plan.method->emits.genes && plan.key.split == kTrain &&
      !draws_genes(plan.method->method->info().options, plan.method->options))
    judge.add_genes();
  const bool has_held_out = plan.key.split == kTrain && by_key.contains(plan.key.with_split(kCrossValidated));
  if (judge.perturbed() && !has_held_out) {
    judge.add_scores(score_unit(training_run(plan.key, by_key)));
    if (plan.selection->outcomes) judge.add_headline();
  }
  return std::move(judge).rows();
}

}  // namespace phenoproof
