#pragma once

#include "harness/numerics/ranks.hpp"
#include "harness/study/method.hpp"
#include "harness/study/method_parts.hpp"

// A ridge regression of the outcome on features of the samples: logistic for classes, one against the rest if
// there are several, and linear otherwise.

namespace phenoproof::baselines {

/// One vector a feature, over the samples. NaN is missing, and is taken as the training mean.
using Features = std::vector<Numbers>;

/// A method's declaration, with the regression's options after its own.
MethodInfo describe_regression(std::string name, std::string summary, OptionSpecs own_options);

/// For each of the type's outputs, what it is regressed on: a class's indicator, or the values.
std::vector<Numbers> responses_of(const Outcomes& outcomes);

/// Standardises the features, and fills the model's arrays.
Model fit_samples(Features features, const Outcomes& outcomes, const Setting& options);

Prediction predict_samples(const Model& model, Features features, size_t samples, const OutcomeType& type);

}  // namespace phenoproof::baselines
