#include "harness/numerics/moderated_t.hpp"

#include <cmath>

#include "harness/core/parallel.hpp"
#include "harness/numerics/distributions.hpp"
#include "harness/numerics/variance_prior.hpp"

namespace phenoproof {
namespace {

// Measuring from a member leaves a constant block exactly zero.
Numbers less_block_means(Numbers values, const std::vector<Indices>& blocks) {
  for (const Indices& members : blocks) {
    const double origin = values[members[0]];
    double sum = 0;
    for (const uint32_t i : members) sum += values[i] -= origin;
    const double centre = sum / static_cast<double>(members.size());
    for (const uint32_t i : members) values[i] -= centre;
  }
  return values;
}

}  // namespace

std::vector<ModeratedT> moderated_t(const std::vector<Numbers>& genes, const Numbers& predictor,
                                    const Indices& blocks) {
  const Indices codes = blocks.empty() ? Indices(predictor.size()) : blocks;
  std::vector<Indices> members;
  for (const uint32_t code : distinct(codes))
    members.push_back(indices_where(codes.size(), [&](size_t i) { return codes[i] == code; }));
  const Numbers x = less_block_means(predictor, members);
  const double spread = std::inner_product(x.begin(), x.end(), x.begin(), 0.0);
  const double freedom = static_cast<double>(x.size() - members.size()) - 1;
  std::vector<ModeratedT> tests(genes.size());
  if (spread == 0) return tests;

  std::vector<VarianceEstimate> variances(genes.size(), {0, 0});
  parallel_blocks(genes.size(), 256, [&](const Block& block) {
    for (size_t gene = block.begin; gene < block.end; ++gene) {
      const Numbers y = less_block_means(genes[gene], members);
      const double effect = tests[gene].effect =
          std::inner_product(x.begin(), x.end(), y.begin(), 0.0) / spread;
      double squares = 0;
      for (size_t i = 0; i < y.size(); ++i) squares += (y[i] - effect * x[i]) * (y[i] - effect * x[i]);
      if (squares + std::abs(effect) > 0) variances[gene] = {squares / freedom, freedom};
    }
  });
  if (freedom == 0) return tests;

  double pooled_freedom = 0;
  for (const VarianceEstimate& estimate : variances) pooled_freedom += estimate.freedom;
  variances = moderate_variances(variances, VariancePrior::plain);
  parallel_blocks(genes.size(), 256, [&](const Block& block) {
    for (size_t gene = block.begin; gene < block.end; ++gene) {
      auto& [effect, t, p] = tests[gene];
      t = effect == 0 ? 0 : effect / std::sqrt(variances[gene].value / spread);
      p = two_sided_t_p(t, std::min(variances[gene].freedom, pooled_freedom));
    }
  });
  return tests;
}

}  // namespace phenoproof
