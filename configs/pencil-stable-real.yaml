# pencil_stable beside PENCIL and the baselines on real cohorts. docs/studies.md and docs/papers.md say what the files
# must hold.
study: pencil-stable-real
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
  t_cells:
    path: single-cell/melanoma_sade_feldman/tcells_550.h5ad
    sample: sample
    outcome: {column: condition, positive: Responder}
  autism:
    path: single-cell/autism_cortex_velmeshev/velmeshev_pfc.h5ad
    sample: sample
    outcome: {column: diagnosis, positive: ASD}
  sex:
    path: single-cell/pbmc_onek1k/onek1k.h5ad
    sample: indiv
    outcome: {column: sex, positive: 2}
cross_validation: {folds: 4}
methods:
  stable_melanoma: {use: pencil_stable, train: melanoma}
  pencil_melanoma: {use: pencil, train: melanoma}
  pseudobulk_melanoma: {use: pseudobulk_logistic, train: melanoma}
  stable_kang: {use: pencil_stable, train: kang}
  pencil_kang: {use: pencil, train: kang}
  pseudobulk_kang: {use: pseudobulk_logistic, train: kang}
  composition_kang: {use: composition, train: kang}
  stable_t_cells: {use: pencil_stable, train: t_cells}
  pencil_t_cells: {use: pencil, train: t_cells}
  pseudobulk_t_cells: {use: pseudobulk_logistic, train: t_cells}
  composition_t_cells: {use: composition, column: celltype, train: t_cells}
  stable_autism: {use: pencil_stable, train: autism}
  pencil_autism: {use: pencil, train: autism}
  pseudobulk_autism: {use: pseudobulk_logistic, train: autism}
  composition_autism: {use: composition, train: autism}
  stable_sex: {use: pencil_stable, train: sex}
  pencil_sex: {use: pencil, train: sex}
  pseudobulk_sex: {use: pseudobulk_logistic, train: sex}
  composition_sex: {use: composition, train: sex}
replicates: 3
downloads:
  - path: single-cell/melanoma_sade_feldman/CD8T_cell_info.tsv
    url: https://raw.githubusercontent.com/Sun-lab/SDAN/062e022e9e8f6da1d8faeb4126dd7c943539fd3f/SF_2018/data/CD8T_cell_info.tsv
    sha256: 966494fb4506c81bd6810150e5ab5722ad132793f7bf23c6fd2e1585951226ab
