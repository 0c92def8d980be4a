#pragma once

#include "harness/core/files.hpp"
#include "harness/study/method.hpp"

namespace phenoproof {

/// The version of the files that pass between us and a program. docs/own-methods.md describes them.
inline constexpr size_t kProtocol = 1;

/// A private folder for one call of a program, removed afterwards.
class Exchange {
 public:
  /// Rows, samples and patients are renumbered in a shuffled order, since the order of their names can give
  /// the outcome away.
  Exchange(const MethodInput& input, const Names& genes, Matrix matrix);
  ~Exchange();
  Exchange(const Exchange&) = delete;
  Exchange& operator=(const Exchange&) = delete;

  const Path& folder() const { return folder_; }
  /// `options` is JSON. There are outcomes only for a fit.
  void write_request(const std::string& options, uint32_t seed, const OutcomeType& type,
                     const Outcomes* outcomes) const;
  void save_model(Model& model) const;
  void restore_model(const Model& model) const;

  std::vector<GeneWeight> read_genes() const;
  /// By output, then sample.
  std::vector<std::vector<double>> read_sample_scores(const OutcomeType& type) const;
  std::vector<std::vector<double>> read_row_scores(const OutcomeType& type) const;
  void read_row_labels(const OutcomeType& type, Prediction& prediction) const;

 private:
  void write_rows(const Outcomes* outcomes) const;
  void write_matrix() const;

  const MethodInput& input_;
  const Names& genes_;
  Matrix matrix_;
  Path folder_;
  /// The number that each row, sample and patient goes by, from 0.
  Indices row_numbers_;
  Indices sample_numbers_;
  Indices patient_numbers_;
};

/// A program's `options` as JSON, with numbers and flags as such.
std::string options_as_json(const Setting& options);

}  // namespace phenoproof
