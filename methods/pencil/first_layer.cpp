#include "methods/pencil/first_layer.hpp"

#include "harness/core/parallel.hpp"
#include "harness/numerics/flush_denormals.hpp"

namespace phenoproof::pencil {
namespace {

// Narrow layers take more genes a block, so that a block is always worth handing to a thread.
size_t genes_per_block(size_t width) { return 32768 / width; }

GeneRows rows_of(const DesignMatrix& design, const Block& block, size_t width) {
  return {block.end - block.begin, width, &design.positions()[block.begin], &design.offsets()[block.begin]};
}

}  // namespace

FirstLayer::FirstLayer(size_t cells, const Branch& branch)
    : folded_(branch.weights.rows() + 1, branch.weights.width()),
      units_(cells, branch.weights.width()),
      gradients_(folded_) {}

TiledMatrix::Operands FirstLayer::forward(const DesignMatrix& design, const Branch& branch,
                                          std::vector<float> gates) {
  gates_ = std::move(gates);
  const size_t width = folded_.width();
  FloatMatrix offset_sums(block_count(design.genes(), TiledMatrix::kTileColumns), width);
  parallel_blocks(design.genes(), TiledMatrix::kTileColumns, [&](const Block& block) {
    [[maybe_unused]] const FlushDenormals flush;
    fold_gates(rows_of(design, block, width), gates_.data(), branch.weights.row(0), folded_.row(block.begin),
               offset_sums.row(block.index));
  });
  float* const constant = folded_.row(design.genes());
  std::copy_n(branch.biases.row(0), width, constant);
  add_rows(offset_sums, constant);
  return {&folded_, &units_};
}

std::vector<float> FirstLayer::update(const DesignMatrix& design, const AdamStep& step,
                                      const AdamRows& weights, const AdamRows& biases) {
  const FloatMatrix& products = folded_;
  const size_t width = products.width();
  const float* const totals = products.row(design.genes());
  parallel_blocks(design.genes(), genes_per_block(width), [&](const Block& block) {
    [[maybe_unused]] const FlushDenormals flush;
    add_offsets(rows_of(design, block, width), products.row(block.begin), totals, gradients_.row(0));
  });
  std::vector<float> gate_gradients(pad_to_lanes(gates_.size()));
  parallel_blocks(gates_.size(), genes_per_block(width), [&](const Block& block) {
    [[maybe_unused]] const FlushDenormals flush;
    const size_t gene = block.begin;
    const size_t at = gene * width;
    update_gated_weights(step, {weights.values + at, weights.first + at, weights.second + at},
                         gradients_.row(gene), block.size(), width, &gates_[gene], &gate_gradients[gene]);
  });
  adam_update(step, biases, totals, width);
  return gate_gradients;
}

void add_rows(const FloatMatrix& partial_sums, float* total) {
  for (size_t i = 0; i < partial_sums.rows(); ++i) {
    for (size_t j = 0; j < partial_sums.width(); ++j) total[j] += partial_sums.row(i)[j];
  }
}

}  // namespace phenoproof::pencil
