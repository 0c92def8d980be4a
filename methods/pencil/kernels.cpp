#include "methods/pencil/kernels.hpp"

#include <algorithm>
#include <array>

#include "harness/numerics/float_matrix.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "methods/pencil/kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace phenoproof::pencil::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

using Tag = hn::CappedTag<float, kLaneGroup>;
using Floats = hn::Vec<Tag>;
using Words = hn::Vec<hn::RebindToUnsigned<Tag>>;
constexpr Tag d;
constexpr hn::RebindToUnsigned<Tag> word_tag;
constexpr size_t kLanes = hn::MaxLanes(d);

HWY_INLINE Floats all(float value) { return hn::Set(d, value); }
HWY_INLINE Floats load(const float* from) { return hn::LoadU(d, from); }
HWY_INLINE void store(Floats values, float* to) { hn::StoreU(values, d, to); }
HWY_INLINE Floats mul_add(Floats a, Floats b, Floats c) { return hn::MulAdd(a, b, c); }
HWY_INLINE Floats lesser(Floats a, Floats b) { return hn::Min(a, b); }
HWY_INLINE Floats greater(Floats a, Floats b) { return hn::Max(a, b); }
HWY_INLINE Floats root(Floats a) { return hn::Sqrt(a); }
HWY_INLINE Floats choose(hn::Mask<Tag> first, Floats a, Floats b) { return hn::IfThenElse(first, a, b); }
HWY_INLINE Words words(uint32_t value) { return hn::Set(word_tag, value); }
HWY_INLINE Words counting_from(uint32_t first) { return hn::Iota(word_tag, 0) + words(first); }
HWY_INLINE Words bits_of(Floats a) { return hn::BitCast(word_tag, a); }
HWY_INLINE Floats from_bits(Words a) { return hn::BitCast(d, a); }
HWY_INLINE Floats to_floats(Words a) { return hn::ConvertTo(d, hn::BitCast(hn::RebindToSigned<Tag>(), a)); }
template <int Bits>
HWY_INLINE Words shifted_left(Words a) {
  return hn::ShiftLeft<Bits>(a);
}
template <int Bits>
HWY_INLINE Words shifted_right(Words a) {
  return hn::ShiftRight<Bits>(a);
}

#include "methods/pencil/formulas.hpp"

// A sum across a row, kept as kLaneGroup partial sums however many lanes a vector has.
class RowSum {
 public:
  HWY_INLINE RowSum() {
    for (Floats& part : parts_) part = hn::Zero(d);
  }
  HWY_INLINE void add_product(size_t column, Floats a, Floats b) {
    Floats& part = parts_[column % kLaneGroup / kLanes];
    part = hn::MulAdd(a, b, part);
  }
  HWY_INLINE float total() const {
    alignas(32) std::array<float, kLaneGroup> lanes;
    for (size_t i = 0; i < kLaneGroup; i += kLanes) store(parts_[i / kLanes], lanes.data() + i);
    return ((lanes[0] + lanes[4]) + (lanes[1] + lanes[5])) + ((lanes[2] + lanes[6]) + (lanes[3] + lanes[7]));
  }

 private:
  Floats parts_[kLaneGroup / kLanes];  // NOLINT(modernize-avoid-c-arrays): must stay in registers
};

void adam_update(AdamStep step, AdamRows rows, const float* gradient, size_t width) {
  for (size_t j = 0; j < width; j += kLanes) adam(step, rows, j, load(gradient + j));
}

void update_gates(Step step, AdamRows gates, AdamRows predictor_gates, std::span<const float> by_rejector,
                  std::span<const float> by_predictor) {
  for (size_t j = 0; j < by_rejector.size(); j += kLanes)
    update_gate(step, gates, predictor_gates, j, load(&by_rejector[j]), load(&by_predictor[j]));
}

void fold_gates(GeneRows genes, const float* gates, const float* weights, float* folded, float* offset_sum) {
  for (size_t gene = 0; gene < genes.count; ++gene, folded += genes.width) {
    const Floats gate = all(gates[genes.positions[gene]]);
    const Floats offset = all(genes.offsets[gene]);
    const float* const own = weights + genes.positions[gene] * genes.width;
    for (size_t j = 0; j < genes.width; j += kLanes) {
      const Floats weight = gate * load(own + j);
      store(weight, folded + j);
      store(hn::MulAdd(offset, weight, load(offset_sum + j)), offset_sum + j);
    }
  }
}

void add_offsets(GeneRows genes, const float* products, const float* totals, float* gradients) {
  for (size_t gene = 0; gene < genes.count; ++gene, products += genes.width) {
    const Floats offset = all(genes.offsets[gene]);
    float* const own = gradients + genes.positions[gene] * genes.width;
    for (size_t j = 0; j < genes.width; j += kLanes)
      store(hn::MulAdd(offset, load(totals + j), load(products + j)), own + j);
  }
}

