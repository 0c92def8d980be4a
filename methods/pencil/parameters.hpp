#pragma once

#include "harness/study/method.hpp"
#include "methods/pencil/network.hpp"

namespace phenoproof::pencil {

/// A network's parameters under their published symbols (g, s, U, u, v, v0, P, p, A, a), with weights as
/// units by inputs.
std::map<std::string, Array> to_arrays(const Network& network);

/// Throws if an array is absent or of the wrong size.
Network from_arrays(const std::map<std::string, Array>& arrays, size_t genes, size_t classes);

}  // namespace phenoproof::pencil
