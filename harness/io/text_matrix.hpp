#pragma once

#include <functional>

#include "harness/core/files.hpp"
#include "harness/data/cohort.hpp"

namespace phenoproof {

/// Given a table's header, the columns that hold its values.
using ChooseColumns = std::function<Indices(const Names& header)>;

enum class MissingValues { refused, as_nan };

/// Whether the first column is the row numbers that R and pandas write by default, and the second holds text
/// or ids.
bool names_follow_row_numbers(const Path& path);

/// Reads a CSV or TSV with its rows as cells, never holding it dense. The first column names the rows, or the
/// second if it follows row numbers. Columns that `choose` leaves out become metadata; without it, all the
/// others hold values, but for a second column such as gene_symbol, which gives the rows' `other_names` and
/// shows that they are genes.
Dataset read_text_matrix(const Path& path, const ChooseColumns& choose = {},
                         MissingValues missing = MissingValues::refused);

}  // namespace phenoproof
