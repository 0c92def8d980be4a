#pragma once

#include "harness/data/cohort.hpp"
#include "harness/study/input_files.hpp"

namespace phenoproof {

/// A name's longest run of bases, which merging leaves alone; or nothing if that is too short for a barcode.
std::string bases_of(const std::string& name);

/// Each cell's TCR beta CDR3 sequence, from Cell Ranger's table of contigs or a map of one for each sample.
Column sequences_from_contigs(const Setting& contigs, const Cohort& cohort, InputFiles& files, Names& notes);

}  // namespace phenoproof
