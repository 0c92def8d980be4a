#include "harness/numerics/ordinal_loss.hpp"

#include <array>

namespace phenoproof {
namespace {

// In four sums, which hide each other's latency.
double gather_product(const SparseRow& gene, const double* by_cell) {
  const uint32_t* const cells = gene.columns.data();
  const float* const values = gene.values.data();
  std::array<double, 4> sums{};
  size_t k = 0;
  for (; k + sums.size() <= gene.size(); k += sums.size()) {
#pragma GCC unroll 4
    for (size_t lane = 0; lane < sums.size(); ++lane)
      sums[lane] += values[k + lane] * by_cell[cells[k + lane]];
  }
  for (; k < gene.size(); ++k) sums[0] += values[k] * by_cell[cells[k]];
  return sums[0] + sums[1] + sums[2] + sums[3];
}

Numbers flags_at(const Indices& cells, size_t count) {
  Numbers flags(count);
  for (const uint32_t i : cells) flags[i] = 1;
  return flags;
}

}  // namespace

GeneColumns columns_of(const Matrix& matrix) {
  SparseRow row;
  Indices sizes(matrix.columns());
  for (size_t i = 0; i < matrix.rows(); ++i) {
    matrix.read(i, row);
    for (const uint32_t j : row.columns) ++sizes[j];
  }
  GeneColumns genes(matrix.columns());
  for (size_t j = 0; j < genes.size(); ++j) {
    genes[j].columns.reserve(sizes[j]);
    genes[j].values.reserve(sizes[j]);
  }
  for (size_t i = 0; i < matrix.rows(); ++i) {
    matrix.read(i, row);
    for (size_t k = 0; k < row.size(); ++k)
      genes[row.columns[k]].add(i, row.values[k] - matrix.background()[row.columns[k]]);
  }
  return genes;
}

GeneScales::GeneScales(const GeneColumns& genes, const Numbers& included) {
  const double count = std::accumulate(included.begin(), included.end(), 0.0);
  for (const SparseRow& gene : genes) {
    const double centre = gather_product(gene, included.data()) / count;
    double stored = 0;
    double squares = 0;
    for (size_t k = 0; k < gene.size(); ++k) {
      stored += included[gene.columns[k]];
      squares += included[gene.columns[k]] * (gene.values[k] - centre) * (gene.values[k] - centre);
    }
    // Equal floats sum exactly in double precision, so a constant gene leaves exactly zero.
    squares += (count - stored) * centre * centre;
    centres.push_back(centre);
    scales.push_back(squares > 0 ? std::sqrt(count / squares) : 0);
  }
}

// The cuts follow the weights to their own optimum, which also does the centring. The state is each cell's
// curvature times the change in its score, then the change in each cut.
class OrdinalLoss::Expansion final : public Quadratic {
 public:
  Expansion(const OrdinalLoss& loss, const Indices& chosen, Numbers gradients)
      : cuts_(loss.cuts_.size()),
        gradients_(std::move(gradients)),
        scales_(pick(loss.standard_.scales, chosen)),
        by_cell_(loss.scores_.size()),
        by_cut_(cuts_),
        state_(by_cell_.size() + cuts_) {
    const size_t cells = by_cell_.size();
    for (size_t cut = 0; cut < cuts_; ++cut) {
      const auto curvatures = std::span(loss.curvatures_).subspan(cut * cells, cells);
      add_multiple(by_cell_, 1, curvatures);
      by_cut_[cut] =
          std::accumulate(curvatures.begin(), curvatures.end(), std::numeric_limits<double>::min());
    }
    for (size_t j = 0; j < chosen.size(); ++j) {
      const SparseRow& gene = *genes_.emplace_back(&loss.genes_[chosen[j]]);
      double own = 0;
      for (size_t k = 0; k < gene.size(); ++k)
        own += by_cell_[gene.columns[k]] * gene.values[k] * gene.values[k];
      own *= scales_[j] * scales_[j];
      for (size_t cut = 0; cut < cuts_; ++cut) {
        couplings_.push_back(scales_[j] * gather_product(gene, &loss.curvatures_[cut * cells]));
        own -= couplings_.back() * couplings_.back() / by_cut_[cut];
      }
      diagonal_.push_back(own);
    }
  }

  double curvature(size_t j) const override { return diagonal_[j]; }
  double gradient(size_t j) const override {
    return gradients_[j] - scales_[j] * gather_product(*genes_[j], state_.data()) +
           dot_product(std::span(couplings_).subspan(j * cuts_, cuts_), std::span(state_).last(cuts_));
  }
  void move(size_t j, double step) override {
    const SparseRow& gene = *genes_[j];
    const double slope = step * scales_[j];
    for (size_t k = 0; k < gene.size(); ++k)
      state_[gene.columns[k]] += slope * gene.values[k] * by_cell_[gene.columns[k]];
    for (size_t cut = 0; cut < cuts_; ++cut)
      state_[by_cell_.size() + cut] += step * couplings_[j * cuts_ + cut] / by_cut_[cut];
  }
  std::span<double> state() override { return state_; }

