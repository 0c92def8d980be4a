
#include "harness/numerics/ranks.hpp"
#include "methods/baselines/baselines.hpp"

namespace phenoproof::baselines {
namespace {

class PatientIdentity : public Method {
 public:
  MethodInfo info() const override {
    return {.name = "patient_identity",
            .summary = "a patient's mean outcome in training: what a split that shares patients gives away",
            .outcomes = {OutcomeKind::two_classes, OutcomeKind::ordered, OutcomeKind::continuous},
            .is_baseline = true};
  }

  InputNeeds needs(const Setting& /*options*/) const override { return {.seed = false}; }

  Model fit(const MethodInput& input, const Outcomes& outcomes, const Setting& /*options*/,
            const FitContext& /*context*/) const override {
    Numbers values = outcomes.values;
    for (double& value : values) {
      if (outcomes.type.has_classes()) value = value == static_cast<double>(outcomes.type.positive) ? 1 : 0;
    }
    Numbers means;
    for (const Indices& cells : group_positions(input.patients, distinct(input.patients).size()))
      means.push_back(mean(pick(values, cells)));
    return {.arrays = {{"means", {{}, means}}}};
  }

  // A patient whom training never saw gets the mean of those that it did.
  Prediction predict(const Model& model, const MethodInput& input,
                     const OutcomeType& /*type*/) const override {
    const Numbers& means = model.arrays.at("means").values;
    Numbers scores(input.sample_count, mean(means));
    for (size_t cell = 0; cell < input.samples.size() && !input.other_cohort; ++cell) {
      const uint32_t patient = input.patients_trained_as[input.patients[cell]];
      if (patient != kAbsent) scores[input.samples[cell]] = means.at(patient);
    }
    return {.sample_scores = {scores}};
  }
};

}  // namespace

std::shared_ptr<const Method> patient_identity() { return std::make_shared<PatientIdentity>(); }

}  // namespace phenoproof::baselines
