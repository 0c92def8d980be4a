phenoproof_library(pencil pencil PUBLIC phenoproof_study PRIVATE PkgConfig::highway)
phenoproof_library(baselines baselines PUBLIC phenoproof_study)
phenoproof_library(signatures signatures PUBLIC phenoproof_study)
