# The design of state-axis-risk.yaml on public data: cells ordered by their donors' age, and two gastric cohorts. No
# genes pass between the two halves, which are of different tissues. Its figures are not the paper's.
study: state-axis-risk-twin
cohorts:
  acinar:
    path: single-cell/acinar-age/acinar.h5ad
    values: log2
    sample: none
    patient: none
    outcome: {column: donor_age, order: [1, 5, 6, 21, 22, 38, 44, 54]}
  acrg:
    path: bulk/gse62254-gastric/expression.csv.gz
    rows: genes
    values: log10
    metadata: bulk/gse62254-gastric/clinical.csv.gz
    outcome: {time: os_months, event: os_event, horizons: [12, 36, 60], adjust: [age, sex, {stage: [I, II, III, IV]}]}
    endpoints: {rfs: {time: rfs_months, event: rfs_event}}
  kosin:
    like: acrg
    path: bulk/gse26901-gastric/expression.csv.gz
    values: log2
    metadata: bulk/gse26901-gastric/clinical.csv.gz
    context:
      mcp: {path: references/gene-sets/mcp-counter-genes.tsv, column: HUGO symbols, by: Cell population}
      ssgsea: {path: references/gene-sets/charoentong-28.tsv, column: Metagene, by: Cell type, score: ssgsea}
train: acrg
test: [kosin]
cross_validation: {folds: 5}
methods:
  published:
    use: lasso_cox
    genes: {path: references/gene-sets/charoentong-28.tsv, column: Metagene, measured_in: [acrg, kosin], first: 66}
    screen: outside
    standardise: training
  sound: {like: published, screen: inside, standardise: cohort, permutations: none}
  random_genes: {like: sound, genes: {random: 66, measured_in: [kosin]}}
  stage: {use: covariate, column: stage, permutations: none}
  # Each age is one donor, so these folds of cells can only show that donors differ.
  psupertime: {train: acinar, test: none, permutations: none}
  pseudotime: {train: acinar, test: none, permutations: none}
permutations: 99
expect:
  - {method: published, cohort: kosin, metric: c_index, min: 0.55}
  - {name: shuffled survival still looks predictable in training, method: published, split: train, metric: null_mean, min: 0.53}
  - {method: psupertime, split: cv, metric: spearman, min: 0.7}
figures:
  overview:
    caption: A risk score from its penalty to another cohort, and cells along an ordered axis.
    panels:
      a: {plot: coefficients, method: published}
      b: {plot: penalty, method: published}
      c: {plot: optimism}
      d: {plot: kaplan_meier, method: published, split: train}
      e: {plot: kaplan_meier, method: published, cohort: kosin}
      f: {plot: hazards, method: published, cohort: kosin}
      g: {plot: states, method: psupertime, split: cv}
      h: {plot: states, method: pseudotime, split: cv}
      i: {plot: forest, cohort: kosin}
