# Do PENCIL's shortcuts change its answer? Compare rejection_cost in metrics.csv, and the labels in cells.csv.gz.
study: shortcuts
cohorts:
  melanoma:
    path: single-cell/melanoma_sade_feldman/all_cells_10pcs.h5ad
    values: features
    metadata: single-cell/melanoma_sade_feldman/CD8T_cell_info.tsv
    sample: sample
    patient: patient
    outcome: {column: response, positive: R}
  kang: {path: single-cell/ifnb_pbmc_kang/kang.h5ad, sample: sample, outcome: {column: condition, positive: stim}}
  simulated: {simulate: {cells: 2000, genes: 1000, depth: 300}, sample: sample, outcome: {column: response, positive: R}}
  paper: {like: simulated, simulate: {cells: 6350, genes: 10000, depth: 1600}}
  weak: {like: simulated, simulate: {cells: 5000, genes: 4000, depth: 500, effect: 1, seed: 3}}
methods:
  melanoma: {use: pencil, train: melanoma, class_weights: {NR: 1, R: 2}, lambda_l1: 1e-4}
  melanoma_full: {like: melanoma, shortcuts: false}
  kang: {use: pencil, train: kang}
  kang_full: {like: kang, shortcuts: false}
  simulated: {use: pencil, train: simulated}
  simulated_full: {like: simulated, shortcuts: false}
  paper: {use: pencil, train: paper}
  paper_full: {like: paper, shortcuts: false}
  weak: {use: pencil, train: weak}
  weak_full: {like: weak, shortcuts: false}
cross_validation: none
replicates: 3
