phenoproof_library(reports . PUBLIC phenoproof_results PRIVATE PkgConfig::pugixml)
