# A positive control: blood cells of 8 donors with and without interferon beta (Kang et al., GEO GSE96583).
study: kang-interferon
cohorts:
  kang:
    path: single-cell/ifnb_pbmc_kang/kang.h5ad
    values: counts
    sample: sample
    patient: donor
    outcome: {column: condition, positive: stim}
    min_cells: 50
methods:
  pencil: {}
  pseudobulk_logistic: {}
  composition: {}
cross_validation: {folds: 4}
replicates: 2
expect:
  - {method: pencil, metric: auc, min: 0.95}
