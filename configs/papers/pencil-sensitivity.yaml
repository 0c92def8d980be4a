# Figure 1 of the PENCIL reusability report: class weights, gene order and the annotation of CD8 T cells, on the
# melanoma cells of GEO GSE120575. docs/papers.md says what the files must hold.
study: pencil-sensitivity
cohorts:
  melanoma:
    path: pencil-reuse/GSE120575.h5ad
    values: linear
    sample: sample
    patient: patient
    outcome: {column: response, positive: R, negative: NR}
    min_cells: 50
prepare:
  - keep: {cell_type: {matches: "CD8|cytotoxic T|MAIT"}}
methods:
  pencil: {lambda_l1: 1.0e-4, class_weights: {NR: 1, R: 2}}
cross_validation: none
perturbations:
  class_weights:
    x0.5: {NR: 1, R: 0.5}
    x1: {NR: 1, R: 1}
    x1.5: {NR: 1, R: 1.5}
    x2: {NR: 1, R: 2}
    x3: {NR: 1, R: 3}
    x5: {NR: 1, R: 5}
  gene_order: [name, variance_ascending, mean_ascending]
  annotation:
    celltypist: {annotate: {use: celltypist, model: references/ref_celltypist/Immune_All_Low, majority_voting: true}}
    singler: {annotate: {use: singler, reference: {path: pencil-reuse/blueprint_encode.h5ad, values: log2}}}
    sctype: {annotate: {use: sctype, markers: references/ref_sctype/ScTypeDB_full.xlsx, tissue: Immune system}}
  double_log: [true]
expect:
  - {source: Figure 1a, method: pencil, perturbation: class_weights, level: x1, split: train, metric: cells_kept, output: R,
     max: 50, name: "weights 1:1 keep almost no responder cells (published: 9)"}
  - {source: Figure 1a, method: pencil, split: train, metric: cells_kept, output: R, value: 1243, tolerance: 300}
  - {source: Figure 1b, method: pencil, perturbation: gene_order, split: train, metric: jaccard, output: R, max: 0.99,
     name: gene order changes the responder cells}
  - {source: Figure 1c, method: pencil, perturbation: annotation, level: celltypist, split: train, metric: jaccard,
     output: input, min: 0.65}
  - {source: Figure 1c, method: pencil, perturbation: annotation, level: celltypist, split: train, metric: jaccard,
     output: R, min: 0.4}
  - {source: Figure 1c, method: pencil, perturbation: annotation, level: celltypist, split: train, metric: jaccard,
     output: NR, min: 0.4}
figures:
  figure1:
    panels:
      a: {plot: embedding}
      b: {plot: embedding, perturbation: class_weights, level: x1}
      c: {plot: sweep, perturbation: class_weights}
      d: {plot: embedding, perturbation: gene_order, level: name}
      e: {plot: overlap, span: 2}
      f: {plot: venn, perturbation: gene_order, level: name, span: 3}
      g: {plot: venn, perturbation: annotation, level: celltypist, span: 3}
