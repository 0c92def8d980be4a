#pragma once

#include <vector>

namespace phenoproof {

/// The fitted values of a local quadratic regression with tricube weights on the nearest `span` of the
/// points. Like R's `loess`, it fits at the corners of a median-split partition and joins them with cubics.
std::vector<double> loess(const std::vector<double>& x, const std::vector<double>& y, double span);

}  // namespace phenoproof
