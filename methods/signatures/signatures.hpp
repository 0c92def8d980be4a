#pragma once

#include "harness/study/method.hpp"

namespace phenoproof {

/// A fixed list of genes with any gene-set score.
std::shared_ptr<const Method> signature_method();

/// CyTIR's recipe: a signature of the top markers of another method's cells, or of the outcome's.
std::shared_ptr<const Method> marker_signature_method();

}  // namespace phenoproof
