#include "harness/expression/gsva.hpp"

#include <cmath>

#include "harness/core/parallel.hpp"
#include "harness/numerics/places.hpp"
#include "harness/numerics/sorting.hpp"

namespace phenoproof {
namespace {

constexpr size_t kBlockRows = 32;

// The package ranks by log odds, whose rounding settles some ties. Otherwise a coarser rounding keeps equal
// sums tied, in whichever order they were added.
double ranked_form(double share, Ties ties) {
  return ties == Ties::position ? -std::log((1 - share) / share) : (share + 0x1p12) - 0x1p12;
}

// For each row, each gene's kernel estimate of its cumulative distribution.
std::vector<Numbers> cumulative_shares(const Profiles& profiles, const Block& rows, const Indices& genes,
                                       const GeneReference& reference, const GsvaOptions& options) {
  std::vector<Numbers> shares;
  for (size_t i = rows.begin; i < rows.end; ++i) shares.push_back(profiles.dense_row(i));
  parallel_blocks(genes.size(), 512, [&](const Block& block) {
    Numbers values(rows.size() + 1);
    for (size_t j = block.begin; j < block.end; ++j) {
      // The rows' zeros are estimated once, after the other values.
      size_t count = 0;
      for (const Numbers& row : shares) count += static_cast<size_t>((values[count] = row[j]) != 0);
      values[count] = 0;
      const std::span estimated(values.data(), std::min(count + 1, rows.size()));
      const KernelPoints points = reference.points_of(genes[j]);
      options.poisson ? sum_poisson_cdfs(points, estimated)
                      : sum_normal_cdfs(points, reference.deviations[genes[j]] / 4, estimated);
      const double total = points.weights.empty() ? static_cast<double>(points.values.size())
                                                  : std::reduce(points.weights.begin(), points.weights.end());
      for (double& sum : estimated) sum = ranked_form(sum / total, options.ties);
      size_t next = 0;
      for (Numbers& row : shares) row[j] = values[row[j] != 0 ? next++ : count];
    }
  });
  return shares;
}

Numbers walk_sets(const Numbers& shares, const SetMembers& members,
                  const std::vector<Indices>& sets_of_member, Ties ties) {
  const std::vector<Place> places = ties == Ties::position
                                        ? places_by_position(shares, members.genes)
                                        : places_among(shares, 0, pick(shares, members.genes));
  Numbers weights;
  std::vector<uint64_t> order;
  for (const Place& place : places) {
    // The small part keeps a set at the very middle from having no weight at all.
    weights.push_back(std::abs(static_cast<double>(shares.size()) / 2 + 1 - place.rank()) + 1e-9);
    order.push_back(uint64_t{place.above} << 32U | order.size());
  }
  sort_keys(order);
  std::vector<EnrichmentWalk> walks;
  for (const Indices& set : members.sets) {
    double total = 0;
    for (const uint32_t member : set) total += weights[member];
    walks.emplace_back(total, shares.size() - set.size());
  }
  for (const uint64_t key : order) {
    const auto member = static_cast<uint32_t>(key);
    for (const uint32_t set : sets_of_member[member]) walks[set].pass(places[member], weights[member]);
  }
  Numbers scores;
  for (size_t set = 0; set < walks.size(); ++set)
    scores.push_back(members.sets[set].empty() ? kMissing : walks[set].highest() + walks[set].lowest());
  return scores;
}

}  // namespace

SetScores gsva(const Profiles& profiles, const GeneSets& sets, const GeneReference& reference,
               const GsvaOptions& options) {
  const Indices varying =
      indices_where(profiles.columns(), [&](size_t j) { return reference.deviations[j] > 0; });
  const Indices position = invert(varying, profiles.columns());
  GeneSets kept;
  for (const Indices& set : sets) std::erase(kept.emplace_back(pick(position, set)), kAbsent);
  const SetMembers members(kept);
  std::vector<Indices> sets_of_member(members.genes.size());
  for (uint32_t set = 0; set < sets.size(); ++set) {
    for (const uint32_t member : members.sets[set]) sets_of_member[member].push_back(set);
  }
  const Profiles ranked = profiles.select_columns(varying);
  SetScores scores(sets.size(), Numbers(profiles.rows()));
  parallel_blocks(profiles.rows(), kBlockRows, [&](const Block& block) {
    const std::vector<Numbers> shares = cumulative_shares(ranked, block, varying, reference, options);
    parallel_for(block.size(), [&](size_t i) {
      const Numbers own = walk_sets(shares[i], members, sets_of_member, options.ties);
      for (size_t set = 0; set < own.size(); ++set) scores[set][block.begin + i] = own[set];
    });
  });
  return scores;
}

}  // namespace phenoproof
