#pragma once

#include "app/commands.hpp"

namespace phenoproof {

/// Submits the study as an array of shards, and a job that waits for them, does whatever they left and writes
/// the report. Gives the two jobs' ids.
std::pair<std::string, std::string> submit_to_slurm(const RunRequest& request, const Path& out,
                                                    const std::string& name);

}  // namespace phenoproof
