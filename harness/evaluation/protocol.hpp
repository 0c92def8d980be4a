#pragma once

#include "harness/study/plan.hpp"

namespace phenoproof {

/// What a study does, as the methods paragraph of a paper.
std::string describe_protocol(const Study& study, const Plan& plan, std::string_view version);

}  // namespace phenoproof
