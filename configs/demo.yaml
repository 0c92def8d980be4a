# PENCIL's sensitivity to gene order, class weights and cell annotation, beside two baselines, on simulated cohorts.
study: demo
seed: 1234
cohorts:
  discovery:
    simulate: {patients: 20, cells: 2400, genes: 1000, depth: 500}
    sample: sample
    patient: patient
    outcome: {column: response, positive: R}
    keep: {cell_type: [CD8 T]}
    min_cells: 10
    truth: truth
  validation:
    like: discovery
    simulate: {patients: 20, cells: 2400, genes: 1000, depth: 500, cohort: 2}
train: discovery
test: [validation]
methods:
  pencil: {variable_genes: 300, lambda_l1: 1.0e-4}
  pseudobulk_logistic: {}
  age: {use: covariate, column: age}
perturbations:
  gene_order: [name, variance_ascending, mean_ascending]
  class_weights: {equal: {NR: 1, R: 1}, triple: {NR: 1, R: 3}}
  annotation:
    strict: {keep: {annotation_strict: [CD8 T]}}
    loose: {keep: {annotation_loose: [CD8 T]}}
replicates: 5
expect:
  - {method: pencil, metric: auc, min: 0.75}
  - {method: pencil, versus: age, metric: auc, min: 0.1}
  - {method: pseudobulk_logistic, perturbation: gene_order, verdict: invariant}
figures:
  overview:
    caption: PENCIL's cells, how they move under each perturbation, and how well they predict another cohort.
    panels:
      a: {plot: embedding, cohort: discovery}
      b: {plot: embedding, method: pencil}
      c: {plot: shares, method: pencil, cohort: validation, height: 34}
      d: {plot: overlap, method: pencil, span: 2}
      e: {plot: sweep, perturbation: class_weights}
      f: {plot: forest, span: 3}
