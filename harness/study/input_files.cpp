#include "harness/study/input_files.hpp"

#include <fnmatch.h>
#include <glob.h>
#include <cstdlib>

#include "harness/core/hash.hpp"
#include "harness/core/indices.hpp"
#include "harness/io/tenx_folder.hpp"

namespace phenoproof {
namespace {

std::optional<Path> existing(const Path& place) {
  const Path path = matrix_file_or_itself(place);
  return exists(path) ? std::optional(path) : std::nullopt;
}

}  // namespace

InputFiles::InputFiles(const Path& study_folder, const Path& also)
    : folders_{study_folder.empty() ? "." : study_folder.string()} {
  if (!also.empty()) folders_.push_back(also.string());
  if (const char* data_folders = std::getenv("PHENOPROOF_DATA"))
    append(folders_, split_words(data_folders, ":"));
}

void InputFiles::allow_downloads(std::vector<PinnedFile> pinned, const DownloadOptions& options) {
  pinned_ = std::move(pinned);
  options_ = options;
}

Path InputFiles::find(const Setting& path, const Path& near) {
  Path written = path.as_text();
  // A sheet's files are pinned by the paths that the study would give them.
  if (written_folders_.contains(near) && pin_of(written_folders_.at(near) / written) != nullptr)
    written = written_folders_.at(near) / written;
  std::optional<Path> found = near.empty() ? std::nullopt : existing(near / path.text);
  if (!found) found = search(written);
  if (found && is_directory(*found)) path.fail("expected a file, but {} is a folder.", found->string());
  if (const PinnedFile* pin = pin_of(written)) found = obtain(*pin, path, found);
  if (!found) report_missing(path);
  written_folders_[found->parent_path()] = written.parent_path();
  return remember(*found);
}

std::vector<Path> InputFiles::find_all(const Setting& pattern) {
  std::vector<Path> paths;
  for (const std::string& folder : folders_) {
    std::string literal;
    for (const char letter : folder)
      literal += std::string_view("*?[\\").contains(letter) ? std::string{'\\', letter} : std::string{letter};
    glob_t matches{};
    glob((Path(literal) / pattern.as_text()).c_str(), 0, nullptr, &matches);
    paths.assign(matches.gl_pathv, matches.gl_pathv + matches.gl_pathc);
    globfree(&matches);
    if (!paths.empty()) break;
  }
  for (const PinnedFile& pin : pinned_) {
    if (fnmatch(Path(pattern.text).lexically_normal().c_str(), pin.path.c_str(), FNM_PATHNAME) != 0) continue;
    const Path path = obtain(pin, pattern, search(pin.path));
    std::erase_if(paths, [&](const Path& other) { return equivalent(other, path); });
    paths.push_back(path);
  }
  if (paths.empty()) report_missing(pattern);
  for (Path& path : paths) remember(path = matrix_file_or_itself(path));
  return distinct(paths);
}

std::optional<Path> InputFiles::search(const Path& path) const {
  for (const std::string& folder : folders_) {
    if (std::optional<Path> found = existing(folder / path)) return found;
  }
  return {};
}

const PinnedFile* InputFiles::pin_of(const Path& path) const {
  const auto pin = std::find_if(pinned_.rbegin(), pinned_.rend(),
                                [&](const PinnedFile& file) { return file.path == path.lexically_normal(); });
  if (pin != pinned_.rend()) return &*pin;
  const Path whole = path.lexically_normal();
  const Indices matrices = indices_where(pinned_.size(), [&](size_t i) {
    const Path& file = pinned_[i].path;
    return is_matrix_file(file) &&
           (file.parent_path() == whole ||
            (file.parent_path() == whole.parent_path() && has_prefix(file, whole.filename().string())));
  });
  return matrices.size() == 1 ? &pinned_[matrices[0]] : nullptr;
}

Path InputFiles::obtain(const PinnedFile& pin, const Setting& place, const std::optional<Path>& local) {
  const std::pair key(pin.sha256, local.value_or(pin.path));
  if (checked_.contains(key)) return checked_.at(key);
  if (const std::string hash = local ? sha256_of(*local) : pin.sha256; hash != pin.sha256) {
    place.fail(
        "{} is not the file that the study means: its sha256 is {}, not {}. Move it away, or correct "
        "'sha256'.",
        local->string(), hash, pin.sha256);
  }
  if (local) return checked_[key] = *local;
  const Path file = fetch(pin, place);
  return checked_[key] = is_matrix_file(file) ? beside_its_lists(pin, place) : file;
}

// Each download has a folder to itself, so links bring a matrix and the files pinned beside it together.
Path InputFiles::beside_its_lists(const PinnedFile& matrix, const Setting& place) {
  std::map<Path, Path> targets;
  Hasher contents;
  for (const PinnedFile& pin : pinned_) {
    if (pin.path.parent_path() != matrix.path.parent_path()) continue;
    const Path target = absolute(search(pin.path).value_or(download_path(pin.sha256, pin.path)));
    contents.add((targets[pin.path.filename()] = target).string());
  }
  Path folder = download_path("links", contents.digest().hex());
  // A folder's name may be its sample's.
  for (const Path& part : matrix.path.parent_path().relative_path()) folder /= part == ".." ? "up" : part;
  create_directories(folder);
  std::error_code already_there;
  for (const auto& [name, target] : targets) create_symlink(target, folder / name, already_there);
  const MatrixFolder found(folder / matrix.path.filename());
  for (const Path& list : {found.barcodes, found.features}) {
    const Path written = matrix.path.parent_path() / list.filename();
    obtain(*pin_of(written), place, search(written));
  }
  return found.matrix;
}

Path InputFiles::fetch(const PinnedFile& pin, const Setting& place) const {
  if (pin.url.empty()) report_missing(place);
  try {
    Path kept = download_path(pin.sha256, pin.path);
    if (exists(kept) && sha256_of(kept) == pin.sha256) return kept;
    if (const char* offline = std::getenv("PHENOPROOF_OFFLINE"); offline != nullptr && *offline != '\0')
      throw DownloadFailed("PHENOPROOF_OFFLINE is set");
    if (options_.dry_run) throw DownloadsPending(describe_pending(pin));
    download(pin.url, pin.sha256, kept, options_);
    return kept;
  } catch (const DownloadFailed& failure) {
    throw MissingData("{}: data missing: '{}' is not in {}, and was not downloaded from {}: {}.", place.where,
                      pin.path.string(), list_some(folders_), pin.url, failure.what());
  }
}

std::string InputFiles::describe_pending(const PinnedFile& needed) const {
  std::string text = "The study file is valid. A run would download those of these files that it reads:\n";
  for (const PinnedFile& pin : pinned_) {
    const Path kept = download_path(pin.sha256, pin.path);
    if (&pin == &needed || (!pin.url.empty() && !search(pin.path) && !exists(kept)))
      text += fmt::format("  {}\n    to {}\n", pin.url, kept.string());
  }
  return text + "A dry run downloads nothing, so the data was not checked and there is no plan yet.\n";
}

void InputFiles::report_missing(const Setting& path) const {
  const auto is_stem = [&](const PinnedFile& pin) { return path.text.starts_with(pin.path.string() + '.'); };
  throw MissingData("{}: data missing: '{}' is not in {}.{}", path.where, path.text, list_some(folders_),
                    std::ranges::any_of(pinned_, is_stem)
                        ? " A url gives one file: list each of these under 'downloads'."
                    : folders_.size() == 1 ? " PHENOPROOF_DATA can name more folders to search."
                                           : "");
}

Path InputFiles::remember(const Path& path) {
  if (!std::ranges::contains(found_, path)) found_.push_back(path);
  return path;
}

}  // namespace phenoproof
