#include "harness/study/download_spec.hpp"

#include <algorithm>

namespace phenoproof {
namespace {

// What takes a bare path and no map of options. Elsewhere {path: x} must stay a map: to a gene list or in
// `files`, a bare word means something else.
bool takes_bare_path(const Setting& setting, const Setting& parent) {
  return position_of({"contigs", "views"}, parent.key) ||
         (!position_of({"cohorts", "methods"}, parent.key) &&
          position_of(
              {"path", "sheet", "former_symbols", "contigs", "splits", "markers", "model", "signatures"},
              setting.key));
}

// Takes `url` and `sha256` out of a map, as an entry of `downloads`.
std::optional<Setting> take_download(Setting& map) {
  const Setting* const url = map.find("url");
  const Setting* const sha256 = map.find("sha256");
  // Beside a sheet, `path` is one of its columns.
  const Setting* const path = map.find(map.find("sheet") != nullptr && map.key == "files" ? "sheet" : "path");
  if (path == nullptr && url != nullptr && sha256 != nullptr)
    map.fail("the key 'path' is missing. It names the file that 'url' gives.");
  if (path == nullptr || (url == nullptr && sha256 == nullptr)) return {};
  const auto is_override = [](const Setting* setting) { return setting->where.starts_with("--set"); };
  // A path that --set replaces is another file than the one that the study pinned.
  const bool replaced = is_override(path) && !is_override(sha256 != nullptr ? sha256 : url);
  Setting entry{.where = map.where};
  entry.set(path->renamed("path"));
  for (const std::string_view key : {"url", "sha256"}) {
    if (const Setting* given = map.find(key)) entry.set(*given);
    map.erase(key);
  }
  return replaced ? std::nullopt : std::optional(entry);
}

void gather_within(Setting& parent, std::vector<Setting>& downloads) {
  for (Setting& setting : parent.items) {
    const size_t keys = setting.items.size();
    if (const std::optional<Setting> entry = setting.is_map() ? take_download(setting) : std::nullopt)
      downloads.push_back(*entry);
    if (keys > 1 && setting.items.size() == 1 && takes_bare_path(setting, parent))
      setting = setting.items[0].renamed(setting.key);
    gather_within(setting, downloads);
  }
}

PinnedFile parse_pinned_file(const Setting& entry) {
  entry.allow_keys({"path", "url", "sha256"});
  const Setting& path = entry.at("path");
  const std::string name = Path(path.as_text()).filename().string();
  if (name.empty() || name == "." || name == ".." || printable(name) != name)
    path.fail("expected a path that ends in a file's name, found '{}'.", path.text);
  if (entry.find("sha256") == nullptr)
    entry.fail("a 'url' needs the file's 'sha256' beside it, as sha256sum prints it.");
  PinnedFile file{Path(path.text).lexically_normal(), "", lower_case(entry.at("sha256").as_text())};
  if (file.sha256.size() != 64 || file.sha256.find_first_not_of("0123456789abcdef") != std::string::npos)
    entry.at("sha256").fail("expected 64 hexadecimal digits, as sha256sum prints them, found '{}'.",
                            file.sha256);
  if (const Setting* url = entry.find("url")) {
    file.url = url->as_text();
    if (!lower_case(file.url).starts_with("http://") && !lower_case(file.url).starts_with("https://"))
      url->fail("expected an address that starts with http:// or https://, found '{}'.", file.url);
  }
  return file;
}

}  // namespace

void gather_downloads(Setting& study) {
  std::vector<Setting> entries;
  if (const Setting* listed = study.find("downloads")) entries = listed->as_list();
  study.erase("downloads");
  gather_within(study, entries);
  Setting downloads{.kind = Setting::Kind::list, .key = "downloads"};
  std::vector<PinnedFile> files;
  for (const Setting& entry : entries) {
    const PinnedFile file = parse_pinned_file(entry);
    bool is_new = true;
    for (const PinnedFile& earlier : files) {
      if (earlier.path == file.path && earlier.sha256 != file.sha256)
        entry.fail("'{}' is given two different hashes. Give each file a path of its own.",
                   file.path.string());
      // As when YAML's << copies a cohort with its url, and only the path is changed.
      if (earlier.path != file.path && earlier.url == file.url && !file.url.empty())
        entry.fail("'{}' has the url of '{}'. Give each file its own.", file.path.string(),
                   earlier.path.string());
      is_new = is_new && (earlier.path != file.path || (earlier.url.empty() && !file.url.empty()));
    }
    if (!is_new) continue;
    files.push_back(file);
    downloads.items.push_back(entry);
  }
  if (!files.empty()) study.set(downloads);
}

std::vector<PinnedFile> pinned_files(const Setting& study) {
  std::vector<PinnedFile> files;
  if (const Setting* downloads = study.find("downloads")) {
    for (const Setting& entry : downloads->items) files.push_back(parse_pinned_file(entry));
  }
  return files;
}

}  // namespace phenoproof
