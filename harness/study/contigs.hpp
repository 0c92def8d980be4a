#pragma once

#include "harness/data/cohort.hpp"
#include "harness/study/input_files.hpp"

namespace phenoproof {

/// Each cell's TCR beta CDR3 sequence, from Cell Ranger's table of contigs or a map of one for each sample.
Column sequences_from_contigs(const Setting& contigs, const Cohort& cohort, InputFiles& files, Names& notes);

}  // namespace phenoproof
