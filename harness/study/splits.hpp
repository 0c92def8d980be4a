#pragma once

#include "harness/study/folds.hpp"
#include "harness/study/input_files.hpp"
#include "harness/study/selection.hpp"

namespace phenoproof {

/// A study's `cross_validation`.
struct CrossValidation {
  static constexpr size_t kEachPatient = std::numeric_limits<size_t>::max();

  size_t folds = 5;
  /// One given split, in place of folds.
  std::optional<Setting> holdout = {};
  /// A waiver: a patient's cells may be on both sides.
  bool by_cell = false;
  /// None when it is only the default, which gives way to a cohort too small for it.
  std::optional<Setting> requested = {};
  /// Random or listed splits that overlap, in place of folds.
  std::optional<Setting> repeated = {};
};

/// Nothing for `none`.
std::optional<CrossValidation> parse_cross_validation(const Setting& setting);

struct Folds {
  /// For each fold, the patients that it holds out, ascending; or the cohort's rows, if `by_cell`.
  std::vector<Indices> held_out;
  bool by_cell = false;
  /// The one fold's model is also the final one, as in a paper with a single split.
  bool is_holdout = false;
  Names warnings = {};
  /// A patient may be held out many times.
  bool overlap = false;

  size_t count() const { return held_out.size(); }
};

/// Throws if the cohort cannot be split as asked. If nothing was asked, it gives no folds and says why in
/// `obstacle`.
Folds make_folds(const CrossValidation& design, const Selection& train, InputFiles& files,
                 const Random& random, std::string& obstacle);

}  // namespace phenoproof
