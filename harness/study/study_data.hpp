#pragma once

#include "harness/study/cohort_loader.hpp"
#include "harness/study/prepare.hpp"
#include "harness/study/selection.hpp"
#include "harness/study/study.hpp"

namespace phenoproof {

/// A study's cohorts, each loaded, filtered and split once however many runs use it. Everything that can be
/// wrong with the data is found here, before any fit.
class StudyData {
 public:
  /// Loads the cohorts that a method uses.
  explicit StudyData(const Study& study, const Store* store = nullptr, const DownloadOptions& downloads = {});

  const Study& study() const { return study_; }

  /// `choice` is as Recipe::cell_choice. The reference stays valid.
  const Selection& selection(size_t cohort, const Setting& choice = {});

  /// The selection with other outcomes, or with none. The reference stays valid.
  const Selection& judged_by(const Selection& selection, std::optional<Outcomes> outcomes);
  /// As it was loaded.
  const std::shared_ptr<const Cohort>& cohort(size_t position);
  /// Whether its rows are samples, while another cohort's are cells.
  bool is_bulk(size_t cohort) const;
  /// They depend only on the seed and the unperturbed training cohort. No folds if there is no
  /// cross-validation.
  /// The reference stays valid.
  const Folds& folds(const Design& design);

  /// Throws unless a method with these needs can be trained on one cohort and applied to the other.
  void check_transfer(size_t training, size_t test, const Setting& choice, const InputNeeds& needs);

  void note_all(size_t cohort, const Names& notes);
  void warn(const Names& warnings);
  const Names& notes() const { return notes_; }
  /// Reasons to distrust the held-out figures.
  const Names& warnings() const { return warnings_; }
  InputFiles& files() { return files_; }
  const Preparer& preparer() const { return preparer_; }

 private:
  Cells with_outcome_view(const Cells& cells, const Setting& source, const Setting& choice);

  const Study& study_;
  std::map<size_t, std::shared_ptr<const Cohort>> cohorts_;
  std::map<std::pair<size_t, std::string>, Selection> selections_;
  std::map<std::pair<const Selection*, Digest>, Selection> rejudged_;
  std::map<const Design*, Folds> folds_;
  Names notes_;
  Names warnings_;
  InputFiles files_;
  Preparer preparer_;
};

}  // namespace phenoproof