 private:
  size_t cuts_;
  std::vector<const SparseRow*> genes_;
  Numbers gradients_;
  Numbers scales_;
  /// Curvatures: summed by cell and by cut, of each gene with each cut, and of each gene itself.
  Numbers by_cell_;
  Numbers by_cut_;
  Numbers couplings_;
  Numbers diagonal_;
  Numbers state_;
};

OrdinalLoss::OrdinalLoss(const GeneColumns& genes, const Indices& ranks, size_t states, Indices cells)
    : genes_(genes),
      ranks_(ranks),
      cells_(std::move(cells)),
      standard_(genes, flags_at(cells_, ranks.size())),
      residuals_(ranks.size()),
      curvatures_(ranks.size() * (states - 1)) {
  // Keeps a cut finite when every cell lies on one side of it.
  constexpr double kSliver = 1e-6;
  const auto count = static_cast<double>(cells_.size());
  for (size_t cut = 0; cut + 1 < states; ++cut) {
    const auto above =
        static_cast<double>(std::ranges::count_if(cells_, [&](size_t i) { return ranks[i] > cut; }));
    above_.push_back(std::clamp(above, kSliver, count - kSliver));
    cuts_.push_back(std::log(count / above_.back() - 1));
  }
}

void OrdinalLoss::settle_cut(size_t cut, const Numbers& odds) {
  constexpr size_t kMostSteps = 200;
  // Shrinks whenever the search turns round, so that it cannot cycle.
  double reach = 2;
  double last = 0;
  for (size_t round = 0; round < kMostSteps; ++round) {
    const double level = std::exp(cuts_[cut]);
    double expected = 0;
    double curvature = std::numeric_limits<double>::min();
    for (const double own : odds) {
      const double chance = own / (own + level);
      expected += chance;
      curvature += chance * (1 - chance);
    }
    if ((expected - above_[cut]) * last < 0) reach = std::abs(last) / 2;
    last = std::clamp((expected - above_[cut]) / curvature, -reach, reach);
    cuts_[cut] += last;
    if (std::abs(last) < 1e-7) return;
  }
}

double OrdinalLoss::move_to(const Numbers& weights) {
  // Keeps the odds, and their ratios, finite.
  constexpr double kFarthest = 300;
  double offset = 0;
  for (size_t j = 0; j < weights.size(); ++j)
    offset -= weights[j] * standard_.scales[j] * standard_.centres[j];
  scores_.assign(ranks_.size(), offset);
  for (size_t j = 0; j < weights.size(); ++j) {
    if (weights[j] == 0) continue;
    const SparseRow& gene = genes_[j];
    const double slope = weights[j] * standard_.scales[j];
    for (size_t k = 0; k < gene.size(); ++k) scores_[gene.columns[k]] += slope * gene.values[k];
  }
  Numbers odds = pick(scores_, cells_);
  for (double& own : odds) own = std::exp(std::clamp(own, -kFarthest, kFarthest));
  std::ranges::fill(residuals_, 0);
  const double share = 1 / static_cast<double>(cells_.size() * cuts_.size());
  double loss = 0;
  for (size_t cut = 0; cut < cuts_.size(); ++cut) {
    settle_cut(cut, odds);
    const double level = std::exp(cuts_[cut]);
    for (size_t k = 0; k < cells_.size(); ++k) {
      const uint32_t i = cells_[k];
      const double above = odds[k] / (odds[k] + level);
      const double below = level / (odds[k] + level);
      loss -= std::log(ranks_[i] > cut ? above : below);
      residuals_[i] += share * (ranks_[i] > cut ? below : -above);
      curvatures_[cut * ranks_.size() + i] = share * above * below;
    }
  }
  residual_sum_ = std::accumulate(residuals_.begin(), residuals_.end(), 0.0);
  return loss * share;
}

double OrdinalLoss::gradient(size_t predictor) const {
  return standard_.scales[predictor] * (gather_product(genes_[predictor], residuals_.data()) -
                                        standard_.centres[predictor] * residual_sum_);
}

std::unique_ptr<Quadratic> OrdinalLoss::expand(const Indices& chosen, Numbers gradients) {
  return std::make_unique<Expansion>(*this, chosen, std::move(gradients));
}

}  // namespace phenoproof
