#pragma once

#include "harness/io/h5ad_writer.hpp"
#include "harness/results/tables.hpp"
#include "harness/study/cohort_spec.hpp"
#include "harness/study/input_files.hpp"

namespace phenoproof {

/// Throws unless the name ends in .h5ad and is free.
void check_h5ad_destination(const Path& path);

/// The results of its cells and of their samples, in the order of the cohort's file.
std::vector<ObsColumn> obs_columns(const Cohort& cohort, const Results& results);

/// Writes a cohort as a new AnnData file, whole or not at all, with the cells' and samples' results as more
/// columns of `obs`. One h5ad is copied with all that it holds. Gives a line for the user.
std::string write_back(const Path& path, const CohortSpec& spec, InputFiles& files, const Cohort& cohort,
                       const Results& results);

}  // namespace phenoproof
