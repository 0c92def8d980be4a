#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/yaml.h>

#include <set>
#include <sstream>
#include <utility>

#include "harness/core/unicode.hpp"
#include "harness/io/setting.hpp"

namespace phenoproof {
namespace {

constexpr size_t kMostMegabytesOfYaml = 8;
// Aliases can make a short file expand without end.
constexpr size_t kMostValues = 200'000;
constexpr size_t kMostMegabytesExpanded = 64;
constexpr int kDeepestNesting = 32;

// Goes through the text before any of it is kept. At a stray comma, yaml-cpp starts empty documents for ever.
class YamlGuard : public YAML::EventHandler {
 public:
  void OnDocumentStart(const YAML::Mark& mark) override {
    if (std::exchange(start_, mark.pos) == mark.pos) throw YAML::ParserException(mark, "stray punctuation");
  }
  void OnDocumentEnd() override {}
  void OnNull(const YAML::Mark& mark, YAML::anchor_t /*anchor*/) override { count(mark, 0); }
  void OnAlias(const YAML::Mark& mark, YAML::anchor_t /*anchor*/) override { count(mark, 0); }
  void OnScalar(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t /*anchor*/,
                const std::string& /*value*/) override {
    count(mark, 0);
  }
  void OnSequenceStart(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t /*anchor*/,
                       YAML::EmitterStyle::value /*style*/) override {
    count(mark, 1);
  }
  void OnMapStart(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t /*anchor*/,
                  YAML::EmitterStyle::value /*style*/) override {
    count(mark, 1);
  }
  void OnSequenceEnd() override { --depth_; }
  void OnMapEnd() override { --depth_; }

 private:
  void count(const YAML::Mark& mark, int deeper) {
    depth_ += deeper;
    // Keys are counted here too.
    if (++nodes_ > 2 * kMostValues || depth_ > kDeepestNesting)
      throw YAML::ParserException(
          mark, fmt::format("it has over {} values or {} levels", kMostValues, kDeepestNesting));
  }

  int start_ = -1;
  int depth_ = 0;
  size_t nodes_ = 0;
};

// Tables are read with composed accents. What may be a path stays as it is, since a file system tells them
// apart.
std::string as_in_tables(const std::string& text) {
  return text.find_first_of("./") == std::string::npos ? composed(text) : text;
}

class Converter {
 public:
  explicit Converter(std::string origin) : origin_(std::move(origin)) {}

  std::string locate(const YAML::Mark& mark, const std::string& name) const {
    const bool has_lines = !origin_.starts_with("--") && mark.line >= 0;
    return origin_ + (has_lines ? fmt::format(":{}", mark.line + 1) : "") + (name.empty() ? "" : ": " + name);
  }

  Setting convert(const YAML::Node& node, const YAML::Mark& mark, const std::string& name, int depth) {
    Setting setting{.where = locate(mark, name)};
    bytes_ += setting.where.size() + (node.IsScalar() ? node.Scalar().size() : 0);
    if (++values_ > kMostValues || depth > kDeepestNesting || bytes_ > kMostMegabytesExpanded << 20U) {
      throw InputError("{}: the study expands to over {} values, {} levels or {} MB. Check its aliases.",
                       origin_, kMostValues, kDeepestNesting, kMostMegabytesExpanded);
    }
    if (node.IsScalar()) {
      setting.kind = Setting::Kind::scalar;
      setting.text = as_in_tables(node.Scalar());
    } else if (node.IsSequence()) {
      setting.kind = Setting::Kind::list;
      for (const YAML::Node& item : node)
        setting.items.push_back(convert(item, item.Mark(), name, depth + 1));
    } else if (node.IsMap()) {
      convert_map(node, name, depth, setting);
    }
    return setting;
  }

 private:
  void convert_map(const YAML::Node& node, const std::string& name, int depth, Setting& map) {
    map.kind = Setting::Kind::map;
    std::set<std::string> seen;
    std::vector<Setting> merged;
    for (const auto& pair : node) {
      const std::string key = pair.first.IsNull() ? "null" : as_in_tables(pair.first.Scalar());
      if (key.empty()) throw InputError("{}: a key must be a word.", locate(pair.first.Mark(), name));
      Setting entry = convert(pair.second, pair.first.Mark(),
                              name.empty() ? key : fmt::format("{}.{}", name, key), depth + 1);
      entry.key = key;
      if (!seen.insert(key).second) entry.fail("the key '{}' is given twice.", key);
      if (key == "<<") {
        merged = entry.as_list();
      } else {
        map.items.push_back(std::move(entry));
      }
    }
    for (const Setting& source : merged) {
      for (const Setting& entry : source.entries()) {
        if (seen.insert(entry.key).second) map.items.push_back(entry);
      }
    }
  }

  std::string origin_;
  size_t values_ = 0;
  size_t bytes_ = 0;
};

void assign(Setting& map, const std::string& path, const Setting& value) {
  // A key may itself hold a dot, as the level x0.5 does, so keys that exist are tried first.
  std::string key = path.substr(0, path.find('.'));
  for (const std::string& existing : map.keys()) {
    if (existing.size() > key.size() && (path + ".").starts_with(existing + ".")) key = existing;
  }
  if (key == path) return map.set(value.renamed(key));
  Setting inner = map.find(key) != nullptr ? map.at(key) : Setting{.key = key, .where = value.where};
  assign(inner, path.substr(key.size() + 1), value);
  map.set(std::move(inner));
}

}  // namespace

Setting parse_yaml(const std::string& text, const std::string& origin, const std::string& name) {
  Converter converter(origin);
  if (text.size() > kMostMegabytesOfYaml << 20U)
    throw InputError("{}: expected YAML, but it has over {} MB. Is it a data file?", origin,
                     kMostMegabytesOfYaml);
  try {
    std::istringstream stream(text);
    YamlGuard guard;
    for (YAML::Parser parser(stream); parser.HandleNextDocument(guard);) continue;
    std::vector<YAML::Node> documents = YAML::LoadAll(text);
    std::erase_if(documents, [](const YAML::Node& document) { return document.IsNull(); });
    if (documents.size() > 1) {
      throw InputError("{}: a second document starts here. A file holds one study.",
                       converter.locate(documents[1].Mark(), name));
    }
    return converter.convert(documents.empty() ? YAML::Node() : documents[0], YAML::Mark::null_mark(), name,
                             0);
  } catch (const YAML::Exception& error) {
    throw InputError("{}: this is not valid YAML: {}.{}", converter.locate(error.mark, name), error.msg,
                     text.contains("\n\t") ? " Indent with spaces, not tabs." : "");
  }
}

void override_setting(Setting& root, const std::string& assignment) {
  const size_t equals = assignment.find('=');
  if (equals == 0 || equals == std::string::npos)
    throw InputError("--set: expected KEY=VALUE, found '{}'.", assignment);
  const std::string path = assignment.substr(0, equals);
  if (std::ranges::count(path, '.') > kDeepestNesting)
    throw InputError("--set: the key has over {} levels.", kDeepestNesting);
  assign(root, path, parse_yaml(assignment.substr(equals + 1), "--set", path));
}

}  // namespace phenoproof
