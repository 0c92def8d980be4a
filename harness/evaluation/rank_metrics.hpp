#pragma once

#include "harness/evaluation/observations.hpp"
#include "harness/results/tables.hpp"

namespace phenoproof {

struct RankAnalysis {
  std::vector<MetricRow> metrics;
  std::vector<ConfusionRow> confusions;
};

/// For an ordered outcome: the quartiles of the scores at each rank and, if the method calls ranks, how often
/// it is right.
RankAnalysis analyse_ranks(const SplitResult& split);

}  // namespace phenoproof
