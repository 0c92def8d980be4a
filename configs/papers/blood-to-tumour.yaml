# "Inferring Characteristics of the Tumor Immune Microenvironment of Patients with HNSCC from Single-Cell Transcriptomics
# of Peripheral Blood". docs/blood-to-tumour.md says where the files come from.
study: blood-to-tumour
cohorts:
  cillo:
    path: timep/input/PBMC_clinical_info.csv
    features: &types
      Cycling.space.T.space.cells: CyclingT
      Cytotoxic.space.T.space.cells: CD8T
      DC: DC
      Helper.space.T.space.cells: HelpT
      Macrophages: Macrophages
      Memory.space.B.space.cells: MemoryB
      Monocytes: Monocytes
      Naive.space.B.space.cells: NaiveB
      NK.space.cells: NK
      Plasma.space.cells: Plasma
      Regulatory.space.T.space.cells: RegT
    values: features
    views: {tumour: timep/input/TIL_info.csv}
    keep: {patient_id: {matches: ^HNSCC_, not: [HNSCC_P5]}}
    outcome: {view: tumour}
  validation: {like: cillo, keep: {patient_id: {matches: ^HNSCC2_}}}
  luoma:
    path: timep/input/PBMC_clinical_info_trainAndTest.csv
    features: *types
    values: features
    keep: {patient_id: {matches: ^HNSCC2_}}
    metadata: {path: timep/input/GSE200996_PatientOutcome.csv, key: Pat. ID, by: patient}
    outcome: {column: RECIST response excluding non measurable, positive: response, negative: stable/progress, one_sided: true}
    endpoints:
      pathological: &pathological {column: Pathological response %, positive: {min: 10}, one_sided: true}
  luoma_pathological: {like: luoma, outcome: *pathological, endpoints: none}
  luoma_age: {like: luoma, features: [Age]}
  bulk:
    path: timep/input/GSE159067_ICFs_Deconvolution_result.csv
    features: {B cells memory: MemoryB, T cells regulatory (Tregs): RegT}
    values: features
    metadata: timep/input/GSE159067_clinicInfo.csv
    outcome: {column: "best response on immunotherapy (recist):ch1", positive: [CR, PR], negative: [SD, PD], one_sided: true}
    endpoints:
      os: {time: "os (month):ch1", event: "os (event):ch1"}
      pfs: {time: "pfs (month):ch1", event: "pfs (event):ch1"}
  tcga:
    like: bulk
    path: timep/input/TCGA_ICFs_Deconvolution_results.csv
    metadata: timep/input/TCGA_clinicalInfo.csv
    outcome: none
    endpoints: {os: {time: time, event: status}, pfs: {time: time2, event: status2}}
  msk:
    path: timep/input/HNSCC_TMB_ICBR_MSK_IMPACT.csv
    features: [TMB]
    values: features
    outcome: {column: Response, positive: 1, one_sided: true}
train: cillo
methods:
  # Partners and covariates are chosen inside each split, and the null repeats all of it.
  inferred:
    use: blood_to_tumour
    covariates: [hpv_status, Sex, Age, TobaccoUse, AlcoholUse]
    candidates: &blood [CD8T, DC, HelpT, MemoryB, Monocytes, NaiveB, NK, Plasma, RegT]
    cross_validation: {folds: 5}
    test: [validation]
  inferred_published:
    like: inferred
    protocol: published
    partners: {CyclingT: Plasma, Macrophages: Plasma, MemoryB: NaiveB, NK: Monocytes, Plasma: DC, RegT: HelpT}
    test: [validation, luoma]
    cross_validation: none
    permutations: none
  icfr: {use: ratio, features_from: inferred, a: MemoryB, b: RegT, cross_validation: {folds: 5}, test: [validation, luoma]}
  icfr_published: {like: icfr, features_from: inferred_published, cross_validation: none, permutations: none}
  icfr_measured: {use: ratio, a: MemoryB, b: RegT, train: none, test: [luoma, bulk, tcga]}
  age_alone: {use: gene_sum, down: [Age], train: none, test: [luoma_age]}
  mutation_burden: {use: gene_sum, up: [TMB], train: none, test: [msk]}
  # The published search: each screen passes its ratios to the next.
  blood_ratios: {use: ratio_screen, protocol: published, types: *blood, train: luoma, cross_validation: none, permutations: none}
  ratios_in_training:
    like: blood_ratios
    features_from: inferred_published
    types: [HelpT, Macrophages, MemoryB, NaiveB, Plasma, RegT]
    train: cillo
  ratios_kept: {like: ratios_in_training, ratios: {from: ratios_in_training}, train: validation}
  ratios_recist: {like: ratios_kept, ratios: {from: ratios_kept}, train: luoma}
  ratios_both: {like: ratios_kept, ratios: {from: ratios_recist}, train: luoma_pathological}
  # All inferred ratios at once, two-sided and corrected for their number.
  ratios_corrected: {like: ratios_in_training, protocol: sound, features_from: inferred, train: luoma}
