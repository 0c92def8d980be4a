#pragma once

#include "harness/core/files.hpp"
#include "harness/io/setting.hpp"

namespace phenoproof {

/// A file that the study names is in none of the places searched.
class MissingData : public InputError {
 public:
  using InputError::InputError;
};

/// Finds the files that a study names, and remembers them for its provenance.
class InputFiles {
 public:
  /// `also` is searched after the first folder.
  explicit InputFiles(const Path& study_folder, const Path& also = {});

  /// Looks in `near` if that is given, then in the study's folder and each folder of PHENOPROOF_DATA.
  Path find(const Setting& path, const Path& near = {});
  /// The files that a shell pattern matches in the first of those folders that has any, by name.
  std::vector<Path> find_all(const Setting& pattern);

  const std::vector<Path>& found() const { return found_; }

 private:
  [[noreturn]] void report_missing(const Setting& path) const;
  const Path& remember(const Path& path);

  Names folders_;
  std::vector<Path> found_;
};

}  // namespace phenoproof
