#pragma once

#include "harness/study/input_files.hpp"
#include "harness/study/metadata_join.hpp"

namespace phenoproof {

/// Reads or simulates a cohort's matrix, from one file or many, and says where it came from. The metadata
/// only helps to tell a text table's cells from its genes.
std::pair<Dataset, std::string> read_dataset(const CohortSpec& spec,
                                             const std::vector<MetadataFile>& metadata, InputFiles& files);

}  // namespace phenoproof