permutations: 199
expect:
  - {source: Figure 2B, name: all 11 fractions are predictable, method: inferred_published, split: train, metric: targets_predictable, min: 11}
  - {source: Figure 2B, name: all 11 fractions are predictable by medians, method: inferred_published, split: train, metric: targets_predictable_by_medians, min: 11}
  - {source: Figure 5B, method: icfr_published, split: train, metric: pearson, value: 0.75, tolerance: 0.015}
  - {source: Figure 5B, method: icfr_published, split: train, metric: spearman, value: 0.77, tolerance: 0.015}
  - {source: Figure 5B, method: icfr_published, cohort: validation, metric: pearson, value: 0.96, tolerance: 0.015}
  - {source: Figure 5B, method: icfr_published, cohort: validation, metric: spearman, value: 0.90, tolerance: 0.015}
  # One pair of patients is worth 0.021 here.
  - {source: Figure 5C, method: icfr_published, cohort: luoma, metric: auc, value: 0.79, tolerance: 0.025}
  - {source: Figure 5C, method: icfr_published, cohort: luoma, metric: wilcoxon_greater_p, max: 0.055}
  - {source: Figure 5C, method: icfr_published, cohort: luoma, endpoint: pathological, metric: auc, value: 0.73, tolerance: 0.015}
  - {source: Supplementary Figure S10, method: icfr_measured, cohort: luoma, metric: auc, value: 0.54, tolerance: 0.015}
  - {source: Supplementary Figure S10, method: icfr_measured, cohort: luoma, endpoint: pathological, metric: auc, value: 0.62, tolerance: 0.015}
  - {source: Figure 5E, method: icfr_measured, cohort: bulk, metric: auc, value: 0.72, tolerance: 0.015}
  - {source: Figure 5F, method: icfr_measured, cohort: bulk, endpoint: os, metric: logrank_p, value: 0.05, tolerance: 0.005}
  - {source: Figure 5F, method: icfr_measured, cohort: bulk, endpoint: pfs, metric: logrank_p, value: 0.03, tolerance: 0.005}
  - {source: Supplementary Figure S12, name: ICFR* does not predict survival without treatment, method: icfr_measured, cohort: tcga, endpoint: os, metric: logrank_p, min: 0.05}
  - {source: Supplementary Figure S11, method: mutation_burden, metric: auc, value: 0.56, tolerance: 0.015}
  - {source: Results, name: "3,476 blood ratios are screened", method: blood_ratios, split: train, metric: ratios_screened, value: 3476, tolerance: 0}
  - {source: Results, name: no blood ratio predicts response, method: blood_ratios, split: train, metric: genes_selected, max: 0}
  - {source: Results, name: 55 tumour ratios are predictable, method: ratios_kept, split: train, metric: genes_selected, value: 55, tolerance: 2}
  - {source: Results, name: 3 ratios predict both outcomes, method: ratios_both, split: train, metric: genes_selected, min: 3}
