#include "harness/study/signature_options.hpp"
#include "methods/signatures/signature_model.hpp"
#include "methods/signatures/signatures.hpp"

namespace phenoproof {
namespace {

class FixedSignature : public Method {
 public:
  MethodInfo info() const override {
    OptionSpecs options = signature_options();
    append(options, signature_model_options());
    return {.name = "signature",
            .summary = "a gene-set score of given genes; high stands for the positive class",
            .options = options,
            .outcomes = kOneScoreKinds,
            .emits = {.figures = kSignatureFigures, .raw_scores = true},
            .learns = false};
  }

  InputNeeds needs(const Setting& options) const override {
    check_signature(options);
    return signature_needs(options);
  }

  Model fit(const MethodInput& input, const Outcomes& /*outcomes*/, const Setting& options,
            const FitContext& context) const override {
    return fit_signatures(input, {parse_signature(options)}, options, context.random);
  }

  Prediction predict(const Model& model, const MethodInput& input,
                     const OutcomeType& /*type*/) const override {
    return predict_signatures(model, input);
  }
};

}  // namespace

std::shared_ptr<const Method> signature_method() { return std::make_shared<FixedSignature>(); }

}  // namespace phenoproof
