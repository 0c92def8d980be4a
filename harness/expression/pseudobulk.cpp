#include "harness/expression/pseudobulk.hpp"

#include "harness/core/parallel.hpp"
#include "harness/expression/normalise.hpp"

namespace phenoproof {
namespace {

Matrix narrowed(const Profiles& profiles) {
  SparseRows storage(profiles.columns());
  Profile row;
  for (size_t i = 0; i < profiles.rows(); ++i) {
    profiles.read(i, row);
    storage.append({row.columns, {row.values.begin(), row.values.end()}});
  }
  return Matrix(std::move(storage));
}

}  // namespace

Profiles pooled(const Profiles& rows, const std::vector<Indices>& groups, Pooling pooling) {
  const std::vector<double>& background = rows.background();
  std::vector<Profile> pools(groups.size());
  parallel_for(groups.size(), [&](size_t group) {
    std::vector<double> sums(rows.columns());
    Profile row;
    for (const uint32_t member : groups[group]) {
      rows.read(member, row);
      for (size_t k = 0; k < row.size(); ++k)
        sums[row.columns[k]] += row.values[k] - background[row.columns[k]];
    }
    const auto size = static_cast<double>(groups[group].size());
    for (size_t j = 0; j < sums.size() && size > 0; ++j) {
      const double value =
          pooling == Pooling::mean ? background[j] + sums[j] / size : background[j] * size + sums[j];
      if (value != 0) pools[group].add(j, value);
    }
  });
  return {std::move(pools), rows.columns()};
}

SampleProfiles sample_profiles(const Cells& cells, Pooling pooling, size_t min_cells) {
  std::vector<Indices> groups = cells.by_sample();
  std::erase_if(groups, [&](const Indices& group) { return group.size() < min_cells; });
  Indices samples;
  for (const Indices& group : groups) samples.push_back(cells.sample(group[0]));
  return {samples,
          pooled(pooling == Pooling::mean ? linear_values(cells.matrix, cells.scale) : widened(cells.matrix),
                 groups, pooling)};
}

Matrix pooled_rows(const Cells& cells, const std::vector<Indices>& groups) {
  const bool genes = has_gene_levels(cells.scale);
  const bool logs = genes && !is_unlogged(cells.scale);

  Profiles means =
      pooled(logs ? linear_values(cells.matrix, cells.scale) : widened(cells.matrix), groups, Pooling::mean);
  if (logs) means = logged(means);
  if (genes && !logs)
    means = widened(log_normalised(narrowed(means), cells.scale, all_indices(cells.genes.size())));
  return narrowed(means);
}

Cells pseudobulk(const Cells& cells) {
  const std::vector<Indices> samples = cells.by_sample();
  Indices rows;
  for (const Indices& sample : samples) rows.push_back(cells.rows[sample[0]]);
  // Stored, not lazy: every fold and permutation reads it again.
  return {cells.cohort, rows, pooled_rows(cells, samples),
          has_gene_levels(cells.scale) ? Scale::log : Scale::features, cells.genes};
}

}  // namespace phenoproof
