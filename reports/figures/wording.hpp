#pragma once

#include "harness/results/replicates.hpp"

// How results are put into words, the same in every document.

namespace phenoproof {

/// Rounded as suits the metric; "-" if undefined.
std::string describe_value(const std::string& metric, double value);

/// "0.81 (0.62 to 0.93)", with its status unless that is ok.
std::string describe_row(const MetricRow& row, bool with_interval);

/// "0.12 (-0.05 to 0.29)", with its status unless that is ok.
std::string describe_finding(const Finding& finding);

/// "training", "cross-validated", "test: carcinoma".
std::string describe_split(const RunKey& key);

/// "carcinoma, test".
std::string describe_cohort_split(const RunKey& key);

/// "gene_order: name", "another seed", "unperturbed".
std::string describe_level(const RunKey& key);

/// The cohort and split, and the level if there is one.
std::string describe_run(const RunKey& key);

/// "0.81 (0.62 to 0.93)", without a status.
std::string describe_estimate(const MetricRow& row);

/// "p = 0.012".
std::string describe_p(double p);

/// "AUC", "Spearman correlation".
std::string name_metric(const std::string& metric);

/// "auc", "cells_kept R", "os: spearman".
std::string describe_metric(const MetricRow& row);

}  // namespace phenoproof
