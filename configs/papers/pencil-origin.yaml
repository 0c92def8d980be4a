# Figure 3 of the PENCIL reusability report: CD8 T cells of head and neck tumours against those of blood.
# docs/papers.md says what the files must hold.
study: pencil-origin
cohorts:
  GSE139324:
    path: pencil-reuse/GSE139324.h5ad
    sample: sample
    patient: patient
    outcome: {column: tissue, positive: tumour, negative: blood}
    keep: {cell_type: {matches: "CD8|cytotoxic T|MAIT"}}
    min_cells: 50
  GSE162025: {like: GSE139324, path: pencil-reuse/GSE162025.h5ad}
  GSE180268: {like: GSE139324, path: pencil-reuse/GSE180268.h5ad}
  GSE164690:
    like: GSE139324
    path: pencil-reuse/GSE164690.h5ad
    prepare: [{annotate: {use: celltypist, model: references/ref_celltypist/Immune_All_Low, majority_voting: true}}]
  GSE182227: {like: GSE164690, path: pencil-reuse/GSE182227.h5ad}
  GSE200996: {like: GSE164690, path: pencil-reuse/GSE200996.h5ad}
train: GSE139324
test: [GSE164690, GSE162025, GSE180268, GSE182227, GSE200996]
methods:
  pencil: {}
  control: {use: marker_signature}
describe:
  pathways: references/gene-sets/c2.cp.reactome.v2023.2.Hs.symbols.gmt
  signatures: [resident_memory, exhausted, interferon_gamma]
  genes: [TIGIT, LAG3, HLA-DRB1]
expect:
  - {source: Figure 3b, method: pencil, split: train, metric: accuracy, min: 0.885}
  - {source: Figure 3b, method: pencil, split: test, metric: accuracy, min: 0.885}
  - {source: Figure 3c, method: pencil, label: tumour, metric: pathway_rank, output: REACTOME_TCR_SIGNALING, max: 10}
  - {source: Figure 3c, method: pencil, label: tumour, metric: pathway_rank, output: REACTOME_SIGNALING_BY_INTERLEUKINS, max: 10}
  - {source: Figure 3c, method: pencil, label: blood, metric: pathway_rank, output: REACTOME_EUKARYOTIC_TRANSLATION_ELONGATION, max: 10}
  - {source: Figure 3d, method: pencil, label: tumour, metric: difference, output: resident_memory, min: 0}
  - {source: Figure 3d, method: pencil, label: tumour, metric: difference, output: exhausted, min: 0}
  - {source: Figure 3d, method: pencil, label: tumour, metric: difference, output: interferon_gamma, min: 0}
  - {source: Figure 3e, method: pencil, label: tumour, metric: difference, output: TIGIT, min: 0}
  - {source: Figure 3e, method: pencil, label: tumour, metric: difference, output: LAG3, min: 0}
  - {source: Figure 3e, method: pencil, label: tumour, metric: difference, output: HLA-DRB1, min: 0}
  - {source: Supplementary Figure 3b, method: pencil, versus: outcome, label: tumour, metric: difference, output: exhausted, min: 0}
figures:
  figure3:
    columns: 6
    panels:
      a: {plot: embedding, span: 2}
      b: {plot: embedding, method: pencil, span: 2}
      c: {plot: shares, method: pencil, cohort: GSE164690, span: 2}
      d: {plot: enrichment, method: pencil, label: tumour, span: 3}
      e: {plot: enrichment, method: pencil, label: blood, span: 3}
      f: {plot: violin, method: pencil, feature: resident_memory, span: 2, height: 25}
      g: {plot: violin, method: pencil, feature: exhausted, span: 2, height: 25}
      h: {plot: violin, method: pencil, feature: interferon_gamma, span: 2, height: 25}
      i: {plot: violin, method: pencil, feature: TIGIT, span: 2, height: 25}
      j: {plot: violin, method: pencil, feature: LAG3, span: 2, height: 25}
      k: {plot: violin, method: pencil, feature: HLA-DRB1, span: 2, height: 25}
