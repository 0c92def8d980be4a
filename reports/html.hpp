#pragma once

#include "reports/figures/figures.hpp"
#include "reports/summary.hpp"

namespace phenoproof {

/// One page with everything in it. It has no script, and loads nothing.
std::string as_html(const Evidence& evidence, const Summary& summary, const std::vector<Figure>& figures);

}  // namespace phenoproof
