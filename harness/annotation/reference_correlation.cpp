#include "harness/annotation/reference_correlation.hpp"

#include <cmath>

#include "harness/core/parallel.hpp"
#include "harness/expression/gene_matching.hpp"
#include "harness/numerics/matrix_product.hpp"
#include "harness/numerics/places.hpp"

namespace phenoproof {
namespace {

constexpr double kQuantile = 0.8;
constexpr double kCloseToBest = 0.05;

// Each row's ranks, less the rank of its zeros and over the length of the centred ranks. The product of that
// with centred ranks of length 1 is Spearman's correlation.
Matrix scaled_ranks(const Matrix& matrix) {
  return matrix.transform([genes = matrix.columns()](size_t, SparseRow& row) {
    Numbers values(row.values.begin(), row.values.end());
    values.push_back(0);
    const std::vector<Place> places =
        places_among(std::span(values).first(row.size()), genes - row.size(), values);
    const double centre = static_cast<double>(genes + 1) / 2;
    const double of_zero = places.back().rank();
    double squares = static_cast<double>(genes - row.size()) * (of_zero - centre) * (of_zero - centre);
    for (size_t k = 0; k < row.size(); ++k)
      squares += (places[k].rank() - centre) * (places[k].rank() - centre);
    for (size_t k = 0; k < row.size(); ++k)
      row.values[k] = squares > 0 ? static_cast<float>((of_zero - places[k].rank()) / std::sqrt(squares)) : 0;
  });
}

class Correlator {
 public:
  Correlator(Matrix cells, Matrix profiles, const Column& types)
      : cells_(std::move(cells)),
        profiles_(std::move(profiles)),
        of_type_(group_positions(types.codes(), types.levels().size())),
        markers_(of_type_.size(), std::vector<Indices>(of_type_.size())) {
    std::vector<Numbers> medians(of_type_.size());
    parallel_for(medians.size(), [&](size_t type) { medians[type] = median_profile(type); });
    const auto count = static_cast<size_t>(std::lround(500 * std::pow(2.0 / 3, std::log2(of_type_.size()))));
    parallel_for(medians.size(), [&](size_t type) {
      for (size_t other = 0; other < medians.size(); ++other)
        markers_[type][other] = most_above(medians[type], medians[other], count);
    });
  }

  // For each of some cells, the score of each of some types, on those types' markers against each other.
  std::vector<std::vector<float>> score(const Indices& cells, const Indices& types) const {
    Indices genes;
    Indices rows;
    for (const uint32_t type : types) {
      for (const uint32_t other : types) append(genes, markers_[type][other]);
      append(rows, of_type_[type]);
    }
    genes = distinct(genes);
    const FloatMatrix correlations =
        multiply(scaled_ranks(cells_.select_rows(cells).select_columns(genes)), centred_ranks(rows, genes));
    std::vector<std::vector<float>> scores(cells.size());
    for (size_t i = 0; i < cells.size(); ++i) {
      const float* next = correlations.row(i);
      for (const uint32_t type : types) {
        scores[i].push_back(static_cast<float>(quantile({next, next + of_type_[type].size()}, kQuantile)));
        next += of_type_[type].size();
      }
    }
    return scores;
  }

 private:
  Numbers median_profile(size_t type) const {
    std::vector<Numbers> by_gene(profiles_.columns());
    for (const uint32_t row : of_type_[type]) {
      const std::vector<float> values = profiles_.dense_row(row);
      for (size_t j = 0; j < values.size(); ++j) by_gene[j].push_back(values[j]);
    }
    Numbers medians;
    for (Numbers& values : by_gene) medians.push_back(median(std::move(values)));
    return medians;
  }

  static Indices most_above(const Numbers& own, const Numbers& other, size_t count) {
    Indices genes = indices_where(own.size(), [&](size_t j) { return own[j] > other[j]; });
    const auto last = genes.begin() + static_cast<std::ptrdiff_t>(std::min(count, genes.size()));
    std::nth_element(genes.begin(), last, genes.end(), [&](uint32_t a, uint32_t b) {
      return std::pair(other[a] - own[a], a) < std::pair(other[b] - own[b], b);
    });
    return {genes.begin(), last};
  }

  // Genes by profiles.
  FloatMatrix centred_ranks(const Indices& rows, const Indices& genes) const {
    const Matrix ranks = scaled_ranks(profiles_.select_rows(rows).select_columns(genes));
    FloatMatrix centred(genes.size(), rows.size());
    for (size_t i = 0; i < rows.size(); ++i) {
      const std::vector<float> values = ranks.dense_row(i);
      const double centre = mean({values.begin(), values.end()});
      for (size_t j = 0; j < values.size(); ++j) centred.row(j)[i] = static_cast<float>(values[j] - centre);
    }
    return centred;
  }

  Matrix cells_;
  Matrix profiles_;
  std::vector<Indices> of_type_;
  /// The genes that are higher in the first type than in the second.
  std::vector<std::vector<Indices>> markers_;
};

}  // namespace

Annotation annotate(const Cells& cells, const LabelledReference& reference) {
  const Indices columns = match_genes(reference.genes, cells.gene_names());
  const Indices shared = indices_where(columns.size(), [&](size_t j) { return columns[j] != kAbsent; });
  const Correlator correlator(cells.matrix.select_columns(pick(columns, shared)),
                              reference.profiles.select_columns(shared), reference.types);
  Annotation annotation{reference.types.levels(), Indices(cells.size(), kAbsent)};
  annotation.count_genes(columns);
  // Cells that have the same types left share one ranking of the reference.
  std::vector<std::pair<Indices, Indices>> contests{
      {all_indices(annotation.types.size()), all_indices(cells.size())}};
  while (!contests.empty()) {
    std::vector<Indices> left(cells.size());
    parallel_for(contests.size(), [&](size_t k) {
      const Indices& types = contests[k].first;
      const Indices& members = contests[k].second;
      const std::vector<std::vector<float>> scores = correlator.score(members, types);
      for (size_t i = 0; i < members.size(); ++i) {
        const float best = std::ranges::max(scores[i]);
        const Indices close =
            indices_where(types.size(), [&](size_t t) { return scores[i][t] >= best - kCloseToBest; });
        if (const uint32_t winner = sole_best(scores[i]); winner != kAbsent)
          annotation.codes[members[i]] = types[winner];
        if (close.size() > 1 && close.size() < types.size()) left[members[i]] = pick(types, close);
      }
    });
    std::map<Indices, Indices> next;
    for (uint32_t cell = 0; cell < left.size(); ++cell) {
      if (!left[cell].empty()) next[left[cell]].push_back(cell);
    }
    contests.assign_range(next);
  }
  return annotation;
}

}  // namespace phenoproof