figures:
  figure2:
    caption: Each tumour fraction against its prediction from blood, as published and with every choice inside the folds.
    panels:
      a: {plot: features, method: inferred_published, split: train}
      b: {plot: features, method: inferred_published, cohort: validation}
      c: {plot: features, method: inferred, split: cv}
      d: {plot: agreement, method: inferred_published, cohort: validation, output: MemoryB}
      e: {plot: agreement, method: inferred_published, cohort: validation, output: RegT}
      f: {plot: agreement, method: inferred_published, cohort: validation, output: HelpT}
  figure5:
    caption: ICFR*, inferred from blood and measured in bulk tumours, beside age alone and mutation burden.
    panels:
      a: {plot: agreement, method: icfr_published, split: train}
      b: {plot: agreement, method: icfr_published, cohort: validation}
      c: {plot: roc, cohort: luoma, split: test}
      d: {plot: roc, cohort: luoma_age}
      e: {plot: roc, cohort: bulk}
      f: {plot: roc, cohort: msk}
      g: {plot: kaplan_meier, method: icfr_measured, cohort: bulk, endpoint: os}
      h: {plot: kaplan_meier, method: icfr_measured, cohort: bulk, endpoint: pfs}
downloads:
  - path: timep/input/GSE159067_ICFs_Deconvolution_result.csv
    url: https://raw.githubusercontent.com/yingstat/TIMEP/31a6aab017fa17ed529948f8d34c731ccfa27105/input/GSE159067_ICFs_Deconvolution_result.csv
    sha256: f4012fa2c0ab8e2986fe7b1b7fea83b5a64ba7bac3bac996ffe43045a5dec0ed
  - path: timep/input/GSE159067_clinicInfo.csv
    url: https://raw.githubusercontent.com/yingstat/TIMEP/31a6aab017fa17ed529948f8d34c731ccfa27105/input/GSE159067_clinicInfo.csv
    sha256: 7f5cab99c6efa843f29c419e0a84c3463620239eedc9cc9ba1d318efa93e566d
  - path: timep/input/GSE200996_PatientOutcome.csv
    url: https://raw.githubusercontent.com/yingstat/TIMEP/31a6aab017fa17ed529948f8d34c731ccfa27105/input/GSE200996_PatientOutcome.csv
    sha256: 92ad76415ea1bb79f14517c6baa1c922b3dc5607c55e601bb5b50f07ea905e34
  - path: timep/input/HNSCC_TMB_ICBR_MSK_IMPACT.csv
    url: https://raw.githubusercontent.com/yingstat/TIMEP/31a6aab017fa17ed529948f8d34c731ccfa27105/input/HNSCC_TMB_ICBR_MSK_IMPACT.csv
    sha256: d563e84f1cb3702d8e7938168cef1484bcec39460cc64fa63d20d616cbf8f027
  - path: timep/input/PBMC_clinical_info.csv
    url: https://raw.githubusercontent.com/yingstat/TIMEP/31a6aab017fa17ed529948f8d34c731ccfa27105/input/PBMC_clinical_info.csv
    sha256: 828d7fba0ea67dd60802b513ebc99f33bc4dfb2bbfeaadadad9023edf76364e5
  - path: timep/input/PBMC_clinical_info_trainAndTest.csv
    url: https://raw.githubusercontent.com/yingstat/TIMEP/31a6aab017fa17ed529948f8d34c731ccfa27105/input/PBMC_clinical_info_trainAndTest.csv
    sha256: 1801515d74bf206c0f93037aacbc8d44fde73865c79b4b5b682be32b59375326
  - path: timep/input/TIL_info.csv
    url: https://raw.githubusercontent.com/yingstat/TIMEP/31a6aab017fa17ed529948f8d34c731ccfa27105/input/TIL_info.csv
    sha256: 4aee3ad42b2a92d6a7a6aed1dba626fe8807764954f877a4dff0b42af629f57d
  - path: timep/input/TCGA_ICFs_Deconvolution_results.csv
    url: https://raw.githubusercontent.com/yingstat/TIMEP/31a6aab017fa17ed529948f8d34c731ccfa27105/input/TCGA_ICFs_Deconvolution_results.csv
    sha256: b665fbb60afa847cb1049ca6b539070e30ccdb6876da6a34fe75128673ad3cda
  - path: timep/input/TCGA_clinicalInfo.csv
    url: https://raw.githubusercontent.com/yingstat/TIMEP/31a6aab017fa17ed529948f8d34c731ccfa27105/input/TCGA_clinicalInfo.csv
    sha256: d034be428b374b49b01a6190344453f03eed1b5c6c30cf93716ec916d7e4213a
