# "A Single-Cell-Derived CD8+ T-Cell State Plasticity Score for Prognostic Stratification and Characterization of Immune
# Responsiveness in Hepatocellular Carcinoma". docs/state-axis.md says what the files must hold.
study: state-axis-risk
cohorts:
  states:
    path: state-axis-risk/cells.h5ad
    sample: sample
    patient: patient
    outcome: {column: state, order: [Tcm, Tem, Tpex, Ttex]}
  types: {like: states, outcome: {column: cell_type, positive: CD8 T, negative: {not: [CD8 T]}}}
  gse14520:
    path: state-axis-risk/GSE14520_expression.csv.gz
    rows: genes
    values: log2
    metadata: state-axis-risk/GSE14520_clinical.csv
    outcome: {time: os_months, event: os_event, horizons: [12, 36, 60], adjust: [age, sex, {stage: [I, II, III, IV]}]}
  tcga:
    like: gse14520
    path: state-axis-risk/TCGA-LIHC_expression.csv.gz
    metadata: state-axis-risk/TCGA-LIHC_clinical.csv
    context:
      mcp: {path: references/gene-sets/mcp-counter-genes.tsv, column: HUGO symbols, by: Cell population}
      ssgsea: {path: references/gene-sets/charoentong-28.tsv, column: Metagene, by: Cell type, score: ssgsea}
  icgc: {like: gse14520, path: state-axis-risk/LIRI-JP_expression.csv.gz, metadata: state-axis-risk/LIRI-JP_clinical.csv}
train: states
cross_validation: none
methods:
  psupertime_published:
    use: psupertime
    cells_per_state: 6500
    folds_of: cells
    cross_validation: {holdout: {share: 0.1, random_state: 1234}, unit: cell}
    permutations: none
  psupertime: {cells_per_state: 6500, cross_validation: {folds: 5}, permutations: none}
  pseudotime: {cross_validation: {folds: 5}, permutations: none}
  trend_published: {use: trend_genes, protocol: published, permutations: none}
  trend_genes: {permutations: none}
  cd8: {use: markers, train: types, unit: cells, min_share: 0.1, min_fold_change: 1.5, top: all, permutations: none}
  tcsp:
    use: lasso_cox
    genes: &candidates {all_of: [{from: trend_published, list: falling}, {from: cd8, list: up}]}
    screen: outside
    standardise: training
    train: gse14520
    test: [tcga, icgc]
    cross_validation: {folds: 5}
  sound: {like: tcsp, genes: {all_of: [{from: trend_genes, list: falling}, {from: cd8, list: up}]}, screen: inside, standardise: cohort}
  random_genes: {like: sound, genes: {random: *candidates}}
permutations: 99
expect:
  - {source: Results, method: psupertime_published, split: cv, metric: spearman, value: 0.726, tolerance: 0.02}
  - {source: Results, method: psupertime_published, split: cv, metric: recall, output: Tcm, value: 0.708, tolerance: 0.04}
  - {source: Results, method: psupertime_published, split: cv, metric: recall, output: Ttex, value: 0.649, tolerance: 0.04}
  - {source: Results, method: tcsp, split: train, metric: candidates, value: 66, tolerance: 7}
  - {source: Figure 2H, method: tcsp, split: train, metric: time_auc, output: 12, value: 0.643, tolerance: 0.015}
  - {source: Figure 2H, method: tcsp, split: train, metric: time_auc, output: 36, value: 0.743, tolerance: 0.015}
  - {source: Figure 2H, method: tcsp, split: train, metric: time_auc, output: 60, value: 0.721, tolerance: 0.015}
  - {source: Figure 3A, method: tcsp, cohort: tcga, metric: logrank_p, max: 0.001}
  - {source: Figure 3C, method: tcsp, cohort: tcga, metric: hazard_ratio_adjusted, value: 1.531, tolerance: 0.05}
  - {source: Results, method: tcsp, cohort: tcga, metric: c_index_covariates, value: 0.622, tolerance: 0.015}
  - {source: Results, method: tcsp, cohort: tcga, metric: c_index_adjusted, value: 0.671, tolerance: 0.015}
  - {source: Figure 3D, method: tcsp, cohort: icgc, metric: hazard_ratio_high, min: 1}
figures:
  figure1:
    panels:
      a: {plot: states, method: psupertime_published, split: cv}
      b: {plot: confusion, method: psupertime_published, split: cv}
      c: {plot: states, method: pseudotime, split: cv}
  figure2:
    panels:
      d: {plot: coefficients, method: tcsp}
      e: {plot: penalty, method: tcsp}
      f: {plot: weights, method: tcsp}
      g: {plot: kaplan_meier, method: tcsp, split: train}
      i: {plot: hazards, method: tcsp, split: train}
      j: {plot: optimism}
  figure3:
    columns: 2
    panels:
      a: {plot: kaplan_meier, method: tcsp, cohort: tcga}
      c: {plot: hazards, method: tcsp, cohort: tcga}
      d: {plot: kaplan_meier, method: tcsp, cohort: icgc}
      f: {plot: hazards, method: tcsp, cohort: icgc}
