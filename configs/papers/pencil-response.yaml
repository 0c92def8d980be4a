# Figure 2 and Supplementary Figure 1 of the PENCIL reusability report: response to checkpoint blockade from PENCIL's
# cells, from CyTIR and from seven rival signatures. docs/papers.md says what the files must hold.
study: pencil-response
cohorts:
  melanoma:
    path: pencil-reuse/GSE120575.h5ad
    sample: sample
    patient: patient
    outcome: {column: response, positive: R, negative: NR}
    keep: {cell_type: {matches: CD8}}
    min_cells: 50
  carcinoma: {like: melanoma, path: pencil-reuse/GSE123813.h5ad}
  blood: {like: melanoma, path: pencil-reuse/GSE166181.h5ad}
train: melanoma
test: [carcinoma, blood]
cross_validation: {folds: 5}
methods:
  pencil: {lambda_l1: 1.0e-4, class_weights: {NR: 1, R: 2}}
  derived: {use: marker_signature, cells_from: pencil}
  control: {use: marker_signature}
  cytir: {use: signature, name: cytir}
  exhausted: {use: signature, name: exhausted}
  cytotoxic: {use: signature, name: cytotoxic}
  tumour_inflammation: {use: signature, name: tumour_inflammation}
  interferon_gamma: {use: signature, name: interferon_gamma}
  cxcl13: {use: signature, name: cxcl13}
  tumour_reactive: {use: signature, name: tumour_reactive}
  tumour_reactive_resident: {use: signature, name: tumour_reactive_resident}
expect:
  - {source: Figure 2a, method: pencil, split: train, metric: auc, min: 0.995}
  - {source: Figure 2a, method: pencil, split: train, metric: accuracy, min: 0.995}
  - {source: Figure 2a, method: pencil, split: test, metric: wilcoxon_p, max: 0.05}
  - {source: Figure 2a, method: pencil, split: test, metric: accuracy, min: 0.475, max: 0.545}
  - {source: Figure 2b, method: pencil, label: R, metric: marker_rank, output: IL7R, max: 5}
  - {source: Figure 2b, method: pencil, label: R, metric: marker_rank, output: CCR7, max: 5}
  - {source: Figure 2b, method: pencil, label: NR, metric: marker_rank, output: GZMB, max: 5}
  - {source: Figure 2b, method: pencil, label: NR, metric: marker_rank, output: CCL3, max: 5}
  - {source: Figure 2c, method: cytir, split: train, metric: auc, min: 0.745, max: 0.865}
  - {source: Figure 2c, method: cytir, split: test, metric: auc, min: 0.745, max: 0.865}
  - {source: Figure 2d, method: cytir, split: train, metric: accuracy, min: 0.705, max: 0.785}
  - {source: Figure 2d, method: cytir, split: test, metric: accuracy, min: 0.705, max: 0.785}
  - {source: Supplementary Figure 1b, method: control, split: test, metric: auc, min: 0.585, max: 0.865}
  - {source: Supplementary Figure 1b, method: control, split: test, metric: accuracy, min: 0.565, max: 0.785}
  - {source: Supplementary Figure 1d, method: cytotoxic, split: test, metric: auc, min: 0.165, max: 0.285}
figures:
  figure2:
    panels:
      a: {plot: shares, method: pencil, split: train}
      b: {plot: shares, method: pencil, cohort: carcinoma}
      c: {plot: shares, method: pencil, cohort: blood}
      d: {plot: dots, method: pencil}
      e: {plot: roc, cohort: carcinoma, methods: [cytir, derived, control, pencil]}
      f: {plot: roc, cohort: blood, methods: [cytir, derived, control, pencil]}
      g: {plot: boxes, method: cytir, span: 3, height: 35}
  supplement1:
    panels:
      a: {plot: forest, cohort: carcinoma}
      b: {plot: forest, cohort: blood}
