#pragma once

#include <cstdint>
#include <limits>

#include "harness/core/error.hpp"
#include "harness/core/text.hpp"

namespace phenoproof {

/// A value of a study file, which knows where it was written. Its accessors check types and throw an
/// InputError that gives the line, what was found and what would be valid.
struct Setting {
  enum class Kind { empty, scalar, list, map };

  Kind kind = Kind::empty;
  /// Its key within a map.
  std::string key;
  std::string text;
  /// Of a list or a map, as written.
  std::vector<Setting> items;
  /// "study.yaml:12: cohorts.melanoma.path".
  std::string where;

  static Setting scalar(std::string key, std::string text, std::string where = "") {
    return {Kind::scalar, std::move(key), std::move(text), {}, std::move(where)};
  }

  template <class... Args>
  [[noreturn]] void fail(fmt::format_string<Args...> message, Args&&... args) const {
    throw InputError("{}: {}", where, fmt::format(message, std::forward<Args>(args)...));
  }

  bool is_map() const { return kind == Kind::map; }
  bool is_word(std::string_view word) const { return kind == Kind::scalar && text == word; }

  /// The entries of a map. An empty value is an empty map.
  const std::vector<Setting>& entries() const;
  Names keys() const;
  void allow_keys(const Names& allowed) const;
  const Setting* find(std::string_view name) const;
  const Setting& at(std::string_view name) const;

  /// Adds an entry to a map, or replaces the one with its key.
  void set(Setting entry);
  void erase(std::string_view name);
  Setting renamed(std::string new_key) const;
  /// With errors in it, at any depth, said to be at `place`.
  Setting relocated(const std::string& place) const;

  const std::string& as_text() const;
  double as_number(double least = std::numeric_limits<double>::lowest(),
                   double most = std::numeric_limits<double>::max()) const;
  size_t as_count(size_t least = 0, size_t most = size_t{1} << 53U) const;
  bool as_flag() const;
  /// Its position among `choices`.
  size_t as_choice(const Names& choices) const;
  /// A single value is a list of one.
  std::vector<Setting> as_list() const;
  Names as_names() const;

  /// One line of YAML, the same however the maps were ordered and the numbers spelt.
  std::string canonical() const;

 private:
  [[noreturn]] void expected(std::string_view wanted) const;
};

/// `origin` names the text in errors, and `name` its root. A repeated key is an error.
Setting parse_yaml(const std::string& text, const std::string& origin, const std::string& name = "");

/// Applies a command line's KEY=VALUE, where KEY is a dotted path and VALUE is YAML.
void override_setting(Setting& root, const std::string& assignment);

}  // namespace phenoproof
