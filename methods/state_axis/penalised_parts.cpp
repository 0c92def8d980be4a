#include "methods/state_axis/penalised_parts.hpp"

#include <cmath>

#include "harness/study/folds.hpp"

namespace phenoproof {

OptionSpec inner_folds_option(size_t count) {
  return {"folds", OptionKind::text, std::to_string(count),
          "that choose the penalty: how many, or a column that gives them"};
}

Names fold_columns(const Setting& options) {
  const Setting& folds = options.at("folds");
  if (!parse_number(folds.text)) return {folds.text};
  folds.as_count(2);
  return {};
}

Indices inner_folds(const MethodInput& input, const Outcomes& outcomes, const Indices& units,
                    const Setting& options, Random random) {
  if (!input.columns.empty()) {
    const Column& given = input.columns.begin()->second;
    if (given.levels().size() < 2 || distinct(given.codes()).back() == kAbsent)
      options.at("folds").fail("the column must give every training cell one of at least two folds.");
    return given.codes();
  }
  const PatientStrata strata = stratify_patients(units, outcomes.values, outcomes.type);
  Indices fold_of(distinct(units).back() + 1);
  deal_folds(strata, outcomes.type, std::min(options.at("folds").as_count(), strata.patients()), random,
             fold_of);
  return pick(fold_of, units);
}

void describe_losses(const LossCurve& curve, size_t chosen, Model& model) {
  for (size_t k = 0; k < curve.losses.size() && std::isfinite(curve.penalties[k]); ++k) {
    const double at = std::log10(curve.penalties[k]);
    append(model.details, {{"cross_validation", "", "loss", curve.losses[k], at},
                           {"cross_validation", "", "low", curve.losses[k] - curve.errors[k], at},
                           {"cross_validation", "", "high", curve.losses[k] + curve.errors[k], at}});
    if (k == chosen) model.details.push_back({"cross_validation", "", "chosen", kMissing, at});
  }
}

}  // namespace phenoproof
