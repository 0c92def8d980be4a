#pragma once

#include <functional>

#include "harness/data/cohort.hpp"
#include "harness/study/input_files.hpp"

namespace phenoproof {

/// One of the files of a cohort, with the metadata of all its cells.
struct SampleFile {
  Path path;
  std::map<std::string, std::string> metadata;
};

/// A cohort's `files`: {sheet, path}, a list of {path, COLUMN: VALUE, ...}, or a pattern, which gives each
/// file's name as the column `file`.
std::vector<SampleFile> list_sample_files(const Setting& files, InputFiles& inputs);

/// The files' cells one after another, over all their genes. If cell names repeat between files, each gains
/// its file's value of `sample_column`, or the file's name, and an underscore before it.
Dataset combine_files(const std::vector<SampleFile>& files, const std::string& sample_column,
                      const std::function<Dataset(const Path&)>& read);

}  // namespace phenoproof
