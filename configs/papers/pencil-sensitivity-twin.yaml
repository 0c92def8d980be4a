# The design of pencil-sensitivity.yaml on other data: blood of COVID-19 patients and controls, from six 10x files
# (Lee et al., GEO GSE149689) and an h5ad (COMBAT). With two controls a cohort, it supports no claim of accuracy.
study: pencil-sensitivity-twin
prepare:
  - qc: {min_genes: 200, max_mito: 0.2}
  - annotate: {use: celltypist, model: references/ref_celltypist/Immune_All_Low, majority_voting: true}
  - keep: {cell_type: {matches: "CD8|cytotoxic T|MAIT"}}
  - genes: {drop: [{family: mitochondrial}, {family: ribosomal}, {family: receptor}, XIST]}
cohorts:
  lee:
    files: {sheet: single-cell/covid_pbmc_lee/samples.tsv, path: file}
    sample: sample
    outcome: {column: disease, positive: COVID}
  combat:
    path: single-cell/covid_pbmc_combat/combat.h5ad
    sample: sample
    outcome: {column: disease, positive: COVID}
train: lee
test: [combat]
methods:
  pencil: {variable_genes: 100, lambda_l1: 1.0e-4}  # fewer genes for fewer cells
perturbations:
  class_weights:
    x0.2: {Healthy: 1, COVID: 0.2}
    x1: {Healthy: 1, COVID: 1}
    x5: {Healthy: 1, COVID: 5}
  gene_order: [name, variance_ascending, mean_ascending]
  annotation:
    singler: {annotate: {use: singler, reference: references/ref_bulk_immune/dice_60_samples.h5ad}}
    sctype: {annotate: {use: sctype, markers: references/ref_sctype/ScTypeDB_full.xlsx, tissue: Immune system}}
    built_in: {annotate: {}}
    gate: {annotate: {use: gate, genes: [CD3D, CD8A], label: CD8 T}}
replicates: 4
figures:
  figure1:
    panels:
      a: {plot: embedding}
      b: {plot: embedding, perturbation: class_weights, level: x1}
      c: {plot: sweep, perturbation: class_weights}
      d: {plot: embedding, perturbation: gene_order, level: name}
      e: {plot: overlap, span: 2}
      f: {plot: venn, perturbation: gene_order, level: name, span: 3}
      g: {plot: venn, perturbation: annotation, level: sctype, span: 3}
downloads:
  - path: references/ref_sctype/ScTypeDB_full.xlsx
    url: https://raw.githubusercontent.com/IanevskiAleksandr/sc-type/630e15cf1e51f2612eda4ad0406dfb17503fa8c9/ScTypeDB_full.xlsx
    sha256: f9adcf25f056184107150f0413241c0ccd311cf98309bc4d412071ae38ccabad
