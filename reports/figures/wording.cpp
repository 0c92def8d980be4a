#include "reports/figures/wording.hpp"

#include <fmt/format.h>

#include <cmath>

namespace phenoproof {

std::string describe_value(const std::string& metric, double value) {
  if (std::isnan(value)) return "-";
  if (metric == "p" && value < 1e-300) return "< 1e-300";
  if (metric == "p" || metric.ends_with("_p") || (metric.empty() && value != 0 && std::abs(value) < 0.005))
    return fmt::format("{:.2g}", value);
  const bool is_count =
      metric.starts_with("cells_") || metric.starts_with("samples_") || metric.starts_with("genes_");
  return fmt::format("{:.{}f}", value, is_count ? 0 : 2);
}

std::string describe_row(const MetricRow& row, bool with_interval) {
  if (std::isnan(row.value)) return row.status == "not_independent" ? "-" : row.status;
  return with_interval
             ? describe_finding(
                   {.value = row.value, .ci_low = row.ci_low, .ci_high = row.ci_high, .status = row.status})
             : describe_value(row.metric, row.value);
}

std::string describe_finding(const Finding& finding) {
  if (std::isnan(finding.value)) return finding.status;
  std::string text = describe_value("", finding.value);
  if (!std::isnan(finding.ci_low))
    text += fmt::format(" ({:.2f} to {:.2f})", finding.ci_low, finding.ci_high);
  return finding.status == kOk ? text : text + " " + finding.status;
}

std::string describe_split(const RunKey& key) {
  if (key.split == kTest) return "test: " + key.cohort;
  return key.split == kTrain ? "training" : "cross-validated";
}

std::string describe_cohort_split(const RunKey& key) {
  return fmt::format("{}, {}", key.cohort, key.split == kTest ? "test" : describe_split(key));
}

std::string describe_level(const RunKey& key) {
  if (key.perturbation == kUnperturbed) return "unperturbed";
  return key.perturbation == kSeed ? "another seed" : fmt::format("{}: {}", key.perturbation, key.level);
}

std::string describe_run(const RunKey& key) {
  return describe_cohort_split(key) + (key.perturbation == kUnperturbed ? "" : ", " + describe_level(key));
}

std::string describe_estimate(const MetricRow& row) {
  return describe_finding({.value = row.value, .ci_low = row.ci_low, .ci_high = row.ci_high});
}

std::string describe_p(double p) { return (p < 1e-300 ? "p " : "p = ") + describe_value("p", p); }

std::string name_metric(const std::string& metric) {
  return metric == "auc" ? "AUC" : metric == "c_index" ? "C-index" : "Spearman correlation";
}

std::string describe_metric(const MetricRow& row) {
  return (row.endpoint.empty() ? "" : row.endpoint + ": ") + row.metric +
         (row.output.empty() ? "" : " " + row.output);
}

}  // namespace phenoproof
