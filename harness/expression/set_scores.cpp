#include "harness/expression/set_scores.hpp"

#include <cmath>

#include "harness/core/parallel.hpp"
#include "harness/numerics/places.hpp"

namespace phenoproof {
namespace {

constexpr size_t kModuleBins = 24;
constexpr size_t kControlsPerMember = 100;

// `describe(i, row, values)` turns a row and its values of the members into something that `score(that, set)`
// reads.
template <class Describe, class Score>
SetScores score_rows(const Profiles& profiles, const SetMembers& members, Describe describe, Score score) {
  // Other genes go to a spare place, which saves a branch.
  Indices member_of = invert(members.genes, profiles.columns());
  std::ranges::replace(member_of, kAbsent, static_cast<uint32_t>(members.genes.size()));
  SetScores scores(members.sets.size(), Numbers(profiles.rows(), kMissing));
  parallel_blocks(profiles.rows(), std::clamp<size_t>(profiles.rows() / 16, 1, 256), [&](const Block& block) {
    Profile row;
    Numbers values;
    for (size_t i = block.begin; i < block.end; ++i) {
      profiles.read(i, row);
      values.assign(members.genes.size() + 1, 0);
      for (size_t k = 0; k < row.size(); ++k) values[member_of[row.columns[k]]] = row.values[k];
      values.pop_back();
      const auto& described = describe(i, row, values);
      for (size_t set = 0; set < scores.size(); ++set) {
        if (!members.sets[set].empty()) scores[set][i] = score(described, members.sets[set]);
      }
    }
  });
  return scores;
}

const Numbers& as_they_are(size_t /*position*/, const Profile& /*row*/, const Numbers& values) {
  return values;  // NOLINT(bugprone-return-const-ref-from-parameter): the caller holds them
}

double sum_over(const Numbers& values, const Indices& set) {
  double sum = 0;
  for (const uint32_t member : set) sum += values[member];
  return sum;
}

double weighted_sum(const Profile& row, const Numbers& weights) {
  double sum = 0;
  for (size_t k = 0; k < row.size(); ++k) sum += weights[row.columns[k]] * row.values[k];
  return sum;
}

std::vector<Place> places_in(const Profile& row, size_t genes, const Numbers& wanted) {
  return places_among(row.values, genes - row.size(), wanted);
}

Indices draw_controls(const Indices& set, const Indices& by_mean, const Names& genes, const Random& random) {
  const size_t bins = std::min(kModuleBins, genes.size());
  const Indices place = invert(by_mean, genes.size());
  Indices controls;
  for (const uint32_t member : set) {
    const size_t bin = place[member] * bins / genes.size();
    const size_t first = block_count(bin * genes.size(), bins);
    const size_t end = block_count((bin + 1) * genes.size(), bins);
    for (const uint32_t offset : random.child(genes[member]).subset(end - first, kControlsPerMember))
      controls.push_back(by_mean[first + offset]);
  }
  return pick(by_mean, distinct(pick(place, controls)));
}

}  // namespace

SetScores ssgsea(const Profiles& profiles, const GeneSets& sets, Ties ties) {
  const SetMembers members(sets);
  const auto genes = static_cast<double>(profiles.columns());
  // For each member, its weight and the number of steps from its own to the last.
  const auto describe = [&](size_t i, const Profile& row, const Numbers& values) {
    const std::vector<Place> shared = places_in(row, profiles.columns(), values);
    const std::vector<Place> walked =
        ties == Ties::position ? places_by_position(profiles.dense_row(i), members.genes) : shared;
    std::vector<std::pair<double, double>> steps;
    for (size_t k = 0; k < shared.size(); ++k)
      steps.emplace_back(std::sqrt(std::sqrt(std::floor(genes + 1 - shared[k].rank()))),
                         genes + 1 - walked[k].rank());
    return steps;
  };
  return score_rows(profiles, members, describe, [&](const auto& steps, const Indices& set) {
    double weights = 0;
    double weighted = 0;
    double plain = 0;
    for (const uint32_t member : set) {
      weights += steps[member].first;
      weighted += steps[member].first * steps[member].second;
      plain += steps[member].second;
    }
    return weighted / weights - (genes * (genes + 1) / 2 - plain) / (genes - static_cast<double>(set.size()));
  });
}

SetScores ucell(const Profiles& profiles, const GeneSets& sets, size_t rank_cap) {
  const auto cap = static_cast<double>(std::min(rank_cap, profiles.columns()));
  GeneSets present = sets;
  for (Indices& set : present) std::erase(set, kAbsent);
  const auto gains = [&](size_t, const Profile& row, const Numbers& values) {
    Numbers above_cap;
    above_cap.reserve(values.size());
    for (const Place& place : places_in(row, profiles.columns(), values))
      above_cap.push_back(std::max(0.0, cap - place.rank()));
    return above_cap;
  };
  SetScores scores = score_rows(profiles, SetMembers(present), gains, sum_over);
  for (size_t set = 0; set < sets.size(); ++set) {
    const auto size = static_cast<double>(sets[set].size());
    for (double& score : scores[set]) score /= size * cap - size * (size + 1) / 2;
  }
  return scores;
}

SetScores set_means(const Profiles& profiles, const GeneSets& sets) {
  return score_rows(profiles, SetMembers(sets), as_they_are, [](const Numbers& values, const Indices& set) {
    return sum_over(values, set) / static_cast<double>(set.size());
  });
}

SetScores combined_z_scores(const Profiles& profiles, const GeneSets& sets, const GeneReference& reference) {
  GeneSets varying = sets;
  for (Indices& set : varying)
    std::erase_if(set, [&](uint32_t gene) { return reference.deviations[gene] == 0; });
  const SetMembers members(varying);
  const auto standardise = [&](size_t, const Profile&, Numbers values) {
    for (size_t k = 0; k < values.size(); ++k)
      values[k] = (values[k] - reference.means[members.genes[k]]) / reference.deviations[members.genes[k]];
    return values;
  };
  return score_rows(profiles, members, standardise, [](const Numbers& values, const Indices& set) {
    return sum_over(values, set) / std::sqrt(set.size());
  });
}

SetScores module_scores(const Profiles& profiles, const GeneSets& sets, const GeneReference& reference,
                        const Names& genes, const Random& random) {
  const Indices by_mean = order_by(
      genes.size(), [&](uint32_t j) { return std::pair(reference.means[j], std::string_view(genes[j])); });
  // With its controls a set has more genes than a cell has stored values, so those are walked instead.
  constexpr size_t sets_at_once = 32;
  SetScores scores(sets.size(), Numbers(profiles.rows(), kMissing));
  const Indices scored = indices_where(sets.size(), [&](size_t set) { return !sets[set].empty(); });
  parallel_blocks(scored.size(), sets_at_once, [&](const Block& some) {
    std::vector<Numbers> weights(some.size(), Numbers(genes.size()));
    for (size_t k = 0; k < some.size(); ++k) {
      const Indices& set = sets[scored[some.begin + k]];
      const Indices controls = draw_controls(set, by_mean, genes, random);
      for (const uint32_t gene : set) weights[k][gene] += 1 / static_cast<double>(set.size());
      for (const uint32_t gene : controls) weights[k][gene] -= 1 / static_cast<double>(controls.size());
    }
    parallel_blocks(profiles.rows(), 256, [&](const Block& block) {
      Profile row;
      for (size_t i = block.begin; i < block.end; ++i) {
        profiles.read(i, row);
        for (size_t k = 0; k < some.size(); ++k)
          scores[scored[some.begin + k]][i] = weighted_sum(row, weights[k]);
      }
    });
  });
  return scores;
}

SetScores all_detected(const Profiles& profiles, const GeneSets& sets) {
  return score_rows(profiles, SetMembers(sets), as_they_are, [](const Numbers& values, const Indices& set) {
    return std::ranges::all_of(set, [&](uint32_t member) { return values[member] > 0; }) ? 1.0 : 0.0;
  });
}

}  // namespace phenoproof
