#pragma once

#include "harness/expression/signature.hpp"
#include "harness/study/method.hpp"

namespace phenoproof {

/// The options of the score, and `cutoff`.
OptionSpecs signature_model_options();

inline const Names kSignatureFigures{"gene_coverage", "cutoff"};

InputNeeds signature_needs(const Setting& options);

/// A model of one signature for each output. It holds the training samples' distribution, against which
/// held-out ones are scored.
Model fit_signatures(const MethodInput& input, const std::vector<Signature>& signatures,
                     const Setting& options, const Random& random);

Prediction predict_signatures(const Model& model, const MethodInput& input);

}  // namespace phenoproof
