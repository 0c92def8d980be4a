# Both routes from single cells to a bulk cohort, on simulated data where memory cells follow response and long survival,
# and exhausted cells the opposite. It needs no data.
study: chains
cohorts:
  cells:
    simulate: {patients: 16, samples_per_patient: 1, cells: 6000, genes: 1000, responder_share: 0.5}
    sample: sample
    patient: patient
    outcome: {column: response, positive: NR}
  cd8:
    like: cells
    prepare: [{keep: {cell_type: [CD8 T]}}, {cluster: {into: subcluster, resolution: 0.5}}]
  states: {like: cells, outcome: {column: state, order: [memory, effector, exhausted]}}
  bulk:
    simulate: {bulk: true, cohort: 2, patients: 160, samples_per_patient: 1, genes: 1000, effect: 1}
    outcome: {column: response, positive: NR}
  bulk_test: {like: bulk, simulate: {bulk: true, cohort: 3, patients: 120, samples_per_patient: 1, genes: 1000, effect: 1}}
  followed: {like: bulk, outcome: &survival {time: months, event: died, horizons: [12, 36], adjust: [age, sex]}}
  followed_test: {like: bulk_test, outcome: *survival}
cross_validation: {folds: 5}
methods:
  by_type: {use: markers, train: cells, column: cell_type, permutations: none}
  first_screen: {use: set_screen, train: bulk, genes: {from: by_type}, sets: chains.gmt, permutations: none}
  subcluster: {use: markers, train: cd8, column: subcluster, compare: others, pick_by: {from: first_screen, min: 0}, permutations: none}
  fold_change: {like: subcluster, compare: outcome, unit: cells, top: all, max_p: 1, min_share: 0, min_fold_change: 0}
  second_screen: {like: first_screen, genes: {from: subcluster}}
  centroid:
    train: bulk
    test: [bulk_test]
    genes: {any_of: [{all_of: [{from: second_screen}, {from: fold_change, min: -0.3}]}, {from: first_screen}]}
    eliminate: {within: 0.01}
  random_genes: {like: centroid, genes: {random: {from: first_screen}}}
  psupertime: {train: states, permutations: none}
  pseudotime: {train: states, permutations: none}
  trend_genes: {train: states, permutations: none}
  cd8_markers: {use: markers, train: cells, column: cell_type, group: CD8 T, compare: others, min_share: 0.1, permutations: none}
  lasso_cox:
    train: followed
    test: [followed_test]
    genes: {all_of: [{from: trend_genes, list: falling}, {from: cd8_markers}]}
  random_risk: {like: lasso_cox, genes: {random: {all_of: [{from: trend_genes, list: falling}, {from: cd8_markers}]}}}
perturbations:
  subsample_cells: [0.25]
replicates: 4
permutations: 39
expect:
  - {method: centroid, split: test, metric: auc, min: 0.85}
  - {method: centroid, split: cv, metric: permutation_p, max: 0.05}
  - {method: psupertime, split: cv, metric: spearman, min: 0.8}
  - {method: lasso_cox, split: test, metric: c_index, min: 0.55}
