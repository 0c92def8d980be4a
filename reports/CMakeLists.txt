phenoproof_library(drawing drawing PUBLIC phenoproof_numerics PRIVATE Boost::headers)
phenoproof_library(figures figures PUBLIC phenoproof_drawing phenoproof_results)
phenoproof_library(reports . PUBLIC phenoproof_figures PRIVATE PkgConfig::pugixml)
