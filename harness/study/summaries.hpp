#pragma once

#include "harness/data/cohort.hpp"
#include "harness/study/input_files.hpp"

namespace phenoproof {

// The `prepare` steps that give a cohort new rows or new features.

/// One row for each group of cells, with the metadata that its cells agree on: the cell types' `fractions`,
/// or the `pseudobulk` of all its cells.
Cells summarise_cells(const Setting& step, const Cells& cells);

/// The same rows, with each type's estimated fraction in place of the genes.
Cells deconvolve_rows(const Setting& step, const Cells& cells, InputFiles& files, Names& notes);

}  // namespace phenoproof
