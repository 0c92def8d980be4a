# Does PENCIL's quick search find the same c as the full one? Compare rejection_cost in metrics.csv.
study: search-agreement
cohorts:
  melanoma:
    path: single-cell/melanoma_sade_feldman/all_cells_10pcs.h5ad
    values: features
    metadata: single-cell/melanoma_sade_feldman/CD8T_cell_info.tsv
    sample: sample
    patient: patient
    outcome: {column: response, positive: R}
  kang: {path: single-cell/ifnb_pbmc_kang/kang.h5ad, sample: sample, outcome: {column: condition, positive: stim}}
  cortex:
    path: single-cell/autism_cortex_velmeshev/velmeshev_pfc.h5ad
    keep: {cell_type: Microglia}
    sample: sample
    outcome: {column: diagnosis, positive: ASD}
  acinar: {path: single-cell/acinar-age/acinar.h5ad, sample: donor_age, outcome: {column: donor_age, order: [1, 5, 6, 21, 22, 38, 44, 54]}}
  simulated: {simulate: {cells: 2000, genes: 1000, depth: 300}, sample: sample, outcome: {column: response, positive: R}}
methods:
  melanoma_quick: {use: pencil, train: melanoma}
  melanoma_full: {like: melanoma_quick, search: full}
  kang_quick: {use: pencil, train: kang}
  kang_full: {like: kang_quick, search: full}
  cortex_quick: {use: pencil, train: cortex}
  cortex_full: {like: cortex_quick, search: full}
  acinar_quick: {use: pencil, train: acinar}
  acinar_full: {like: acinar_quick, search: full}
  simulated_quick: {use: pencil, train: simulated}
  simulated_full: {like: simulated_quick, search: full}
cross_validation: none
replicates: 5
