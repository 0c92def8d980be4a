# The design of pencil-overfitting.yaml on blood cells of 40 healthy donors (Yazar et al., GEO GSE196830), whose
# 1,000 genes include neither XIST nor RPS4Y1.
study: pencil-overfitting-twin
cohorts:
  first:
    path: single-cell/pbmc_onek1k/onek1k.h5ad
    sample: indiv
    outcome: {column: sex, positive: 2}
    keep: {cell_type: cd4nc, indiv: {matches: "[02468]$"}}
  second: {like: first, keep: {cell_type: cd4nc, indiv: {matches: "[13579]$"}}}
train: first
test: [second]
methods:
  pencil: {variable_genes: 100, lambda_l1: 1.0e-4}  # fewer genes for fewer cells
replicates: 3
permutations: 19
figures:
  supplement4:
    columns: 2
    panels:
      a: {plot: shares, split: train}
      b: {plot: shares, split: test}
      c: {plot: permutations, split: train}
      d: {plot: permutations, split: test}
