#pragma once

#include "harness/study/cohort_spec.hpp"
#include "harness/study/input_files.hpp"
#include "harness/study/selection.hpp"

namespace phenoproof {

// What a cohort takes from further files about the same rows.

/// A cohort's `views`, each as a cohort of its own: a path, or a map of the keys by which a file is read. It
/// takes the cohort's `rows` and `features` unless it has its own.
std::vector<CohortSpec> view_specs(const CohortSpec& spec);

/// Its values as they are, in the rows of the cohort that have the same names.
FeatureTable read_view(const CohortSpec& view, const Cohort& cohort, InputFiles& files);

/// Throws unless the cohort has these views of all the cells, or can make them. One that was `given` in
/// training is made only if the cohort asks, since its units may differ.
void check_views(const Names& names, const Names& given, const Selection& selection, const Setting& place);

/// Those of the names that are views of the cohort.
Names given_views(Names names, const Cohort& cohort);

/// Each cell's clone, from a cohort's `clones`: a column of TCR beta CDR3 sequences, or {contigs: Cell
/// Ranger's table}. A sequence that several patients have is in no clone.
Column read_clones(const Setting& clones, const Cohort& cohort, InputFiles& files, Names& notes);

}  // namespace phenoproof
