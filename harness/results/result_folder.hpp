#pragma once

#include <list>

#include "harness/core/files.hpp"
#include "harness/core/text.hpp"

namespace phenoproof {

/// Where a run's results go. Files are staged, and replace the earlier run's only when all of them are whole.
class ResultFolder {
 public:
  /// Throws if the folder holds files and is not a result folder. Creates nothing.
  explicit ResultFolder(Path path);

  const Path& path() const { return path_; }
  Path store_path() const;

  /// Creates the folder and marks it as ours.
  void claim() const;

  /// Where to write the file that will become `name`.
  const Path& stage(const Path& name);
  void stage(const Path& name, std::string_view bytes) { write_file(stage(name), bytes); }

  /// Moves the staged files in, and removes those that only the earlier run wrote, if their names start with
  /// `replaced`. One process does so at a time.
  void commit(std::string_view replaced = "");

 private:
  Path path_;
  Names staged_names_;
  std::list<PendingFile> staged_;
};

}  // namespace phenoproof
