#pragma once

#include <map>

#include "harness/results/result_folder.hpp"
#include "harness/results/tables.hpp"

namespace phenoproof {

void stage_tables(const Results& results, ResultFolder& folder);

/// Only samples.csv and cells.csv.gz.
void stage_predictions(const Results& results, ResultFolder& folder);

/// The tables of a result folder but the cells'. One that is absent is read as empty, except metrics.csv.
Results read_tables(const Path& folder);

/// For each run that `wanted` accepts, each cell's label by its name. Empty if cells.csv.gz is absent.
std::map<RunKey, std::map<std::string, std::string>> read_cell_labels(
    const Path& folder, const std::function<bool(const RunKey&)>& wanted);

}  // namespace phenoproof
