#pragma once

#include "app/commands.hpp"
#include "app/registry.hpp"
#include "tests/support/support.hpp"

namespace phenoproof {

/// A small simulated cohort and a short PENCIL, which tests vary through overrides.
extern const std::string kSmallStudy;

/// A study run in this process, and its result folder.
class StudyRun {
 public:
  explicit StudyRun(const std::string& study, const Names& overrides = {},
                    const Registry& registry = built_in_registry());

  std::vector<Record> rows(const std::string& table, const Record& wanted = {}) const {
    return read_records(out() / table, wanted);
  }
  /// The only row of metrics.csv for the unperturbed first replicate that agrees with `wanted`.
  Record metric(const std::string& name, const std::string& split, Record wanted = {}) const;
  double value(const std::string& name, const std::string& split, const Record& wanted = {}) const {
    return numbers_of({metric(name, split, wanted)})[0];
  }
  Path out() const { return folder_ / "out"; }
  std::string summary() const { return read_file(out() / "summary.md"); }
  ExitStatus status() const { return status_; }

 private:
  Scratch folder_;
  ExitStatus status_;
};

/// The message with which a study is refused.
std::string refusal_of(const std::string& study, const Names& overrides = {});

/// Expects every result file but provenance.json to hold the same bytes.
void expect_same_results(const Path& first, const Path& second, const Names& also_ignored = {});

}  // namespace phenoproof
