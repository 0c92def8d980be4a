# pencil_stable beside PENCIL and the baselines, on planted truth: shifts of abundance and of expression, in common and
# rare states, with 12 to 100 patients. Each model is tested on 60 other patients. The method was developed on other seeds
# and sizes. `composition` is given each cell's true state.
study: pencil-stable-planted
cohorts:
  abundance_common_12:
    simulate: {seed: 101, patients: 12, effect: 2}
    sample: sample
    patient: patient
    outcome: {column: response, positive: R}
    truth: truth
  abundance_common_32: {like: abundance_common_12, simulate: {seed: 102, patients: 32, effect: 1.5}}
  abundance_common_100: {like: abundance_common_12, simulate: {seed: 103, patients: 100, effect: 1}}
  abundance_rare_12: {like: abundance_common_12, simulate: {seed: 104, patients: 12, effect: 3, planted_share: 0.15}}
  abundance_rare_32: {like: abundance_common_12, simulate: {seed: 105, patients: 32, effect: 2, planted_share: 0.15}}
  abundance_rare_100: {like: abundance_common_12, simulate: {seed: 106, patients: 100, effect: 1.5, planted_share: 0.15}}
  expression_common_12: {like: abundance_common_12, simulate: {seed: 107, patients: 12, effect: 0, expression_effect: 1}}
  expression_common_32: {like: abundance_common_12, simulate: {seed: 108, patients: 32, effect: 0, expression_effect: 0.7}}
  expression_common_100: {like: abundance_common_12, simulate: {seed: 109, patients: 100, effect: 0, expression_effect: 0.5}}
  expression_rare_12: {like: abundance_common_12, simulate: {seed: 110, patients: 12, effect: 0, expression_effect: 1.5, planted_share: 0.2}}
  expression_rare_32: {like: abundance_common_12, simulate: {seed: 111, patients: 32, effect: 0, expression_effect: 1, planted_share: 0.2}}
  expression_rare_100: {like: abundance_common_12, simulate: {seed: 112, patients: 100, effect: 0, expression_effect: 1, planted_share: 0.2}}
  one_to_five: {like: abundance_common_12, simulate: {seed: 113, patients: 36, effect: 2, responder_share: 0.167}}
  abundance_common_12_test: {like: abundance_common_12, simulate: {seed: 101, cohort: 2, patients: 60, effect: 2}}
  abundance_common_32_test: {like: abundance_common_32, simulate: {seed: 102, cohort: 2, patients: 60, effect: 1.5}}
  abundance_common_100_test: {like: abundance_common_100, simulate: {seed: 103, cohort: 2, patients: 60, effect: 1}}
  abundance_rare_12_test: {like: abundance_rare_12, simulate: {seed: 104, cohort: 2, patients: 60, effect: 3, planted_share: 0.15}}
  abundance_rare_32_test: {like: abundance_rare_32, simulate: {seed: 105, cohort: 2, patients: 60, effect: 2, planted_share: 0.15}}
  abundance_rare_100_test: {like: abundance_rare_100, simulate: {seed: 106, cohort: 2, patients: 60, effect: 1.5, planted_share: 0.15}}
  expression_common_12_test: {like: expression_common_12, simulate: {seed: 107, cohort: 2, patients: 60, effect: 0, expression_effect: 1}}
  expression_common_32_test: {like: expression_common_32, simulate: {seed: 108, cohort: 2, patients: 60, effect: 0, expression_effect: 0.7}}
  expression_common_100_test: {like: expression_common_100, simulate: {seed: 109, cohort: 2, patients: 60, effect: 0, expression_effect: 0.5}}
  expression_rare_12_test: {like: expression_rare_12, simulate: {seed: 110, cohort: 2, patients: 60, effect: 0, expression_effect: 1.5, planted_share: 0.2}}
  expression_rare_32_test: {like: expression_rare_32, simulate: {seed: 111, cohort: 2, patients: 60, effect: 0, expression_effect: 1, planted_share: 0.2}}
  expression_rare_100_test: {like: expression_rare_100, simulate: {seed: 112, cohort: 2, patients: 60, effect: 0, expression_effect: 1, planted_share: 0.2}}
  one_to_five_test: {like: one_to_five, simulate: {seed: 113, cohort: 2, patients: 60, effect: 2, responder_share: 0.167}}
