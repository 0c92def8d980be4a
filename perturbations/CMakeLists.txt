phenoproof_library(perturbations . PUBLIC phenoproof_study)
