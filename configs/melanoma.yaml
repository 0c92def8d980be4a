# PENCIL's class weights on 6,350 CD8 T cells of melanoma patients under checkpoint blockade (Sade-Feldman et
# al., GEO GSE120575), as 10 principal components. The reusability report found almost no responder cells at
# weights 1:1 and about a thousand at 1:2. docs/studies.md says what the files must hold.
study: melanoma-class-weights
cohorts:
  melanoma:
    path: single-cell/melanoma_sade_feldman/all_cells_10pcs.h5ad
    values: features
    metadata: {path: single-cell/melanoma_sade_feldman/CD8T_cell_info.tsv, key: Cell Name, by: cell}
    keep: {in_cd8_table: [true]}
    sample: sample
    patient: patient
    outcome: {column: response, positive: R, negative: NR}
    min_cells: 50
methods:
  pencil: {lambda_l1: 1.0e-4, class_weights: {NR: 1, R: 2}}
cross_validation: none
perturbations:
  class_weights: {x1: {NR: 1, R: 1}, x3: {NR: 1, R: 3}}
replicates: 5
expect:
  - {method: pencil, split: train, metric: cells_kept, output: R, min: 700}
  - {method: pencil, perturbation: class_weights, level: x1, split: train, metric: cells_kept, output: R, max: 50}
  - {method: pencil, perturbation: class_weights, level: x1, aspect: labels, verdict: sensitive}
downloads:
  - path: single-cell/melanoma_sade_feldman/CD8T_cell_info.tsv
    url: https://raw.githubusercontent.com/Sun-lab/SDAN/062e022e9e8f6da1d8faeb4126dd7c943539fd3f/SF_2018/data/CD8T_cell_info.tsv
    sha256: 966494fb4506c81bd6810150e5ab5722ad132793f7bf23c6fd2e1585951226ab
