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
downloads:
  - path: manascore/test/p2_MAA_nonMANA.csv
    url: https://raw.githubusercontent.com/BKI-immuno-KNS/MANAscore/d1eb0191b2f31b7364fd5183f36241c176e1a6bc/MANAscore/3gene/test/p2_MAA_nonMANA.csv
    sha256: 6f7ed39ebe3560bde1f98ff438012a2d958c2fbd4be0cd2738a15861e5b8f4f7
  - path: manascore/test/p2_MAA_nonMANA_RNA.csv
    url: https://raw.githubusercontent.com/BKI-immuno-KNS/MANAscore/d1eb0191b2f31b7364fd5183f36241c176e1a6bc/MANAscore/3gene/test/p2_MAA_nonMANA_RNA.csv
    sha256: cef620c8625abb40e20bdba4084c35e5b6e64c2f58cfeab8cb7830c2425a179f
  - path: manascore/training/p11_known.csv
    url: https://raw.githubusercontent.com/BKI-immuno-KNS/MANAscore/d1eb0191b2f31b7364fd5183f36241c176e1a6bc/MANAscore/3gene/training/p11_known.csv
    sha256: 26bd569b0c9379a131ab306bf9002d17fee17d95ce9fd537b8561a18c1ffc2e4
  - path: manascore/training/p11_known_RNA.csv
    url: https://raw.githubusercontent.com/BKI-immuno-KNS/MANAscore/d1eb0191b2f31b7364fd5183f36241c176e1a6bc/MANAscore/3gene/training/p11_known_RNA.csv
    sha256: 07b0a249ca9da6231e835402bccab8651378b172d3df7404b24fd6f24ee2e9d7
  - path: manascore/training/p15_known.csv
    url: https://raw.githubusercontent.com/BKI-immuno-KNS/MANAscore/d1eb0191b2f31b7364fd5183f36241c176e1a6bc/MANAscore/3gene/training/p15_known.csv
    sha256: d09c8274723714239ed24157ba4113b3102d680d23ef41ed83dbe0be84a6729e
  - path: manascore/training/p15_known_RNA.csv
    url: https://raw.githubusercontent.com/BKI-immuno-KNS/MANAscore/d1eb0191b2f31b7364fd5183f36241c176e1a6bc/MANAscore/3gene/training/p15_known_RNA.csv
    sha256: 12c6bd22575a82a52a8573e6fda6adc58e62aa4931b8094295a8bff65b28da62
  - path: manascore/training/p2_known.csv
    url: https://raw.githubusercontent.com/BKI-immuno-KNS/MANAscore/d1eb0191b2f31b7364fd5183f36241c176e1a6bc/MANAscore/3gene/training/p2_known.csv
    sha256: b5692be18ef4dcaf3cea7aa3e6e00ae20e327f728526c303f61b8de5839c3834
  - path: manascore/training/p2_known_RNA.csv
    url: https://raw.githubusercontent.com/BKI-immuno-KNS/MANAscore/d1eb0191b2f31b7364fd5183f36241c176e1a6bc/MANAscore/3gene/training/p2_known_RNA.csv
    sha256: 9782a86f57bcc99ef6a4df988e58c3d3a36161b16bd55cb2333749fbf511daa1
  - path: manascore/validation/MD01-004_known.csv
    url: https://raw.githubusercontent.com/BKI-immuno-KNS/MANAscore/d1eb0191b2f31b7364fd5183f36241c176e1a6bc/MANAscore/3gene/validation/MD01-004_known.csv
    sha256: 3e856accc6c5282b5a24681f8086c5a31b777c78bdb1d2adf4a995534576151b
  - path: manascore/validation/MD01-004_known_RNA.csv
    url: https://raw.githubusercontent.com/BKI-immuno-KNS/MANAscore/d1eb0191b2f31b7364fd5183f36241c176e1a6bc/MANAscore/3gene/validation/MD01-004_known_RNA.csv
    sha256: 7a6fa85e7e045527cc58808807a38175e720b8e0639d0baaf87397a2a8668ed6
  - path: manascore/validation/MD01-005_known.csv
    url: https://raw.githubusercontent.com/BKI-immuno-KNS/MANAscore/d1eb0191b2f31b7364fd5183f36241c176e1a6bc/MANAscore/3gene/validation/MD01-005_known.csv
    sha256: 736a23d5a9d471e597d0c60f7f2c8b17206662aafe25ba6f95505eb17fe6adfe
  - path: manascore/validation/MD01-005_known_RNA.csv
    url: https://raw.githubusercontent.com/BKI-immuno-KNS/MANAscore/d1eb0191b2f31b7364fd5183f36241c176e1a6bc/MANAscore/3gene/validation/MD01-005_known_RNA.csv
    sha256: 923b54c6fda8eca39abd82b294e60616df2835943a8ecf28832654fd6304124d
