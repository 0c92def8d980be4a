#include <yaml-cpp/yaml.h>

#include <set>

#include "harness/io/setting.hpp"

namespace phenoproof {
namespace {

// Aliases can make a short file expand without end.
constexpr size_t kMostValues = 200'000;
constexpr int kDeepestNesting = 32;

class Converter {
 public:
  explicit Converter(std::string origin) : origin_(std::move(origin)) {}

  std::string locate(const YAML::Mark& mark, const std::string& name) const {
    const bool has_lines = !origin_.starts_with("--") && mark.line >= 0;
    return origin_ + (has_lines ? fmt::format(":{}", mark.line + 1) : "") + (name.empty() ? "" : ": " + name);
  }

  Setting convert(const YAML::Node& node, const YAML::Mark& mark, const std::string& name, int depth) {
    Setting setting{.where = locate(mark, name)};
    if (++values_ > kMostValues || depth > kDeepestNesting) {
      throw InputError("{}: the study expands to over {} values or {} levels. Check its aliases.", origin_,
                       kMostValues, kDeepestNesting);
    }
    if (node.IsScalar()) {
      setting.kind = Setting::Kind::scalar;
      setting.text = node.Scalar();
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
      const std::string key = pair.first.IsNull() ? "null" : pair.first.Scalar();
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
  try {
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
                     text.find("\n\t") != std::string::npos ? " Indent with spaces, not tabs." : "");
  }
}

void override_setting(Setting& root, const std::string& assignment) {
  const size_t equals = assignment.find('=');
  if (equals == 0 || equals == std::string::npos)
    throw InputError("--set: expected KEY=VALUE, found '{}'.", assignment);
  const std::string path = assignment.substr(0, equals);
  assign(root, path, parse_yaml(assignment.substr(equals + 1), "--set", path));
}

}  // namespace phenoproof
