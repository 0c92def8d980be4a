# A weak signal, on which PENCIL overfits: cortex nuclei of 23 donors with and without autism (Velmeshev et
# al., BioProject PRJNA434002).
study: velmeshev-autism
cohorts:
  cortex:
    path: single-cell/autism_cortex_velmeshev/velmeshev_pfc.h5ad
    values: counts
    sample: sample
    outcome: {column: diagnosis, positive: ASD}
    min_cells: 50
methods:
  pencil: {}
  pseudobulk_logistic: {}
  composition: {}
cross_validation: {folds: 5}
replicates: 2