void update_gated_weights(AdamStep step, AdamRows weights, const float* gradients, size_t count, size_t width,
                          const float* gates, float* gate_gradients) {
  for (size_t gene = 0; gene < count; ++gene) {
    const Floats gate = all(gates[gene]);
    RowSum gate_gradient;
    for (size_t j = 0, at = gene * width; j < width; j += kLanes, at += kLanes) {
      gate_gradient.add_product(j, load(weights.values + at), load(gradients + at));
      adam(step, weights, at, gate * load(gradients + at));
    }
    gate_gradients[gene] = gate_gradient.total();
  }
}

template <class Layer>
HWY_INLINE void activate_rows(const HiddenRows& rows, float* outputs, const Layer& layer) {
  for (size_t cell = 0; cell < rows.count; ++cell) {
    RowSum output;
    for (size_t j = 0, at = cell * rows.width; j < rows.width; j += kLanes, at += kLanes) {
      const Activation activation = layer(load(rows.units + at), at);
      store(activation.value, rows.activations + at);
      store(activation.slope, rows.units + at);
      output.add_product(j, activation.value, load(rows.output_weights + j));
    }
    outputs[cell] = output.total() + rows.output_bias;
  }
}

void activate(HiddenRows rows, float* outputs) { activate_rows(rows, outputs, SingleMish{}); }

void activate_twice(HiddenRows rows, Dropout dropout, float* outputs) {
  activate_rows(rows, outputs, DoubleMish{dropout});
}

size_t differentiate_losses(Loss loss, LossRows rows) {
  std::array<float, kCellsPerBatch> targets{};
  std::array<float, kCellsPerBatch> weights{};
  std::copy_n(rows.targets, rows.count, targets.begin());
  std::copy_n(rows.weights, rows.count, weights.begin());
  size_t kept = 0;
  for (size_t i = 0; i < rows.count; i += kLanes) {
    const Floats r = differentiate(loss, load(&targets[i]), load(&weights[i]), rows.predictions + i,
                                   kCellsPerBatch, rows.rejections + i);
    kept += hn::CountTrue(d, hn::And(all(0) < r, hn::FirstN(d, rows.count - i)));
  }
  return kept;
}

void backpropagate(HiddenRows rows, const float* output_gradients, float* weight_gradients) {
  for (size_t j = 0; j < rows.width; j += kLanes) {
    const Floats weight = load(rows.output_weights + j);
    Floats weight_gradient = load(weight_gradients + j);
    for (size_t cell = 0, at = j; cell < rows.count; ++cell, at += rows.width) {
      const Floats gradient = all(output_gradients[cell]);
      weight_gradient = hn::MulAdd(gradient, load(rows.activations + at), weight_gradient);
      store(gradient * weight * load(rows.units + at), rows.units + at);
    }
    store(weight_gradient, weight_gradients + j);
  }
}

}  // namespace phenoproof::pencil::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace phenoproof::pencil {

HWY_EXPORT(adam_update);
HWY_EXPORT(update_gates);
HWY_EXPORT(fold_gates);
HWY_EXPORT(add_offsets);
HWY_EXPORT(update_gated_weights);
HWY_EXPORT(activate);
HWY_EXPORT(activate_twice);
HWY_EXPORT(differentiate_losses);
HWY_EXPORT(backpropagate);

void adam_update(const AdamStep& step, const AdamRows& rows, const float* gradient, size_t width) {
  HWY_DYNAMIC_DISPATCH(adam_update)(step, rows, gradient, width);
}

void update_gates(const Step& step, const AdamRows& gates, const AdamRows& predictor_gates,
                  std::span<const float> by_rejector, std::span<const float> by_predictor) {
  HWY_DYNAMIC_DISPATCH(update_gates)(step, gates, predictor_gates, by_rejector, by_predictor);
}

void fold_gates(const GeneRows& genes, const float* gates, const float* weights, float* folded,
                float* offset_sum) {
  HWY_DYNAMIC_DISPATCH(fold_gates)(genes, gates, weights, folded, offset_sum);
}

void add_offsets(const GeneRows& genes, const float* products, const float* totals, float* gradients) {
  HWY_DYNAMIC_DISPATCH(add_offsets)(genes, products, totals, gradients);
}

void update_gated_weights(const AdamStep& step, const AdamRows& weights, const float* gradients, size_t count,
                          size_t width, const float* gates, float* gate_gradients) {
  HWY_DYNAMIC_DISPATCH(update_gated_weights)(step, weights, gradients, count, width, gates, gate_gradients);
}

void activate(const HiddenRows& rows, float* outputs) { HWY_DYNAMIC_DISPATCH(activate)(rows, outputs); }

void activate_twice(const HiddenRows& rows, const Dropout& dropout, float* outputs) {
  HWY_DYNAMIC_DISPATCH(activate_twice)(rows, dropout, outputs);
}

size_t differentiate_losses(const Loss& loss, const LossRows& rows) {
  return HWY_DYNAMIC_DISPATCH(differentiate_losses)(loss, rows);
}

void backpropagate(const HiddenRows& rows, const float* output_gradients, float* weight_gradients) {
  HWY_DYNAMIC_DISPATCH(backpropagate)(rows, output_gradients, weight_gradients);
}

}  // namespace phenoproof::pencil
#endif
