#pragma once

#include "harness/inspect/survey.hpp"

namespace phenoproof {

/// Stands in the study for what the file lacks.
inline const std::string kFillIn = "FILL_IN";

/// A study of a surveyed matrix as YAML, with each guess marked in a comment.
std::string starter_study(const Survey& survey);

}  // namespace phenoproof
