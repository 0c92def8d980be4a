#include "harness/study/context.hpp"

#include "harness/expression/pseudobulk.hpp"
#include "harness/expression/set_scores.hpp"
#include "harness/study/gene_collections.hpp"
#include "harness/study/gene_levels.hpp"

namespace phenoproof {
namespace {

SetScores mean_levels(const Cells& cells, const GeneSets& sets) {
  const Column samples = cells.cohort->samples.select(cells.rows);
  const SetMembers members(sets);
  const std::vector<Numbers> levels = sample_levels({.matrix = cells.matrix,
                                                     .samples = samples.codes(),
                                                     .sample_count = samples.levels().size(),
                                                     .scale = cells.scale},
                                                    members.genes);
  SetScores scores;
  for (const Indices& set : members.sets) {
    Numbers& means = scores.emplace_back(samples.levels().size());
    for (const uint32_t gene : set)
      std::transform(means.begin(), means.end(), levels[gene].begin(), means.begin(), std::plus());
    for (double& sum : means) sum /= static_cast<double>(set.size());
  }
  return scores;
}

}  // namespace

FeatureTable score_context(const Setting& context, const Cells& cells, InputFiles& files) {
  if (!has_gene_levels(cells.scale)) context.fail("it needs counts, linear values or logs.");
  FeatureTable table;
  for (const Setting& entry : context.entries()) {
    if (entry.is_map()) entry.allow_keys({"path", "column", "by", "score"});
    const bool ranks = entry.is_map() && entry.find("score") != nullptr &&
                       entry.at("score").as_choice({"mean", "ssgsea"}) == 1;
    const GeneCollection collection = read_collection(entry, files);
    GeneSets sets = collection.among(cells.gene_names());
    const Indices measured = indices_where(sets.size(), [&](size_t k) { return !sets[k].empty(); });
    if (measured.empty())
      entry.fail("cohort '{}' has none of its genes. That has {}; this has {}.", cells.cohort->name,
                 list_some(cells.cohort->genes, 3), list_some(collection.genes, 3));
    sets = pick(sets, measured);
    for (const uint32_t k : measured)
      table.names.push_back(fmt::format("{}: {}", entry.key, collection.sets[k]));
    append(table.values, ranks ? ssgsea(sample_profiles(cells, Pooling::mean, 1).values, sets, Ties::shared)
                               : mean_levels(cells, sets));
  }
  const Column& samples = cells.cohort->samples;
  return table.select_rows(invert(distinct(pick(samples.codes(), cells.rows)), samples.levels().size()));
}

}  // namespace phenoproof
