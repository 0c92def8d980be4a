# The design of centroid-signature.yaml on public bulk cohorts. Its figures are not the paper's.
study: centroid-signature-twin
cohorts:
  bladder:
    path: bulk/imvigor210-bladder/expression.csv.gz
    rows: genes
    values: log2
    metadata: bulk/imvigor210-bladder/clinical.csv.gz
    outcome: {column: response, positive: NR}
    endpoints: {os: {time: os_months, event: os_event}}
  melanoma: {like: bladder, path: bulk/liu-melanoma/expression.csv.gz, metadata: bulk/liu-melanoma/clinical.csv.gz}
  # The paper's own validation patients.
  miao:
    like: bladder
    path: bulk/miao-ccrcc/expression.csv.gz
    metadata: bulk/miao-ccrcc/clinical.csv.gz
    keep: {sample: {matches: ^PD_}}
train: bladder
test: [melanoma]
cross_validation: {folds: 5}
methods:
  interferon:
    use: centroid
    genes: {path: references/gene-sets/h.all.v7.0.symbols.gmt, set: HALLMARK_INTERFERON_GAMMA_RESPONSE}
    eliminate: {size: 47}
  random_genes: {use: centroid, genes: {random: 209}, eliminate: {size: 47}}
  random_genes_loo: {like: random_genes, eliminate: {size: 47, by: leave_one_out}}
  svm: {use: centroid, classifier: svm, genes: {from: interferon}, permutations: none}
  naive_bayes: {like: svm, classifier: naive_bayes}
  knn: {like: svm, classifier: knn}
  # What the paper calls validation: fitting again, and scoring the same 17 patients.
  refitted: {use: centroid, genes: {random: 47}, train: miao, test: none, cross_validation: {folds: each_patient}, permutations: none}
permutations: 199
expect:
  - {name: elimination makes random genes look good, method: random_genes, split: train, metric: auc, min: 0.8}
  - {name: and shuffled labels too, method: random_genes, split: train, metric: null_mean, min: 0.78}
  - {name: nesting takes most of it back, method: random_genes, split: cv, metric: auc, max: 0.72}
  - {name: and all of it on shuffled labels, method: random_genes, split: cv, metric: null_mean, value: 0.5, tolerance: 0.03}
figures:
  overview:
    columns: 2
    caption: What backward elimination reaches on the samples that it saw, on others, and on shuffled labels.
    panels:
      a: {plot: optimism}
      b: {plot: elimination, method: random_genes}
      c: {plot: permutations, method: random_genes, split: train}
      d: {plot: kaplan_meier, method: interferon, split: cv}
downloads:
  - path: references/gene-sets/h.all.v7.0.symbols.gmt
    url: https://raw.githubusercontent.com/zqfang/GSEApy/08cb2b689def365f7dee1f5da50c49d3a149cf5a/tests/extdata/h.all.v7.0.symbols.gmt
    sha256: 4803c09aae50bbd96d53fc681bd5545a4c89278993c15145dd7b7c994f893516
