# The design of pencil-response.yaml on 550 T cells from 19 untreated melanomas of GEO GSE120575, with 3,523 genes.
# CyTIR was derived from these patients, so its figures here are not held out.
study: pencil-response-twin
cohorts:
  melanoma:
    path: single-cell/melanoma_sade_feldman/tcells_550.h5ad
    values: log
    sample: sample
    outcome: {column: condition, positive: Responder}
cross_validation: {folds: 4}
methods:
  pencil: {lambda_l1: 1.0e-4, c: 0.1}  # with so few cells the search ends at 0, and rejects them all
  derived: {use: marker_signature, cells_from: pencil}
  control: {use: marker_signature}
  cytir: {use: signature, name: cytir}
  exhausted: {use: signature, name: exhausted}
  cytotoxic: {use: signature, name: cytotoxic}
  tumour_inflammation: {use: signature, name: tumour_inflammation}
  interferon_gamma: {use: signature, name: interferon_gamma}
  cxcl13: {use: signature, name: cxcl13}
  tumour_reactive: {use: signature, name: tumour_reactive}
  tumour_reactive_resident: {use: signature, name: tumour_reactive_resident}
replicates: 3
figures:
  figure2:
    panels:
      a: {plot: shares, method: pencil, split: train, span: 2, height: 25}
      b: {plot: dots, method: pencil}
      c: {plot: roc, methods: [cytir, derived, control, pencil]}
      d: {plot: boxes, method: cytir}
      e: {plot: boxes, method: derived}
      f: {plot: forest, span: 3}
