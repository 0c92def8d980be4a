#pragma once

#include <map>
#include <memory>

#include "harness/download/download.hpp"
#include "harness/study/download_spec.hpp"

namespace phenoproof {

/// A file that the study names is in none of the places searched.
class MissingData : public InputError {
 public:
  using InputError::InputError;
};

/// A dry run met a file that it would have to download. The text says what a real run would fetch.
class DownloadsPending : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

class AnnData;
/// Data in a caller's memory, by the names that a study gives it in place of paths.
using HeldData = std::map<std::string, std::shared_ptr<const AnnData>>;

/// Finds the files that a study names, and remembers them for its provenance.
class InputFiles {
 public:
  /// `also` is searched after the first folder.
  explicit InputFiles(const Path& study_folder, const Path& also = {});

  /// These files are checked when they are found, and downloaded when they are not.
  void allow_downloads(std::vector<PinnedFile> pinned, const DownloadOptions& options);

  /// Looks in `near` if that is given, then in the study's folder and each folder of PHENOPROOF_DATA.
  Path find(const Setting& path, const Path& near = {});
  /// The files that a shell pattern matches in the first of those folders that has any, and the pinned
  /// ones that it matches, by name.
  std::vector<Path> find_all(const Setting& pattern);

  void hold(HeldData data) { held_ = std::move(data); }
  /// Null for a file.
  const AnnData* held(const Setting& path) const {
    return held_.contains(path.text) ? held_.at(path.text).get() : nullptr;
  }

  /// The study's.
  Path folder() const { return folders_[0]; }
  const std::vector<Path>& found() const { return found_; }

 private:
  std::optional<Path> search(const Path& path) const;
  /// Also by the folder or prefix of a matrix.
  const PinnedFile* pin_of(const Path& path) const;
  Path obtain(const PinnedFile& pin, const Setting& place, const std::optional<Path>& local);
  Path beside_its_lists(const PinnedFile& matrix, const Setting& place);
  Path fetch(const PinnedFile& pin, const Setting& place) const;
  std::string describe_pending(const PinnedFile& needed) const;
  [[noreturn]] void report_missing(const Setting& path) const;
  Path remember(const Path& path);

  Names folders_;
  HeldData held_;
  std::vector<Path> found_;
  std::vector<PinnedFile> pinned_;
  DownloadOptions options_;
  /// By hash and by the place sought, so that a file is hashed once.
  std::map<std::pair<std::string, Path>, Path> checked_;
  /// For the folder of each file found, that folder as the study wrote it.
  std::map<Path, Path> written_folders_;
};

}  // namespace phenoproof
