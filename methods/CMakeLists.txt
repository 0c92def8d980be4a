phenoproof_library(pencil pencil PUBLIC phenoproof_study PRIVATE PkgConfig::highway)
