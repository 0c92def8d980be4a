#pragma once

#include <map>

#include "harness/results/result_folder.hpp"
#include "harness/results/tables.hpp"

namespace phenoproof {

void stage_tables(const Results& results, ResultFolder& folder);

/// By the file of each table, its columns of numbers. The others are text.
std::map<std::string, Names> numeric_columns();

/// Only samples.csv and cells.csv.gz.
void stage_predictions(const Results& results, ResultFolder& folder);

/// The tables of a result folder but the cells'. One that is absent is read as empty, except metrics.csv.
Results read_tables(const Path& folder);

/// The cells of each run that `wanted` accepts; none if cells.csv.gz is absent. Their cohorts hold only names
/// and samples.
std::vector<CellRows> read_cells(const Path& folder, const std::function<bool(const RunKey&)>& wanted);

}  // namespace phenoproof
