#include "harness/annotation/annotation.hpp"

namespace phenoproof {

void Annotation::count_genes(const Indices& columns) {
  genes_listed = columns.size();
  genes_found = columns.size() - static_cast<size_t>(std::ranges::count(columns, kAbsent));
}

Column Annotation::as_column() const {
  Names levels = types;
  levels.push_back(kUnknownType);
  Indices known = codes;
  std::ranges::replace(known, kAbsent, static_cast<uint32_t>(types.size()));
  return {levels, known};
}

uint32_t sole_best(std::span<const float> scores) {
  const auto best = std::ranges::max_element(scores);
  return best != scores.end() && std::count(best, scores.end(), *best) == 1
             ? static_cast<uint32_t>(best - scores.begin())
             : kAbsent;
}

void vote_within(const Indices& clusters, Annotation& annotation) {
  for (const Indices& members : group_positions(clusters, clusters.size())) {
    std::vector<float> votes(members.empty() ? 0 : annotation.types.size());
    for (const uint32_t code : pick(annotation.codes, members)) {
      if (code != kAbsent) ++votes[code];
    }
    const uint32_t winner = sole_best(votes);
    if (winner == kAbsent) continue;
    for (const uint32_t cell : members) annotation.codes[cell] = winner;
  }
}

}  // namespace phenoproof
