#include "harness/expression/enrichment.hpp"

#include <cmath>

#include "harness/core/parallel.hpp"
#include "harness/numerics/distributions.hpp"
#include "harness/numerics/multiplicity.hpp"
#include "harness/numerics/places.hpp"

namespace phenoproof {
namespace {

std::vector<Enrichment> adjusted(std::vector<Enrichment> results) {
  Numbers p_values;
  for (const Enrichment& result : results) p_values.push_back(result.p);
  p_values = adjust_p_values(p_values, Adjustment::benjamini_hochberg);
  for (size_t set = 0; set < results.size(); ++set) results[set].p_adjusted = p_values[set];
  return results;
}

struct Member {
  Place place;
  double weight;
  uint32_t gene;

  bool operator<(const Member& other) const {
    return place.above < other.place.above || (place.above == other.place.above && gene < other.gene);
  }
};

// The walk's furthest point from zero. The members are in order.
double enrichment_score(const std::vector<Member>& members, double total_weight, size_t genes) {
  EnrichmentWalk walk(total_weight, genes - members.size());
  for (const Member& member : members) walk.pass(member.place, member.weight);
  return walk.highest() >= -walk.lowest() ? walk.highest() : walk.lowest();
}

double weight_of(const std::vector<Member>& members) {
  return std::accumulate(members.begin(), members.end(), 0.0,
                         [](double sum, const Member& member) { return sum + member.weight; });
}

// The members up to the peak, or from the trough on.
Indices leading_edge(const std::vector<Member>& members, double score, size_t genes) {
  EnrichmentWalk walk(weight_of(members), genes - members.size());
  Indices edge;
  for (const Member& member : members) {
    const bool before_peak = walk.highest() < score;
    walk.pass(member.place, member.weight);
    if (score > 0 ? before_peak : walk.lowest() <= score) edge.push_back(member.gene);
  }
  return edge;
}

// By size, then permutation. One growing random set serves every size.
std::vector<Numbers> null_scores(const std::vector<Member>& all, const Indices& sizes, size_t permutations,
                                 const Random& random) {
  std::vector<Numbers> scores(sizes.size(), Numbers(permutations));
  parallel_blocks(permutations, 64, [&](const Block& block) {
    Random own = random.child(block.index);
    Indices deck = all_indices(all.size());
    for (size_t draw = block.begin; draw < block.end; ++draw) {
      std::vector<Member> members;
      double weight = 0;
      for (size_t k = 0; k < sizes.size(); ++k) {
        for (size_t dealt = members.size(); dealt < sizes[k]; ++dealt) {
          std::swap(deck[dealt], deck[dealt + own.below(all.size() - dealt)]);
          members.insert(std::ranges::upper_bound(members, all[deck[dealt]], std::less()), all[deck[dealt]]);
          weight += all[deck[dealt]].weight;
        }
        scores[k][draw] = enrichment_score(members, weight, all.size());
      }
    }
  });
  return scores;
}

}  // namespace

std::vector<Enrichment> over_representation(const Indices& list, const GeneSets& sets, size_t measured) {
  const Indices position = invert(list, measured);
  std::vector<Enrichment> results(sets.size());
  parallel_for(sets.size(), [&](size_t set) {
    Enrichment& result = results[set];
    result.genes =
        pick(sets[set],
             indices_where(sets[set].size(), [&](size_t k) { return position[sets[set][k]] != kAbsent; }));
    result.effect = static_cast<double>(result.genes.size() * measured) /
                    static_cast<double>(list.size() * sets[set].size());
    result.p = hypergeometric_tail(result.genes.size(), sets[set].size(), list.size(), measured);
  });
  return adjusted(std::move(results));
}

std::vector<Enrichment> preranked_gsea(const Numbers& statistics, const GeneSets& sets, size_t permutations,
                                       const Random& random) {
  const std::vector<Place> places = places_among(statistics, 0, statistics);
  std::vector<Member> genes;
  // The small part gives a set of zeros some weight.
  for (uint32_t gene = 0; gene < places.size(); ++gene)
    genes.push_back({places[gene], std::abs(statistics[gene]) + 1e-12, gene});
  Indices sizes;
  for (const Indices& set : sets) sizes.push_back(static_cast<uint32_t>(set.size()));
  sizes = distinct(sizes);
  const std::vector<Numbers> nulls = null_scores(pick(genes, order_of(genes)), sizes, permutations, random);
  std::vector<Enrichment> results(sets.size());
  parallel_for(sets.size(), [&](size_t set) {
    std::vector<Member> members = pick(genes, sets[set]);
    std::ranges::sort(members, std::less());
    const double score = enrichment_score(members, weight_of(members), genes.size());
    double alike = 0;
    double as_far = 0;
    double sum = 0;
    for (const double null :
         nulls[static_cast<size_t>(std::ranges::lower_bound(sizes, members.size()) - sizes.begin())]) {
      const double toward = score >= 0 ? null : -null;
      alike += static_cast<double>(toward >= 0);
      as_far += static_cast<double>(toward >= std::abs(score));
      sum += std::max(toward, 0.0);
    }
    results[set] = {leading_edge(members, score, genes.size()), sum > 0 ? score * alike / sum : kMissing,
                    (as_far + 1) / (alike + 1)};
  });
  return adjusted(std::move(results));
}

}  // namespace phenoproof
