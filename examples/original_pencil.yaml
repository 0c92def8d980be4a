# `pencil` beside the original package, for classes and for regression. python3 must have the original installed.
study: original-pencil
cohorts:
  first:
    simulate: {patients: 20, samples_per_patient: 1, cells: 800, genes: 400, responder_share: 0.5}
    sample: sample
    patient: patient
    outcome: {column: response, positive: R}
  second:
    like: first
    simulate: {patients: 20, samples_per_patient: 1, cells: 800, genes: 400, responder_share: 0.5, cohort: 2}
  first_shrinkage: {like: first, outcome: {column: shrinkage, continuous: true}}
  second_shrinkage: {like: second, outcome: {column: shrinkage, continuous: true}}
train: first
test: [second]
methods:
  pencil: {variable_genes: 30, class_weights: balanced, warm_up_steps: 200, steps: 200}
  original:
    use: command
    run: [python3, original_pencil.py]
    version: [python3, original_pencil.py, version]
    input: {values: scaled, variable_genes: 30}
    emits: [cell_labels, cell_scores, genes]
    options: {class_weights: balanced, pre_train_epochs: 200, epochs: 200}
  pencil_regression:
    use: pencil
    train: first_shrinkage
    test: [second_shrinkage]
    variable_genes: 30
    steps: 200
    lambda_l2: 0
    shuffle_rate: 0.2
  original_regression:
    like: original
    train: first_shrinkage
    test: [second_shrinkage]
    emits: [cell_labels, cell_scores, genes, sample_scores]
    options: {epochs: 200, lambda_L2: 0, shuffle_rate: 0.2}
replicates: 2
