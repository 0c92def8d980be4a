# Supplementary Figure 4 of the PENCIL reusability report: sex in skin cancer and HPV in head and neck cancer, which
# PENCIL fits and cannot predict. docs/papers.md says what the files must hold, and which splits are assumed.
study: pencil-overfitting
cohorts:
  sex_GSE120575:
    path: pencil-reuse/GSE120575.h5ad
    sample: sample
    patient: patient
    outcome: {column: sex, positive: male, negative: female}
    keep: {cell_type: {matches: CD8}}
    min_cells: 50
  sex_GSE115978: {like: sex_GSE120575, path: pencil-reuse/GSE115978.h5ad}
  sex_GSE144236: {like: sex_GSE120575, path: pencil-reuse/GSE144236.h5ad}
  sex_GSE145328: {like: sex_GSE120575, path: pencil-reuse/GSE145328.h5ad}
  hpv_GSE139324:
    like: sex_GSE120575
    path: pencil-reuse/GSE139324.h5ad
    outcome: {column: hpv, positive: positive, negative: negative}
    keep: {cell_type: {matches: "CD8|cytotoxic T|MAIT"}, tissue: tumour}
  hpv_GSE164690:
    like: hpv_GSE139324
    path: pencil-reuse/GSE164690.h5ad
    prepare: [{annotate: {use: celltypist, model: references/ref_celltypist/Immune_All_Low, majority_voting: true}}]
  hpv_GSE182227: {like: hpv_GSE164690, path: pencil-reuse/GSE182227.h5ad}
methods:
  sex: {use: pencil, train: sex_GSE120575, test: [sex_GSE115978, sex_GSE144236, sex_GSE145328]}
  hpv: {use: pencil, train: hpv_GSE139324, test: [hpv_GSE164690, hpv_GSE182227]}
expect:
  - {source: Supplementary Figure 4, method: sex, split: train, metric: auc, min: 0.985}
  - {source: Supplementary Figure 4, method: sex, split: train, metric: accuracy, min: 0.955}
  - {source: Supplementary Figure 4, method: sex, split: test, metric: auc, min: 0.315, max: 0.675}
  - {source: Supplementary Figure 4, method: sex, split: test, metric: wilcoxon_p, min: 0.05}
  - {source: Supplementary Figure 4, method: hpv, split: train, metric: auc, min: 0.985}
  - {source: Supplementary Figure 4, method: hpv, split: train, metric: accuracy, min: 0.955}
  - {source: Supplementary Figure 4, method: hpv, split: test, metric: auc, min: 0.315, max: 0.675}
  - {source: Supplementary Figure 4, method: hpv, split: test, metric: wilcoxon_p, min: 0.05}
figures:
  supplement4:
    columns: 1
    panels:
      a: {plot: boxes, method: sex, height: 35}
      b: {plot: boxes, method: hpv, height: 35}
