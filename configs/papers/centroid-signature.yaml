# "An immunotherapy response prediction model derived from proliferative CD4+ T cells and antigen-presenting monocytes in
# ccRCC". docs/centroid.md says what the files must hold.
study: centroid-signature
cohorts:
  bi:
    path: centroid-signature/bi.h5ad
    sample: patient
    outcome: &response {column: response, positive: NR, negative: R}
  au: {like: bi, path: centroid-signature/au.h5ad}
  helper_cells:
    like: au
    prepare: [{keep: {cell_type: [CD4T]}}, {cluster: &subclusters {into: subcluster, components: 20, resolution: 0.5, batch: patient}}]
  regulatory_cells: {like: au, prepare: [{keep: {cell_type: [Treg]}}, {cluster: *subclusters}]}
  monocytes: {like: bi, prepare: [{keep: {cell_type: [Monocyte]}}, {cluster: *subclusters}]}
  checkmate:
    path: centroid-signature/checkmate_expression.csv.gz
    rows: genes
    values: log2
    metadata: centroid-signature/checkmate_clinical.csv
    outcome: *response
    endpoints: {os: {time: os_months, event: os_event}, pfs: {time: pfs_months, event: pfs_event}}
  miao:
    like: checkmate
    path: bulk/miao-ccrcc/expression.csv.gz
    metadata: bulk/miao-ccrcc/clinical.csv.gz
    keep: {sample: {matches: ^PD_}}
train: checkmate
cross_validation: none
methods:
  bi_markers: {use: markers, train: bi, column: cell_type, unit: cells, min_share: 0.1, permutations: none}
  au_markers: {like: bi_markers, train: au}
  by_type:
    use: set_screen
    protocol: published
    genes: [{from: bi_markers}, {from: au_markers}]
    sets:
      - &processes centroid-signature/c5.go.bp.v7.5.1.symbols.gmt
      - centroid-signature/h.all.v7.5.1.symbols.gmt
      - centroid-signature/c2.cp.kegg.v7.5.1.symbols.gmt
      - centroid-signature/c2.cp.reactome.v7.5.1.symbols.gmt
    permutations: none
  helper: {like: bi_markers, train: helper_cells, column: subcluster, compare: others, pick_by: {from: by_type, list: au_markers CD4T up}}
  regulatory: {like: helper, train: regulatory_cells, pick_by: {from: by_type, list: au_markers Treg up}}
  monocyte: {like: helper, train: monocytes, pick_by: {from: by_type, list: bi_markers Monocyte down}}
  by_subcluster: {like: by_type, genes: [{from: helper}, {from: regulatory}, {from: monocyte}], sets: *processes, min_share: 0}
  helper_change: {like: helper, compare: outcome, top: all, max_p: 1, min_share: 0, min_fold_change: 0}
  regulatory_change: {like: regulatory, compare: outcome, top: all, max_p: 1, min_share: 0, min_fold_change: 0}
  monocyte_change: {like: monocyte, compare: outcome, top: all, max_p: 1, min_share: 0, min_fold_change: 0}
  signature:
    use: centroid
    genes: &candidates
      all_of: [{from: by_subcluster}, {from: helper_change, min: -0.1}, {from: regulatory_change, min: -0.3}, {from: monocyte_change, max: 0.1}]
    eliminate: {size: 47}
    cross_validation: {folds: 5}
    test: [miao]
  thirty: {like: signature, eliminate: {size: 30}, permutations: none}
  twenty: {like: thirty, eliminate: {size: 20}}
  random_genes: {like: signature, genes: {random: *candidates}}
  svm: {use: centroid, classifier: svm, genes: {from: signature}, cross_validation: {folds: 5}, permutations: none}
  naive_bayes: {like: svm, classifier: naive_bayes}
  knn: {like: svm, classifier: knn}
  # The paper's validation fits the 47 genes again, and scores the patients that it fitted.
  refitted: {use: centroid, genes: {from: signature}, train: miao}
permutations: 99
expect:
  - {source: Results, method: by_type, split: train, metric: lists_passed, value: 3, tolerance: 0}
  - {source: Results, method: signature, split: train, metric: candidates, value: 209, tolerance: 20}
  - {source: Results, method: signature, split: train, metric: auc, value: 0.93, tolerance: 0.015}
  - {source: Results, method: signature, split: train, metric: sensitivity, value: 0.80, tolerance: 0.015}
  - {source: Results, method: signature, split: train, metric: specificity, value: 0.92, tolerance: 0.015}
  - {source: Results, method: thirty, split: train, metric: auc, value: 0.89, tolerance: 0.015}
  - {source: Results, method: twenty, split: train, metric: auc, value: 0.86, tolerance: 0.015}
  - {source: Results, method: refitted, split: train, metric: auc, value: 0.87, tolerance: 0.015}
figures:
  signature:
    columns: 2
    caption: The search for 47 genes, and what it reaches on the patients that it saw, on others, and on shuffled labels.
    panels:
      a: {plot: elimination, method: signature}
      b: {plot: roc, cohort: checkmate, split: train, methods: [signature, thirty, twenty, svm, naive_bayes, knn]}
      c: {plot: optimism, cohort: checkmate}
      d: {plot: kaplan_meier, method: signature, split: train, endpoint: os}
