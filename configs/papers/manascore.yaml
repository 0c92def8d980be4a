# "A minimal gene set characterizes TIL specific for diverse tumor antigens across different cancer types".
# docs/manascore.md says where the files come from.
study: manascore
cohorts:
  melanoma:
    features: [CXCL13, ENTPD1, IL7R]
    values: features
    files:
      - {patient: p2, path: manascore/training/p2_known_RNA.csv, views: {imputed: manascore/training/p2_known.csv}}
      - {patient: p11, path: manascore/training/p11_known_RNA.csv, views: {imputed: manascore/training/p11_known.csv}}
      - {patient: p15, path: manascore/training/p15_known_RNA.csv, views: {imputed: manascore/training/p15_known.csv}}
    sample: patient
    outcome: {column: Label, positive: 1}
    embedding: none
  # Its negatives are p2's, most of which are training cells.
  maa:
    like: melanoma
    drop_seen: true
    files: [{patient: p2, path: manascore/test/p2_MAA_nonMANA_RNA.csv, views: {imputed: manascore/test/p2_MAA_nonMANA.csv}}]
  lung4:
    like: melanoma
    files: [{patient: MD01-004, path: manascore/validation/MD01-004_known_RNA.csv, views: {imputed: manascore/validation/MD01-004_known.csv}}]
  lung5:
    like: melanoma
    files: [{patient: MD01-005, path: manascore/validation/MD01-005_known_RNA.csv, views: {imputed: manascore/validation/MD01-005_known.csv}}]
train: melanoma
test: [maa, lung4, lung5]
# The published split: a fifth of each patient's cells.
cross_validation: {holdout: {share: 0.2, random_state: 42}, unit: cell}
methods:
  imputed: {use: manascore, views: imputed}
  plain: {use: manascore, views: plain}
  overall: {use: manascore}
  imputed_by_patient: {like: imputed, cross_validation: {folds: each_patient}, test: [lung4, lung5]}
  plain_by_patient: {like: imputed_by_patient, views: plain}
  CXCL13: {like: imputed, genes: [CXCL13]}
  ENTPD1: {like: imputed, genes: [ENTPD1]}
  IL7R: {like: imputed, genes: [IL7R]}
  untrained_sum: {use: gene_sum, up: [CXCL13, ENTPD1], down: [IL7R]}
  patient_identity: {test: none}
expect:
  - {source: Figure 2B, method: imputed, split: cv, metric: auc, value: 0.89, tolerance: 0.015}
  - {source: Figure 2B, method: imputed, cohort: maa, metric: auc, value: 0.87, tolerance: 0.015}
  - {source: Figure 2C, method: imputed, cohort: lung4, metric: auc, value: 0.96, tolerance: 0.015}
  - {source: Figure 2C, method: imputed, cohort: lung5, metric: auc, value: 0.96, tolerance: 0.015}
  - {source: Figure 2B, method: plain, split: cv, metric: auc, value: 0.80, tolerance: 0.015}
  - {source: Figure 2B, method: plain, cohort: maa, metric: auc, value: 0.80, tolerance: 0.015}
  - {source: Figure 2C, method: plain, cohort: lung4, metric: auc, value: 0.97, tolerance: 0.015}
  - {source: Figure 2C, method: plain, cohort: lung5, metric: auc, value: 0.94, tolerance: 0.015}
  - {source: Figure 2B, method: imputed, versus: CXCL13, split: cv, metric: auc, min: 0}
  - {source: Figure 2B, method: imputed, versus: ENTPD1, split: cv, metric: auc, min: 0}
  - {source: Figure 2B, method: imputed, versus: IL7R, split: cv, metric: auc, min: 0}
figures:
  figure2:
    columns: 2
    caption: MANAscore on the imputed view, beside its genes alone, and its scores in one lung tumour.
    panels:
      b1: {plot: roc, cohort: melanoma, split: cv, methods: [imputed, CXCL13, ENTPD1, IL7R], title: Melanoma test cells}
      b2: {plot: roc, cohort: maa, methods: [imputed, CXCL13, ENTPD1, IL7R], title: Melanoma-associated antigens}
      c1: {plot: roc, cohort: lung4, methods: [imputed, CXCL13, ENTPD1, IL7R], title: MD01-004}
      c2: {plot: roc, cohort: lung5, methods: [imputed, CXCL13, ENTPD1, IL7R], title: MD01-005}
      e1: {plot: density, cohort: lung5, method: imputed}
      e2: {plot: density, cohort: lung5, method: plain}
  protocols:
    caption: The published split beside whole patients held out, and beside scores that learn nothing about genes.
    panels:
      a: {plot: forest, cohort: melanoma, split: cv}
