#include "harness/study/input_files.hpp"

#include <glob.h>
#include <cstdlib>

#include "harness/core/indices.hpp"

namespace phenoproof {

InputFiles::InputFiles(const Path& study_folder, const Path& also)
    : folders_{study_folder.empty() ? "." : study_folder.string()} {
  if (!also.empty()) folders_.push_back(also.string());
  if (const char* data_folders = std::getenv("PHENOPROOF_DATA"))
    append(folders_, split_words(data_folders, ":"));
}

Path InputFiles::find(const Setting& path, const Path& near) {
  Names folders = folders_;
  if (!near.empty()) folders.insert(folders.begin(), near.string());
  for (const std::string& folder : folders) {
    const Path candidate = Path(folder) / path.as_text();
    if (is_directory(candidate)) path.fail("expected a file, but {} is a folder.", candidate.string());
    if (exists(candidate)) return remember(candidate);
  }
  report_missing(path);
}

std::vector<Path> InputFiles::find_all(const Setting& pattern) {
  for (const std::string& folder : folders_) {
    std::string literal;
    for (const char letter : folder)
      literal += std::string_view("*?[\\").find(letter) != std::string_view::npos ? std::string{'\\', letter}
                                                                                  : std::string{letter};
    glob_t matches{};
    const int status = glob((Path(literal) / pattern.as_text()).c_str(), 0, nullptr, &matches);
    std::vector<Path> paths(matches.gl_pathv, matches.gl_pathv + matches.gl_pathc);
    globfree(&matches);
    if (status != 0) continue;
    for (const Path& path : paths) remember(path);
    return distinct(paths);
  }
  report_missing(pattern);
}

void InputFiles::report_missing(const Setting& path) const {
  throw MissingData("{}: data missing: '{}' is not in {}.{}", path.where, path.text, list_some(folders_),
                    folders_.size() == 1 ? " PHENOPROOF_DATA can name more folders to search." : "");
}

const Path& InputFiles::remember(const Path& path) {
  if (std::count(found_.begin(), found_.end(), path) == 0) found_.push_back(path);
  return path;
}

}  // namespace phenoproof