methods:
  stable_abundance_common_12: {use: pencil_stable, train: abundance_common_12, test: [abundance_common_12_test]}
  pencil_abundance_common_12: {like: stable_abundance_common_12, use: pencil}
  pseudobulk_abundance_common_12: {like: stable_abundance_common_12, use: pseudobulk_logistic}
  composition_abundance_common_12: {like: stable_abundance_common_12, use: composition, column: state}
  stable_abundance_common_32: {use: pencil_stable, train: abundance_common_32, test: [abundance_common_32_test]}
  pencil_abundance_common_32: {like: stable_abundance_common_32, use: pencil}
  pseudobulk_abundance_common_32: {like: stable_abundance_common_32, use: pseudobulk_logistic}
  composition_abundance_common_32: {like: stable_abundance_common_32, use: composition, column: state}
  stable_abundance_common_100: {use: pencil_stable, train: abundance_common_100, test: [abundance_common_100_test]}
  pencil_abundance_common_100: {like: stable_abundance_common_100, use: pencil}
  pseudobulk_abundance_common_100: {like: stable_abundance_common_100, use: pseudobulk_logistic}
  composition_abundance_common_100: {like: stable_abundance_common_100, use: composition, column: state}
  stable_abundance_rare_12: {use: pencil_stable, train: abundance_rare_12, test: [abundance_rare_12_test]}
  pencil_abundance_rare_12: {like: stable_abundance_rare_12, use: pencil}
  pseudobulk_abundance_rare_12: {like: stable_abundance_rare_12, use: pseudobulk_logistic}
  composition_abundance_rare_12: {like: stable_abundance_rare_12, use: composition, column: state}
  stable_abundance_rare_32: {use: pencil_stable, train: abundance_rare_32, test: [abundance_rare_32_test]}
  pencil_abundance_rare_32: {like: stable_abundance_rare_32, use: pencil}
  pseudobulk_abundance_rare_32: {like: stable_abundance_rare_32, use: pseudobulk_logistic}
  composition_abundance_rare_32: {like: stable_abundance_rare_32, use: composition, column: state}
  stable_abundance_rare_100: {use: pencil_stable, train: abundance_rare_100, test: [abundance_rare_100_test]}
  pencil_abundance_rare_100: {like: stable_abundance_rare_100, use: pencil}
  pseudobulk_abundance_rare_100: {like: stable_abundance_rare_100, use: pseudobulk_logistic}
  composition_abundance_rare_100: {like: stable_abundance_rare_100, use: composition, column: state}
  stable_expression_common_12: {use: pencil_stable, train: expression_common_12, test: [expression_common_12_test]}
  pencil_expression_common_12: {like: stable_expression_common_12, use: pencil}
  pseudobulk_expression_common_12: {like: stable_expression_common_12, use: pseudobulk_logistic}
  composition_expression_common_12: {like: stable_expression_common_12, use: composition, column: state}
  stable_expression_common_32: {use: pencil_stable, train: expression_common_32, test: [expression_common_32_test]}
  pencil_expression_common_32: {like: stable_expression_common_32, use: pencil}
  pseudobulk_expression_common_32: {like: stable_expression_common_32, use: pseudobulk_logistic}
  composition_expression_common_32: {like: stable_expression_common_32, use: composition, column: state}
  stable_expression_common_100: {use: pencil_stable, train: expression_common_100, test: [expression_common_100_test]}
  pencil_expression_common_100: {like: stable_expression_common_100, use: pencil}
  pseudobulk_expression_common_100: {like: stable_expression_common_100, use: pseudobulk_logistic}
  composition_expression_common_100: {like: stable_expression_common_100, use: composition, column: state}
  stable_expression_rare_12: {use: pencil_stable, train: expression_rare_12, test: [expression_rare_12_test]}
  pencil_expression_rare_12: {like: stable_expression_rare_12, use: pencil}
  pseudobulk_expression_rare_12: {like: stable_expression_rare_12, use: pseudobulk_logistic}
  composition_expression_rare_12: {like: stable_expression_rare_12, use: composition, column: state}
  stable_expression_rare_32: {use: pencil_stable, train: expression_rare_32, test: [expression_rare_32_test]}
  pencil_expression_rare_32: {like: stable_expression_rare_32, use: pencil}
  pseudobulk_expression_rare_32: {like: stable_expression_rare_32, use: pseudobulk_logistic}
  composition_expression_rare_32: {like: stable_expression_rare_32, use: composition, column: state}
  stable_expression_rare_100: {use: pencil_stable, train: expression_rare_100, test: [expression_rare_100_test]}
  pencil_expression_rare_100: {like: stable_expression_rare_100, use: pencil}
  pseudobulk_expression_rare_100: {like: stable_expression_rare_100, use: pseudobulk_logistic}
  composition_expression_rare_100: {like: stable_expression_rare_100, use: composition, column: state}
  stable_one_to_five: {use: pencil_stable, train: one_to_five, test: [one_to_five_test]}
  pencil_one_to_five: {like: stable_one_to_five, use: pencil}
  pseudobulk_one_to_five: {like: stable_one_to_five, use: pseudobulk_logistic}
  composition_one_to_five: {like: stable_one_to_five, use: composition, column: state}
replicates: 1
