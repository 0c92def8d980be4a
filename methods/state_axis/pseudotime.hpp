#pragma once

#include "harness/study/method.hpp"

namespace phenoproof {

/// Diffusion pseudotime over the cell map, from the state that the outcome names as the root. A landmark's
/// time is the share of landmarks that are nearer the root, so a remote cluster cannot swamp a sample's mean.
/// A cell's is the mean of its nearest landmarks'.
std::shared_ptr<const Method> pseudotime_method();

}  // namespace phenoproof
