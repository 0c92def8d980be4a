#pragma once

#include "harness/results/result_folder.hpp"
#include "harness/results/tables.hpp"

namespace phenoproof {

void stage_tables(const Results& results, ResultFolder& folder);

}  // namespace phenoproof
