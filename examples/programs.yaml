# Two programs beside a built-in baseline. It needs scikit-learn, and R with glmnet and jsonlite.
study: programs
cohorts:
  simulated:
    simulate: {patients: 24, samples_per_patient: 1, cells: 2400, genes: 500, responder_share: 0.5}
    sample: sample
    patient: patient
    outcome: {column: response, positive: R}
cross_validation: {folds: 3}
methods:
  logistic:
    use: command
    run: [python3, logistic.py]
    version: [python3, -c, "import sklearn; print(sklearn.__version__)"]
    input: {variable_genes: 200}
    emits: [cell_scores, genes]
    options: {C: 0.01}
  glmnet:
    use: command
    run: [Rscript, glmnet.R]
    version: [Rscript, -e, "cat(R.version.string, format(packageVersion('glmnet')))"]
    input: {level: pseudobulk, variable_genes: 200}
    emits: [sample_scores, genes]
    options: {alpha: 0.5, lambda: 0.05}
  pseudobulk_logistic: {}
perturbations:
  parameter: {glmnet.alpha: [1]}
replicates: 2
