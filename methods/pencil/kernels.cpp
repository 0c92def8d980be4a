#include "methods/pencil/kernels.hpp"

#include <array>
#include <cmath>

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
constexpr Tag d;
constexpr size_t kLanes = hn::MaxLanes(d);

HWY_INLINE Floats all(float value) { return hn::Set(d, value); }
HWY_INLINE Floats load(const float* from) { return hn::Load(d, from); }
HWY_INLINE void store(Floats values, float* to) { hn::Store(values, d, to); }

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

// e^t for t in [-60, 20], within 2 units in the last place: half the work of a general exp.
HWY_INLINE Floats bounded_exp(Floats t) {
  const hn::RebindToSigned<Tag> integers;
  const Floats shifter = all(0x1.8p23F);  // adding it rounds to a whole number, left in the low bits
  const Floats shifted = hn::MulAdd(t, all(1.44269504F), shifter);
  const Floats whole = shifted - shifter;
  const Floats rest = hn::MulAdd(whole, all(2.12194440e-4F), hn::MulAdd(whole, all(-0.693359375F), t));
  const Floats square = rest * rest;
  const Floats high = hn::MulAdd(hn::MulAdd(rest, all(8.29031e-3F), all(4.189793e-2F)), square,
                                 hn::MulAdd(rest, all(0.16667636F), all(0.49999149F)));
  const Floats series = hn::MulAdd(high, square, hn::MulAdd(rest, all(0.9999997F), all(1)));
  return hn::BitCast(d, hn::BitCast(integers, series) + hn::ShiftLeft<23>(hn::BitCast(integers, shifted)));
}

struct Activation {
  Floats value;
  Floats slope;
};

// With n = e^t and q = n (n + 2), tanh(log(1 + n)) = q / (q + 2).
HWY_INLINE Activation mish(Floats t) {
  const Floats n = bounded_exp(hn::Min(hn::Max(t, all(-60)), all(20)));
  const Floats q = n * (n + all(2));
  const Floats inverse = all(1) / (q + all(2));
  const Floats factor = q * inverse;
  return {t * factor, hn::MulAdd(t * all(4) * hn::MulAdd(n, n, n) * inverse, inverse, factor)};
}

HWY_INLINE void adam(const AdamStep& step, const AdamRows& rows, size_t at, Floats value, Floats gradient) {
  const Floats decayed = hn::MulAdd(all(step.decay), value, gradient);
  const Floats first = hn::MulAdd(all(0.1F), decayed - load(rows.first + at), load(rows.first + at));
  const Floats second = hn::MulAdd(all(0.001F) * decayed, decayed, all(0.999F) * load(rows.second + at));
  store(first, rows.first + at);
  store(second, rows.second + at);
  const Floats direction = first / hn::MulAdd(hn::Sqrt(second), all(step.second_scale), all(1e-8F));
  store(hn::NegMulAdd(all(step.rate), direction, value), rows.values + at);
}

void adam_update(AdamStep step, AdamRows rows, const float* gradient, size_t width) {
  for (size_t j = 0; j < width; j += kLanes) adam(step, rows, j, load(rows.values + j), load(gradient + j));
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
      const Floats weight = load(weights.values + at);
      gate_gradient.add_product(j, weight, load(gradients + at));
      adam(step, weights, at, weight, gate * load(gradients + at));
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
    outputs[cell] = output.total();
  }
}

struct SingleMish {
  HWY_INLINE Activation operator()(Floats input, size_t /*at*/) const { return mish(input); }
};

struct DoubleMish {
  Dropout dropout;

  HWY_INLINE Activation operator()(Floats input, size_t at) const {
    const hn::RebindToUnsigned<Tag> words;
    const hn::RebindToSigned<Tag> integers;
    // MurmurHash3's finaliser; each half of the result decides one mask.
    auto bits = hn::Iota(words, 0) + hn::Set(words, dropout.counter + static_cast<uint32_t>(at));
    bits = hn::Xor(bits, hn::ShiftRight<16>(bits)) * hn::Set(words, 0x85ebca6bU);
    bits = hn::Xor(bits, hn::ShiftRight<13>(bits)) * hn::Set(words, 0xc2b2ae35U);
    bits = hn::Xor(bits, hn::ShiftRight<16>(bits));
    const Floats first_mask = mask(hn::BitCast(integers, hn::ShiftRight<16>(bits)));
    const Floats second_mask = mask(hn::BitCast(integers, hn::And(bits, hn::Set(words, 0xffffU))));
    const Activation first = mish(input * first_mask);
    const Activation second = mish(first.value * second_mask);
    return {second.value, second.slope * second_mask * (first.slope * first_mask)};
  }

  HWY_INLINE Floats mask(hn::Vec<hn::RebindToSigned<Tag>> draws) const {
    return hn::IfThenZeroElse(hn::ConvertTo(d, draws) < all(dropout.rate * 0x1p16F),
                              all(1 / (1 - dropout.rate)));
  }
};

void activate(HiddenRows rows, float* outputs) { activate_rows(rows, outputs, SingleMish{}); }

void activate_twice(HiddenRows rows, Dropout dropout, float* outputs) {
  activate_rows(rows, outputs, DoubleMish{dropout});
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
HWY_EXPORT(fold_gates);
HWY_EXPORT(add_offsets);
HWY_EXPORT(update_gated_weights);
HWY_EXPORT(activate);
HWY_EXPORT(activate_twice);
HWY_EXPORT(backpropagate);

AdamStep AdamStep::at(size_t step, double rate, double decay) {
  const auto count = static_cast<double>(step + 1);
  return {static_cast<float>(decay), static_cast<float>(rate / (1 - std::pow(0.9, count))),
          static_cast<float>(1 / std::sqrt(1 - std::pow(0.999, count)))};
}

void adam_update(const AdamStep& step, const AdamRows& rows, const float* gradient, size_t width) {
  HWY_DYNAMIC_DISPATCH(adam_update)(step, rows, gradient, width);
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

void backpropagate(const HiddenRows& rows, const float* output_gradients, float* weight_gradients) {
  HWY_DYNAMIC_DISPATCH(backpropagate)(rows, output_gradients, weight_gradients);
}

}  // namespace phenoproof::pencil
#endif
