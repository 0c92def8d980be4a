#include "harness/results/result_folder.hpp"

#include <sys/file.h>

#include <cstdio>
#include <memory>

#include "harness/core/error.hpp"

namespace phenoproof {
namespace {

const Path kPrivateFolder = ".phenoproof";

bool is_ours(const Path& folder) {
  const Path provenance = folder / "provenance.json";
  // A copied or checked-out result folder may have lost its hidden one.
  return exists(folder / kPrivateFolder) ||
         (exists(provenance) && read_file(provenance).contains("\"phenoproof_results\""));
}

}  // namespace

ResultFolder::ResultFolder(Path path) : path_(std::move(path)) {
  if (!exists(path_)) return;
  if (!is_directory(path_)) throw InputError("{} is a file. Name a folder with --out.", path_.string());
  if (!is_empty(path_) && !is_ours(path_)) {
    throw InputError("{} holds files that phenoproof did not write. Name a new or empty folder with --out.",
                     path_.string());
  }
}

Path ResultFolder::store_path() const { return path_ / kPrivateFolder / "steps"; }

void ResultFolder::claim() const {
  create_directories(store_path());
  write_file(path_ / kPrivateFolder / ".gitignore", "*\n");
}

const Path& ResultFolder::stage(const Path& name) {
  staged_names_.push_back(name.string());
  return staged_.emplace_back(path_ / name).path();
}

void ResultFolder::commit(std::string_view replaced) {
  const Path manifest = path_ / kPrivateFolder / "written";
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> lock(
      std::fopen((path_ / kPrivateFolder / "lock").c_str(), "w"), std::fclose);
  // Some cluster file systems have no locks; each file is still replaced whole there.
  if (lock) flock(fileno(lock.get()), LOCK_EX);

  Names earlier = exists(manifest) ? split_words(read_file(manifest), "\n") : Names{};
  std::erase_if(earlier, [&](const std::string& name) { return position_of(staged_names_, name); });
  std::string names;
  for (const std::string& name : staged_names_) names += name + '\n';
  for (const std::string& name : earlier) names += name.starts_with(replaced) ? "" : name + '\n';
  write_file(staged_.emplace_back(manifest).path(), names);
  for (PendingFile& file : staged_) file.commit();
  for (const std::string& name : earlier) {
    const bool inside = Path(name).is_relative() && !Path(name).lexically_normal().string().starts_with("..");
    if (inside && name.starts_with(replaced) && is_regular_file(path_ / name)) remove(path_ / name);
  }
  staged_.clear();
  staged_names_.clear();
}

}  // namespace phenoproof
