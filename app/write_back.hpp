#pragma once

#include "harness/results/tables.hpp"
#include "harness/study/cohort_spec.hpp"
#include "harness/study/input_files.hpp"

namespace phenoproof {

/// Throws unless the name ends in .h5ad and is free.
void check_h5ad_destination(const Path& path);

/// Writes a cohort as a new AnnData file, whole or not at all, with the cells' and samples' results as more
/// columns of `obs`. One h5ad is copied with all that it holds. Gives a line for the user.
std::string write_back(const Path& path, const CohortSpec& spec, InputFiles& files, const Cohort& cohort,
                       const Results& results);

}  // namespace phenoproof
