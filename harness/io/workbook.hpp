#pragma once

#include "harness/io/delimited.hpp"

namespace phenoproof {

/// The first visible sheet of an .xlsx workbook. Title rows and empty rows are skipped, a formula gives
/// the value that was saved with it, and a date is written as 2024-03-01.
TextTable read_workbook(const Path& path);

}  // namespace phenoproof
