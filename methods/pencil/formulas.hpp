// PENCIL's arithmetic on vectors. kernels.cpp includes it once for each instruction set, after the types
// Floats and Words and their operations, so it has no include guard.

// e^t for t clamped to [-60, 20], within 2 units in the last place: half the work of a general exp.
// NOLINTBEGIN(modernize-use-std-numbers): ln 2 is split into two parts, of which the first is exact
HWY_INLINE Floats bounded_exp(Floats unbounded) {
  const Floats t = lesser(greater(unbounded, all(-60)), all(20));
  const Floats shifter = all(0x1.8p23F);  // adding it rounds to a whole number, left in the low bits
  const Floats shifted = mul_add(t, all(1.44269504F), shifter);
  const Floats whole = shifted - shifter;
  const Floats rest = mul_add(whole, all(2.12194440e-4F), mul_add(whole, all(-0.693359375F), t));
  const Floats square = rest * rest;
  const Floats high = mul_add(mul_add(rest, all(8.29031e-3F), all(4.189793e-2F)), square,
                              mul_add(rest, all(0.16667636F), all(0.49999149F)));
  const Floats series = mul_add(high, square, mul_add(rest, all(0.9999997F), all(1)));
  return from_bits(bits_of(series) + shifted_left<23>(bits_of(shifted)));
}
// NOLINTEND(modernize-use-std-numbers)

struct Activation {
  Floats value;
  Floats slope;
};

// With n = e^t and q = n (n + 2), tanh(log(1 + n)) = q / (q + 2).
HWY_INLINE Activation mish(Floats t) {
  const Floats n = bounded_exp(t);
  const Floats q = n * (n + all(2));
  const Floats inverse = all(1) / (q + all(2));
  const Floats factor = q * inverse;
  return {t * factor, mul_add(t * all(4) * mul_add(n, n, n) * inverse, inverse, factor)};
}

HWY_INLINE Floats dropout_mask(Words draws, float rate) {
  return choose(to_floats(draws) < all(rate * 0x1p16F), all(0), all(1 / (1 - rate)));
}

// The rejector's hidden layer.
struct SingleMish {
  HWY_INLINE Activation operator()(Floats input, size_t /*at*/) const { return mish(input); }
};

// The regression predictor's: mish twice, each after dropout.
struct DoubleMish {
  Dropout dropout;

  HWY_INLINE Activation operator()(Floats input, size_t at) const {
    // MurmurHash3's finaliser; each half of the result decides one mask.
    Words bits = counting_from(dropout.counter + static_cast<uint32_t>(at));
    bits = (bits ^ shifted_right<16>(bits)) * words(0x85ebca6bU);
    bits = (bits ^ shifted_right<13>(bits)) * words(0xc2b2ae35U);
    bits = bits ^ shifted_right<16>(bits);
    const Floats first_mask = dropout_mask(shifted_right<16>(bits), dropout.rate);
    const Floats second_mask = dropout_mask(bits & words(0xffffU), dropout.rate);
    const Activation first = mish(input * first_mask);
    const Activation second = mish(first.value * second_mask);
    return {second.value, second.slope * second_mask * (first.slope * first_mask)};
  }
};

// The error is 1 - softmax(h)[y], and the loss error * sigmoid(r) + cost * sigmoid(-r). Gives its slope by r.
HWY_INLINE Floats differentiate_classes(const Loss& loss, Floats truth, Floats weight, Floats r, float* h,
                                        size_t stride) {
  Floats largest = load(h);
  for (size_t k = 1; k < loss.classes; ++k) largest = greater(largest, load(h + k * stride));
  Floats total = all(0);
  Floats right = all(0);
  for (size_t k = 0; k < loss.classes; ++k) {
    const Floats power = bounded_exp(load(h + k * stride) - largest);
    store(power, h + k * stride);
    total = total + power;
    right = choose(truth == all(static_cast<float>(k)), power, right);
  }
  right = right / total;
  const Floats accept = loss.rejecting ? all(1) / (all(1) + bounded_exp(all(0) - r)) : all(1);
  const Floats factor = weight * accept * right;
  for (size_t k = 0; k < loss.classes; ++k) {
    const Floats wanted = choose(truth == all(static_cast<float>(k)), all(1), all(0));
    store((load(h + k * stride) / total - wanted) * factor, h + k * stride);
  }
  return (all(1) - right - all(loss.cost)) * accept * (all(1) - accept);
}

// The error is Huber's, and the loss max(error * (1 + r), cost * (1 - r)). Gives its slope by r.
HWY_INLINE Floats differentiate_regression(const Loss& loss, Floats truth, Floats weight, Floats r,
                                           float* h) {
  const Floats residual = load(h) - truth;
  const Floats miss = greater(residual, all(0) - residual);
  const Floats error = choose(miss < all(1), miss * miss * all(0.5F), miss - all(0.5F));
  const auto accepts = all(loss.cost) * (all(1) - r) < error * (all(1) + r);
  store(weight * choose(accepts, all(1) + r, all(0)) * lesser(greater(residual, all(-1)), all(1)), h);
  return choose(accepts, error, all(-loss.cost));
}

// Replaces the predictor's outputs `h`, `stride` apart, and the rejector's output before its tanh, by the
// objective's gradients. Gives r.
HWY_INLINE Floats differentiate(const Loss& loss, Floats truth, Floats weight, float* h, size_t stride,
                                float* rejection) {
  const Floats r = all(1) - all(2) / (all(1) + bounded_exp(all(2) * load(rejection)));
  const Floats slope = loss.classes > 0 ? differentiate_classes(loss, truth, weight, r, h, stride)
                                        : differentiate_regression(loss, truth, weight, r, h);
  store(weight * slope * (all(1) - r * r), rejection);
  return r;
}

HWY_INLINE void adam(const AdamStep& step, const AdamRows& rows, size_t at, Floats gradient) {
  const Floats value = load(rows.values + at);
  const Floats decayed = mul_add(all(step.decay), value, gradient);
  const Floats first = mul_add(all(0.1F), decayed - load(rows.first + at), load(rows.first + at));
  const Floats second = mul_add(all(0.001F) * decayed, decayed, all(0.999F) * load(rows.second + at));
  store(first, rows.first + at);
  store(second, rows.second + at);
  const Floats direction = first / mul_add(root(second), all(step.second_scale), all(1e-8F));
  store(mul_add(all(-step.rate), direction, value), rows.values + at);
}

// From the gradients of what each branch folds into its weights: g for the rejector, g * s for the predictor.
HWY_INLINE void update_gate(const Step& step, const AdamRows& gates, const AdamRows& predictor_gates,
                            size_t gene, Floats by_rejector, Floats by_predictor) {
  const Floats gate = load(gates.values + gene);
  const Floats penalty =
      choose(gate == all(0), all(0), choose(gate < all(0), all(-step.gate_penalty), all(step.gate_penalty)));
  adam(step.gates, gates, gene, by_rejector + by_predictor * load(predictor_gates.values + gene) + penalty);
  adam(step.predictor, predictor_gates, gene, by_predictor * gate);
}
