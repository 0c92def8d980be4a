#include "methods/pencil/first_layer.hpp"

#include "harness/core/parallel.hpp"
#include "harness/numerics/flush_denormals.hpp"

namespace phenoproof::pencil {
namespace {

// Narrow layers take more genes a block, so that a block is always worth handing to a thread.
size_t genes_per_block(size_t width) { return 32768 / width; }

}  // namespace

FirstLayer::FirstLayer(const DesignMatrix& design, const Branch& branch)
    : folded_(design.genes() + 1, branch.weights.width()),
      units_(design.cells(), branch.weights.width()),
      products_(design.genes() + 1, branch.weights.width()) {}

void FirstLayer::forward(const DesignMatrix& design, const Branch& branch, std::vector<float> gates) {
  gates_ = std::move(gates);
  const size_t width = folded_.width();
  FloatMatrix offset_sums(block_count(design.genes(), genes_per_block(width)), width);
  parallel_blocks(design.genes(), genes_per_block(width), [&](const Block& block) {
    [[maybe_unused]] const FlushDenormals flush;
    fold_gates({block.end - block.begin, width, &gates_[block.begin], &design.offsets()[block.begin]},
               branch.weights.row(block.begin), folded_.row(block.begin), offset_sums.row(block.index));
  });
  float* const constant = folded_.row(design.genes());
  std::copy_n(branch.biases.row(0), width, constant);
  add_rows(offset_sums, constant);
  design.forward().multiply(folded_, units_);
}

std::vector<float> FirstLayer::update(const DesignMatrix& design, const AdamStep& step, Branch& branch,
                                      Branch& first_moments, Branch& second_moments) {
  design.backward().multiply(units_, products_);
  const size_t width = folded_.width();
  const float* const totals = products_.row(design.genes());
  std::vector<float> gate_gradients(design.genes());
  parallel_blocks(design.genes(), genes_per_block(width), [&](const Block& block) {
    [[maybe_unused]] const FlushDenormals flush;
    const size_t gene = block.begin;
    update_gated_weights(
        {block.end - gene, width, &gates_[gene], &design.offsets()[gene]}, step,
        {branch.weights.row(gene), first_moments.weights.row(gene), second_moments.weights.row(gene)},
        products_.row(gene), totals, &gate_gradients[gene]);
  });
  adam_update(step, {branch.biases.row(0), first_moments.biases.row(0), second_moments.biases.row(0)}, totals,
              width);
  return gate_gradients;
}

void add_rows(const FloatMatrix& partial_sums, float* total) {
  for (size_t i = 0; i < partial_sums.rows(); ++i) {
    for (size_t j = 0; j < partial_sums.width(); ++j) total[j] += partial_sums.row(i)[j];
  }
}

}  // namespace phenoproof::pencil
