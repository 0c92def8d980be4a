#pragma once

#include "harness/data/matrix.hpp"
#include "harness/numerics/lasso_path.hpp"

namespace phenoproof {

/// Each gene's stored values, less its background, with their cells in ascending order.
using GeneColumns = std::vector<SparseRow>;

GeneColumns columns_of(const Matrix& matrix);

/// Among some cells, with their number as the divisor. A gene that is constant there has a scale of zero.
struct GeneScales {
  /// `included` is 1 for those cells and 0 for the others.
  GeneScales(const GeneColumns& genes, const Numbers& included);

  Numbers centres;
  /// One over the standard deviation.
  Numbers scales;
};

/// The mean logistic loss, over some cells and every cut between neighbouring ranks, of whether the cell lies
/// above the cut. Genes are standardised among those cells without a copy, so they and the ranks must outlive
/// it.
class OrdinalLoss final : public SmoothLoss {
 public:
  OrdinalLoss(const GeneColumns& genes, const Indices& ranks, size_t states, Indices cells);

  size_t predictors() const override { return genes_.size(); }
  double move_to(const Numbers& weights) override;
  double gradient(size_t predictor) const override;
  std::unique_ptr<Quadratic> expand(const Indices& chosen, Numbers gradients) override;

  const GeneScales& standardisation() const { return standard_; }
  /// Of all cells, fitted or not.
  const Numbers& scores() const { return scores_; }
  const Numbers& cuts() const { return cuts_; }

 private:
  class Expansion;

  /// Moves a cut to where as many cells are expected above it as lie there.
  void settle_cut(size_t cut, const Numbers& odds);

  const GeneColumns& genes_;
  const Indices& ranks_;
  Indices cells_;
  GeneScales standard_;
  Numbers above_;
  Numbers cuts_;
  Numbers scores_;
  /// Each cell's part in the gradient, and in the curvature at each cut. Zero unless it is fitted.
  Numbers residuals_;
  Numbers curvatures_;
  double residual_sum_ = 0;
};

}  // namespace phenoproof
