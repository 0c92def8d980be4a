#include "tests/calibration/false_findings.hpp"

#include "harness/core/parallel.hpp"
#include "harness/evaluation/evaluate.hpp"
#include "harness/results/replicates.hpp"
#include "methods/pencil_stable/pencil_stable.hpp"

namespace phenoproof {

FalseFindings count_false_findings(size_t cohorts, const std::string& size) {
  constexpr std::string_view text = R"(
seed: {0}
cohorts:
  none:
    simulate: {{seed: {0}, effect: 0, patient_effect: 0.6, {1}}}
    sample: sample
    patient: patient
    outcome: {{column: response, positive: R}}
    embedding: none
methods: {{pencil_stable: {{}}}}
cross_validation: none
replicates: 1
bootstrap: 0
)";
  const Registry registry{{pencil_stable_method()}, {}};
  Numbers found(cohorts);
  Numbers aucs(cohorts);
  parallel_for(cohorts, [&](size_t k) {
    const Study study =
        parse_study(parse_yaml(fmt::format(text, 1000 + k, size), "calibration"), "calibration", registry);
    StudyData data(study);
    Plan plan = make_plan(study, data);
    plan.graph.prepare(nullptr);
    Progress silent(nullptr, 0, 0);
    plan.graph.run(nullptr, silent);
    const Results results = evaluate_plan(study, data, plan, {});
    for (const MetricRow& row : results.metrics) {
      if (row.metric == "kept_fraction") found[k] = row.value > 0 ? 1 : 0;
      if (row.metric == "auc") aucs[k] = row.value;
    }
  });
  return {mean(found), mean(aucs)};
}

}  // namespace phenoproof
