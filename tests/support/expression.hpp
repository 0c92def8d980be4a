#pragma once

#include "harness/expression/gene_sets.hpp"
#include "harness/expression/markers.hpp"
#include "tests/support/support.hpp"

namespace phenoproof {

/// All the cells of a dataset of counts, in the order of its file.
Cells cells_of(Dataset dataset, Scale scale = Scale::counts);

/// Genes are named G00000, G00001 and so on unless given, and every row is a sample.
Cells cells_of(const Dense& values, Scale scale = Scale::counts, Names genes = {});

/// The largest difference between two lists, which must be equally long. A NaN makes it infinite.
double largest_difference(const Numbers& first, const Numbers& second);

/// Expects the markers of a column's groups with p under `max_p` to be those that FindAllMarkers wrote.
void expect_seurat_markers(const Cells& cells, const std::string& column, const Path& recorded, double max_p);

/// The share of the cells in a table of `cell` and `label` that have that label.
double share_agreeing(const Cells& cells, const Column& labels, const Path& recorded);

}  // namespace phenoproof
