#include "harness/study/cell_filter.hpp"

#include <fmt/ranges.h>

#include <cmath>

#include "harness/core/pattern.hpp"
#include "harness/data/number_reader.hpp"

namespace phenoproof {
namespace {

std::vector<bool> matching_levels(const Setting& rule, const Names& levels) {
  const std::string& expression = rule.as_text();
  try {
    const Pattern pattern(expression);
    std::vector<bool> found;
    for (const std::string& level : levels) found.push_back(pattern.is_found_in(level));
    return found;
  } catch (const InputError& error) {
    rule.fail("{}", error.what());
  }
}

bool names_level(const Setting& value, const std::string& level) {
  const std::optional<double> number = parse_number(value.text);
  // Donors 1.1 and 1.10 differ, so a number is matched by value only to a whole number.
  return same_label(value.text, level) && (!number || value.text == level || *number == std::floor(*number));
}

bool listed(const Setting& values, const std::string& level) {
  const std::vector<Setting> items = values.as_list();
  return std::ranges::any_of(items, [&](const Setting& item) { return names_level(item, level); });
}

}  // namespace

const Column& find_column(const Cohort& cohort, const std::string& name, const Setting& place) {
  const auto found = cohort.metadata.find(name);
  if (found != cohort.metadata.end()) return found->second;
  place.fail("cohort '{}' has no column '{}'. {}", cohort.name, name,
             suggest(name, column_names(cohort.metadata)));
}

ValueTest::ValueTest(Setting setting) : setting_(std::move(setting)) {
  if (!setting_.is_map()) {
    if (setting_.as_names().empty()) setting_.fail("expected at least one value, found an empty list.");
    return;
  }
  setting_.allow_keys({"matches", "not", "min", "max"});
  for (const Setting& rule : setting_.entries()) {
    if (rule.key == "matches") matching_levels(rule, {});
    if (rule.key == "not") rule.as_names();
    if (rule.key == "min" || rule.key == "max") rule.as_number();
  }
}

std::vector<bool> ValueTest::passing(const Column& column) const {
  const Names& levels = column.levels();
  std::vector<bool> passes(levels.size(), true);
  const auto require = [&](const auto& test) {
    for (size_t i = 0; i < levels.size(); ++i) passes[i] = passes[i] && test(i);
  };
  if (!setting_.is_map()) {
    require([&](size_t i) { return listed(setting_, levels[i]); });
    return passes;
  }
  for (const Setting& rule : setting_.entries()) {
    if (rule.key == "matches") {
      require([found = matching_levels(rule, levels)](size_t i) { return found[i]; });
    } else if (rule.key == "not") {
      require([&](size_t i) { return !listed(rule, levels[i]); });
    } else {
      const std::vector<double> numbers = numbers_in(Column(levels), rule.where);
      require([&](size_t i) {
        return rule.key == "min" ? numbers[i] >= rule.as_number() : numbers[i] <= rule.as_number();
      });
    }
  }
  return passes;
}

std::vector<Setting> ValueTest::unmatched(const Column& column) const {
  const Setting* const list = setting_.is_map() ? setting_.find("not") : &setting_;
  std::vector<Setting> values = list != nullptr ? list->as_list() : std::vector<Setting>{};
  std::erase_if(values, [&](const Setting& value) {
    return std::ranges::any_of(column.levels(),
                               [&](const std::string& level) { return names_level(value, level); });
  });
  return values;
}

std::string ValueTest::describe() const {
  if (!setting_.is_map()) return fmt::format("{}", fmt::join(setting_.as_names(), "/"));
  Names parts;
  for (const Setting& rule : setting_.entries())
    parts.push_back(fmt::format("{} {}", rule.key, fmt::join(rule.as_names(), "/")));
  return fmt::format("{}", fmt::join(parts, " "));
}

CellFilter::CellFilter(const Setting& setting) : setting_(setting) {
  for (const Setting& entry : setting.entries()) tests_.emplace_back(entry);
}

Indices CellFilter::apply(const Cohort& cohort, Indices rows) const {
  for (const ValueTest& test : tests_) {
    const std::string& name = test.setting().key;
    const Column& column = find_column(cohort, name, test.setting());
    for (const Setting& value : test.unmatched(column)) {
      value.fail("column '{}' of cohort '{}' has no value '{}'. {}", name, cohort.name, value.text,
                 suggest(value.text, column.levels()));
    }
    const std::vector<bool> passes = test.passing(column);
    std::erase_if(rows, [&](uint32_t row) { return column.missing(row) || !passes[column.codes()[row]]; });
    if (rows.empty())
      test.setting().fail("no cell of cohort '{}' is left. The column has: {}.", cohort.name,
                          list_some(column.levels(), 20));
  }
  return rows;
}

}  // namespace phenoproof
