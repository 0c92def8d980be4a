# The design of pencil-origin.yaml on another strong phenotype: blood cells of 8 donors with and without interferon
# beta (Kang et al., GEO GSE96583).
study: pencil-origin-twin
cohorts:
  first:
    path: single-cell/ifnb_pbmc_kang/kang.h5ad
    sample: sample
    patient: donor
    outcome: {column: condition, positive: stim}
    keep: {donor: {max: 1100}}
    min_cells: 50
  second: {like: first, keep: {donor: {min: 1101}}}
train: first
test: [second]
methods:
  pencil: {variable_genes: 300, lambda_l1: 1.0e-4}  # fewer genes for fewer cells
  control: {use: marker_signature}
describe:
  pathways:
    - references/gene-sets/c2.cp.reactome.v2023.2.Hs.symbols.gmt
    - {path: references/gene-sets/h.all.v7.0.symbols.gmt, test: gsea}
  signatures: [resident_memory, exhausted, interferon_gamma]
  genes: [ISG15, CXCL10, HLA-DRB1]
replicates: 2
expect:
  - {method: pencil, label: stim, metric: pathway_rank, output: REACTOME_INTERFERON_ALPHA_BETA_SIGNALING, max: 3}
figures:
  figure3:
    columns: 6
    panels:
      a: {plot: embedding, span: 2}
      b: {plot: embedding, method: pencil, span: 2}
      c: {plot: shares, method: pencil, cohort: second, span: 2}
      d: {plot: enrichment, method: pencil, label: stim, span: 3}
      e: {plot: enrichment, method: pencil, label: ctrl, span: 3}
      f: {plot: violin, method: pencil, feature: resident_memory, span: 2, height: 25}
      g: {plot: violin, method: pencil, feature: exhausted, span: 2, height: 25}
      h: {plot: violin, method: pencil, feature: interferon_gamma, span: 2, height: 25}
      i: {plot: violin, method: pencil, feature: ISG15, span: 2, height: 25}
      j: {plot: violin, method: pencil, feature: CXCL10, span: 2, height: 25}
      k: {plot: violin, method: pencil, feature: HLA-DRB1, span: 2, height: 25}
downloads:
  - path: references/gene-sets/c2.cp.reactome.v2023.2.Hs.symbols.gmt
    url: https://raw.githubusercontent.com/Sun-lab/SDAN/9bdc357d22d9f5d3bfacba86cc73e6ce6f85bd13/Annotation/c2.cp.reactome.v2023.2.Hs.symbols.gmt
    sha256: 4756d0898112c87a0fd0314dff761a8a181923be677f1e59c89046a6cbf91d12
  - path: references/gene-sets/h.all.v7.0.symbols.gmt
    url: https://raw.githubusercontent.com/zqfang/GSEApy/08cb2b689def365f7dee1f5da50c49d3a149cf5a/tests/extdata/h.all.v7.0.symbols.gmt
    sha256: 4803c09aae50bbd96d53fc681bd5545a4c89278993c15145dd7b7c994f893516
