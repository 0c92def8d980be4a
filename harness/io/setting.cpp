#include "harness/io/setting.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

namespace phenoproof {

void Setting::expected(std::string_view wanted) const {
  const Names found{"nothing", "'" + text + "'", "a list", "a map"};
  fail("expected {}, found {}.", wanted, found[static_cast<size_t>(kind)]);
}

const std::vector<Setting>& Setting::entries() const {
  if (kind != Kind::map && kind != Kind::empty) expected("a map of 'key: value'");
  return items;
}

Names Setting::keys() const {
  Names names;
  for (const Setting& entry : entries()) names.push_back(entry.key);
  return names;
}

void Setting::allow_keys(const Names& allowed) const {
  for (const Setting& entry : entries()) {
    if (!position_of(allowed, entry.key))
      entry.fail("unknown key '{}'. {}", entry.key, suggest(entry.key, allowed));
  }
}

const Setting* Setting::find(std::string_view name) const {
  for (const Setting& entry : entries()) {
    if (entry.key == name) return &entry;
  }
  return nullptr;
}

const Setting& Setting::at(std::string_view name) const {
  const Setting* const entry = find(name);
  if (entry == nullptr) fail("the key '{}' is missing.", name);
  return *entry;
}

void Setting::set(Setting entry) {
  const std::optional<size_t> position = position_of(keys(), entry.key);
  kind = Kind::map;
  (position ? items[*position] : items.emplace_back()) = std::move(entry);
}

void Setting::erase(std::string_view name) {
  std::erase_if(items, [&](const Setting& entry) { return entry.key == name; });
}

Setting Setting::renamed(std::string new_key) const {
  Setting copy = *this;
  copy.key = std::move(new_key);
  return copy;
}

Setting Setting::relocated(const std::string& place) const {
  Setting copy = *this;
  copy.where = place;
  for (Setting& item : copy.items) item = item.relocated(place);
  return copy;
}

const std::string& Setting::as_text() const {
  if (kind != Kind::scalar) expected("a single value");
  return text;
}

double Setting::as_number(double least, double most) const {
  const std::optional<double> number = parse_number(text);
  if (!number) expected("a number");
  if (*number < least) expected(fmt::format("a number of at least {}", least));
  if (*number > most) expected(fmt::format("a number of at most {}", most));
  return *number;
}

size_t Setting::as_count(size_t least, size_t most) const {
  const std::optional<double> number = parse_number(text);
  if (!number || *number != std::floor(*number)) expected("a whole number");
  return static_cast<size_t>(as_number(static_cast<double>(least), static_cast<double>(most)));
}

bool Setting::as_flag() const {
  const std::string word = lower_case(text);
  if (word != "true" && word != "false" && word != "yes" && word != "no") expected("true or false");
  return word == "true" || word == "yes";
}

size_t Setting::as_choice(const Names& choices) const {
  const std::optional<size_t> position = position_of(choices, as_text());
  if (!position) fail("found '{}'. {}", text, suggest(text, choices));
  return *position;
}

std::vector<Setting> Setting::as_list() const {
  if (kind == Kind::empty) expected("a value or a list");
  return kind == Kind::list ? items : std::vector{*this};
}

Names Setting::as_names() const {
  Names names;
  for (const Setting& item : as_list()) names.push_back(item.as_text());
  return names;
}

std::string Setting::canonical() const {
  if (kind == Kind::scalar) {
    const std::optional<double> number = parse_number(text);
    // 007 may be a name, so only numbers with a point or an exponent are respelt.
    const bool respell = number && text.find_first_of(".eE") != std::string::npos;
    return fmt::format("{:?}", respell ? fmt::format("{}", *number) : text);
  }
  Names parts;
  for (const Setting& item : items) {
    parts.push_back(is_map() ? fmt::format("{:?}: {}", item.key, item.canonical()) : item.canonical());
  }
  if (kind == Kind::list) return fmt::format("[{}]", fmt::join(parts, ", "));
  std::ranges::sort(parts);
  return fmt::format("{{{}}}", fmt::join(parts, ", "));
}

}  // namespace phenoproof
