# How far the cells of pencil_stable and of PENCIL move, on the melanoma and Kang cells. docs/studies.md says what the
# files must hold.
study: pencil-stable-perturbed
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
  kang:
    path: single-cell/ifnb_pbmc_kang/kang.h5ad
    sample: sample
    patient: donor
    outcome: {column: condition, positive: stim}
cross_validation: none
methods:
  stable_melanoma: {use: pencil_stable, train: melanoma}
  pencil_melanoma: {use: pencil, train: melanoma}
  stable_kang: {use: pencil_stable, train: kang}
  pencil_kang: {use: pencil, train: kang}
perturbations:
  gene_order: [random]
  cell_order: [random]
  class_names: [reversed]
  drop_patients: [0.1]
replicates: 5
expect:
  - {method: stable_melanoma, perturbation: gene_order, verdict: invariant}
  - {method: stable_melanoma, perturbation: cell_order, verdict: invariant}
  - {method: stable_melanoma, perturbation: class_names, verdict: invariant}
  - {method: stable_melanoma, split: train, metric: cells_kept, min: 300}
  - {method: stable_melanoma, perturbation: seed, split: train, metric: jaccard, min: 0.95}
  - {method: stable_melanoma, versus: pencil_melanoma, perturbation: drop_patients, split: train, metric: jaccard, output: NR, min: 0}
  - {method: stable_melanoma, versus: pencil_melanoma, perturbation: drop_patients, split: train, metric: jaccard, output: R, min: 0}
  - {method: stable_kang, perturbation: gene_order, verdict: invariant}
  - {method: stable_kang, perturbation: cell_order, verdict: invariant}
  - {method: stable_kang, perturbation: class_names, verdict: invariant}
  - {method: stable_kang, split: train, metric: cells_kept, min: 300}
  - {method: stable_kang, perturbation: seed, split: train, metric: jaccard, output: ctrl, min: 0.95}
  - {method: stable_kang, perturbation: seed, split: train, metric: jaccard, output: stim, min: 0.95}
  - {method: stable_kang, versus: pencil_kang, perturbation: drop_patients, split: train, metric: jaccard, output: ctrl, min: 0}
  - {method: stable_kang, versus: pencil_kang, perturbation: drop_patients, split: train, metric: jaccard, output: stim, min: 0}
downloads:
  - path: single-cell/melanoma_sade_feldman/CD8T_cell_info.tsv
    url: https://raw.githubusercontent.com/Sun-lab/SDAN/062e022e9e8f6da1d8faeb4126dd7c943539fd3f/SF_2018/data/CD8T_cell_info.tsv
    sha256: 966494fb4506c81bd6810150e5ab5722ad132793f7bf23c6fd2e1585951226ab
