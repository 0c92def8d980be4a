#include "harness/expression/quantile_scores.hpp"

#include <cmath>

#include "harness/core/parallel.hpp"
#include "harness/numerics/sorting.hpp"

namespace phenoproof {
namespace {

size_t rows_sorted_per_job(const Profiles& rows) {
  return std::max<size_t>(32, block_count(rows.rows(), 64));
}

// The sum over the rows of each one's k-th smallest value, centred. Standardising removes scale and centre.
Numbers shared_quantiles(const Profiles& rows) {
  std::vector<Numbers> sums(block_count(rows.rows(), rows_sorted_per_job(rows)), Numbers(rows.columns()));
  parallel_blocks(rows.rows(), rows_sorted_per_job(rows), [&](const Block& block) {
    for (size_t i = block.begin; i < block.end; ++i) {
      Numbers sorted = rows.dense_row(i);
      sort_keys(sorted);
      std::ranges::transform(sums[block.index], sorted, sums[block.index].begin(), std::plus());
    }
  });
  Numbers quantiles(rows.columns());
  for (const Numbers& sum : sums) std::ranges::transform(quantiles, sum, quantiles.begin(), std::plus());
  return differences(quantiles, Numbers(quantiles.size(), mean(quantiles)));
}

Numbers scores_of_row(Numbers values, const Numbers& quantiles, const Indices& columns) {
  Numbers scores = pick(values, columns);
  sort_keys(values);
  if (values.front() == values.back()) return Numbers(columns.size());
  const auto normalised = [&](size_t begin, size_t end) {
    return (quantiles[(begin + end - 1) / 2] + quantiles[(begin + end) / 2]) / 2;
  };
  // Ties make each row's moments its own.
  double sum = 0;
  double squares = 0;
  for (size_t begin = 0, end = 1; begin < values.size(); begin = end++) {
    while (end < values.size() && values[end] == values[begin]) ++end;
    const double value = normalised(begin, end);
    sum += static_cast<double>(end - begin) * value;
    squares += static_cast<double>(end - begin) * value * value;
  }
  const auto count = static_cast<double>(values.size());
  const double deviation = std::sqrt((squares - sum * sum / count) / (count - 1));
  for (double& score : scores) {
    const auto [begin, end] = std::ranges::equal_range(values, score);
    score = (normalised(begin - values.begin(), end - values.begin()) - sum / count) / deviation;
  }
  return scores;
}

}  // namespace

std::vector<Numbers> quantile_scores(const Profiles& rows, const Indices& columns) {
  if (columns.empty()) return {};
  const Numbers quantiles = shared_quantiles(rows);
  std::vector<Numbers> scores(columns.size(), Numbers(rows.rows()));
  parallel_blocks(rows.rows(), rows_sorted_per_job(rows), [&](const Block& block) {
    for (size_t i = block.begin; i < block.end; ++i) {
      const Numbers row = scores_of_row(rows.dense_row(i), quantiles, columns);
      for (size_t k = 0; k < columns.size(); ++k) scores[k][i] = row[k];
    }
  });
  return scores;
}

}  // namespace phenoproof
