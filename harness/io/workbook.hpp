#pragma once

#include "harness/io/delimited.hpp"

namespace phenoproof {

/// The first visible sheet of an .xlsx workbook. Title rows and empty rows are skipped, and a formula gives
/// the value that was saved with it.
TextTable read_workbook(const Path& path);

}  // namespace phenoproof
