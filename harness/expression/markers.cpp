#include "harness/expression/markers.hpp"

#include <bit>
#include <cmath>

#include "harness/core/parallel.hpp"
#include "harness/expression/normalise.hpp"
#include "harness/numerics/rank_tests.hpp"
#include "harness/numerics/sorting.hpp"

namespace phenoproof {
namespace {

constexpr size_t kFewestCells = 3;
// Genes are ranked in batches of at most this many stored values.
constexpr size_t kBatchEntries = size_t{1} << 27U;

struct Tally {
  double sum = 0;
  uint32_t detected = 0;
};

struct Tallies {
  /// By group, then gene; the last group is all the cells.
  std::vector<std::vector<Tally>> of_group;
  /// By block of cells, then gene.
  std::vector<Indices> stored;
  size_t block_size;
};

void add_tallies(const std::vector<Tally>& part, std::vector<Tally>& total) {
  for (size_t gene = 0; gene < part.size(); ++gene)
    total[gene] = {total[gene].sum + part[gene].sum, total[gene].detected + part[gene].detected};
}

Tallies tally_groups(const Profiles& values, const Indices& groups, size_t group_count) {
  const size_t block_size = std::max<size_t>(1024, block_count(groups.size(), 16));
  const size_t blocks = block_count(groups.size(), block_size);
  Tallies tallies{std::vector(group_count + 1, std::vector<Tally>(values.columns())),
                  std::vector(blocks, Indices(values.columns())), block_size};
  // A group's cells are taken together, so that its sums stay in the cache.
  std::vector<std::vector<std::vector<Tally>>> parts(blocks, std::vector<std::vector<Tally>>(group_count));
  parallel_blocks(groups.size(), block_size, [&](const Block& block) {
    const std::vector<Indices> members = group_positions(pick(groups, block.indices()), group_count);
    Indices& stored = tallies.stored[block.index];
    Profile row;
    for (size_t group = 0; group < group_count; ++group) {
      std::vector<Tally>& own = parts[block.index][group];
      own.resize(members[group].empty() ? 0 : values.columns());
      for (const uint32_t cell : members[group]) {
        values.read(block.begin + cell, row);
        for (size_t k = 0; k < row.size(); ++k) {
          own[row.columns[k]].sum += row.values[k];
          own[row.columns[k]].detected += row.values[k] > 0 ? 1 : 0;
          ++stored[row.columns[k]];
        }
      }
    }
  });
  for (const auto& part : parts) {
    for (size_t group = 0; group < group_count; ++group) {
      add_tallies(part[group], tallies.of_group[group]);
      add_tallies(part[group], tallies.of_group.back());
    }
  }
  return tallies;
}

// The fold change is the log2 ratio of two of these.
double level(FoldChange formula, double sum, double cells) {
  if (formula == FoldChange::scanpy) return std::expm1(sum / cells) + 1e-9;
  return formula == FoldChange::seurat4 ? sum / cells + 1 : (sum + 1) / cells;
}

std::vector<Marker> candidates(const std::vector<Tally>& own, const std::vector<Tally>& all, double inside,
                               double outside, const MarkerOptions& options) {
  std::vector<Marker> markers;
  for (uint32_t gene = 0; gene < own.size(); ++gene) {
    const double share_in = own[gene].detected / inside;
    const double share_out = (all[gene].detected - own[gene].detected) / outside;
    // Seurat compares shares that it has rounded to three decimals.
    if (std::max(share_in, share_out) + 5e-4 < options.min_share) continue;
    const double change = std::log2(level(options.formula, own[gene].sum, inside) /
                                    level(options.formula, all[gene].sum - own[gene].sum, outside));
    if ((options.positive_only ? change : std::abs(change)) >= options.min_fold_change)
      markers.push_back({gene, change, share_in, share_out});
  }
  return markers;
}

// Sorts as the value does, with the group in its low half.
uint64_t key_of(float value, uint32_t group) {
  const auto bits = std::bit_cast<uint32_t>(value);
  return uint64_t{value < 0 ? ~bits : bits | 0x80000000U} << 32U | group;
}

struct RankSums {
  /// For each group, its sum of ranks less the mean under no difference.
  Numbers deviations;
  /// Over all cells, of the ranks less their mean.
  double squares = 0;
};

// Ranks are taken relative to that of zero, so only stored values are visited.
RankSums sum_ranks(std::span<uint64_t> keys, const Numbers& sizes, double cells) {
  sort_keys(keys);
  const double zeros = cells - static_cast<double>(keys.size());
  const auto negatives = static_cast<size_t>(std::ranges::lower_bound(keys, key_of(0, 0)) - keys.begin());
  const double zero_rank = static_cast<double>(negatives) + (zeros - cells) / 2;
  RankSums sums{sizes, zeros * zero_rank * zero_rank};
  for (double& deviation : sums.deviations) deviation *= zero_rank;
  for (size_t begin = 0, end = 0; begin < keys.size(); begin = end) {
    while (end < keys.size() && keys[end] >> 32U == keys[begin] >> 32U) ++end;
    const double rank = (static_cast<double>(begin + end) - cells) / 2 + (begin < negatives ? 0 : zeros);
    sums.squares += static_cast<double>(end - begin) * rank * rank;
    for (size_t k = begin; k < end; ++k) sums.deviations[static_cast<uint32_t>(keys[k])] += rank - zero_rank;
  }
  return sums;
}

void rank_batch(const Profiles& values, const Indices& groups, const Numbers& sizes, const Tallies& tallies,
                const Indices& genes, std::vector<RankSums>& by_gene) {
  std::vector<std::vector<size_t>> next(tallies.stored.size(), std::vector<size_t>(genes.size()));
  std::vector<size_t> starts{0};
  for (size_t j = 0; j < genes.size(); ++j) {
    starts.push_back(starts.back());
    for (size_t block = 0; block < next.size(); ++block)
      next[block][j] = std::exchange(starts.back(), starts.back() + tallies.stored[block][genes[j]]);
  }
  // NOLINTNEXTLINE(modernize-avoid-c-arrays): a vector would fill it first
  const auto keys = std::make_unique_for_overwrite<uint64_t[]>(starts.back());
  const Profiles chosen = values.select_columns(genes);
  parallel_blocks(groups.size(), tallies.block_size, [&](const Block& block) {
    Profile row;
    for (size_t cell = block.begin; cell < block.end; ++cell) {
      chosen.read(cell, row);
      for (size_t k = 0; k < row.size(); ++k)
        keys[next[block.index][row.columns[k]]++] = key_of(static_cast<float>(row.values[k]), groups[cell]);
    }
  });
  parallel_blocks(genes.size(), 16, [&](const Block& block) {
    for (size_t j = block.begin; j < block.end; ++j)
      by_gene[genes[j]] = sum_ranks({keys.get() + starts[j], starts[j + 1] - starts[j]}, sizes,
                                    static_cast<double>(groups.size()));
  });
}

std::vector<RankSums> rank_genes(const Profiles& values, const Indices& groups, const Numbers& sizes,
                                 const Tallies& tallies, const Indices& genes) {
  std::vector<RankSums> by_gene(values.columns());
  Indices batch;
  size_t entries = 0;
  for (const uint32_t gene : genes) {
    batch.push_back(gene);
    for (const Indices& stored : tallies.stored) entries += stored[gene];
    if (entries < kBatchEntries && gene != genes.back()) continue;
    rank_batch(values, groups, sizes, tallies, std::exchange(batch, {}), by_gene);
    entries = 0;
  }
  return by_gene;
}

}  // namespace

double marker_bytes(double stored) {
  return 1e7 + sizeof(uint64_t) * std::min<double>(stored, kBatchEntries);
}

std::vector<std::vector<Marker>> find_markers(const Matrix& matrix, Scale scale, const Names& genes,
                                              const Indices& groups, size_t group_count,
                                              const MarkerOptions& options) {
  const Profiles linear = linear_values(matrix, scale);
  const Profiles logs = scale == Scale::log ? widened(matrix) : logged(linear);
  const Tallies tallies =
      tally_groups(options.formula == FoldChange::scanpy ? logs : linear, groups, group_count);
  const auto cells = static_cast<double>(groups.size());
  Numbers sizes(group_count);
  for (const uint32_t group : groups) ++sizes[group];
  std::vector<std::vector<Marker>> markers(group_count);
  std::vector<bool> tested(genes.size());
  for (size_t group = 0; group < group_count; ++group) {
    if (std::min(sizes[group], cells - sizes[group]) < kFewestCells) continue;
    markers[group] = candidates(tallies.of_group[group], tallies.of_group.back(), sizes[group],
                                cells - sizes[group], options);
    for (const Marker& marker : markers[group]) tested[marker.gene] = true;
  }
  const std::vector<RankSums> ranks =
      rank_genes(is_unlogged(scale) ? linear : widened(matrix), groups, sizes, tallies,
                 indices_where(genes.size(), [&](size_t gene) { return tested[gene]; }));
  parallel_for(group_count, [&](size_t group) {
    for (Marker& marker : markers[group]) {
      const RankSums& sums = ranks[marker.gene];
      marker.z = corrected_z(sums.deviations[group],
                             sizes[group] * (cells - sizes[group]) / (cells * (cells - 1)) * sums.squares);
      marker.p = two_sided_normal_p(marker.z);
      marker.p_adjusted = std::min(1.0, marker.p * static_cast<double>(genes.size()));
    }
    std::ranges::sort(markers[group], [&](const Marker& a, const Marker& b) {
      return a.fold_change != b.fold_change ? a.fold_change > b.fold_change : genes[a.gene] < genes[b.gene];
    });
  });
  return markers;
}

}  // namespace phenoproof
