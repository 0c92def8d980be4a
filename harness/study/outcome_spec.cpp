#include "harness/study/outcome_spec.hpp"

#include <cmath>

#include "harness/data/number_reader.hpp"
#include "harness/study/study_keys.hpp"

namespace phenoproof {

OutcomeSpec::OutcomeSpec(Setting setting) : setting_(std::move(setting)) {
  if (!setting_.is_map()) setting_.fail("expected a map such as {{column: response, positive: R}}.");
  if (setting_.find("time") != nullptr || setting_.find("event") != nullptr) {
    kind_ = OutcomeKind::survival;
    check_survival();
  } else if (setting_.find("view") != nullptr || setting_.find("cohort") != nullptr) {
    kind_ = OutcomeKind::profile;
    setting_.allow_keys({setting_.find("view") != nullptr ? "view" : "cohort"});
    profile_source().as_text();
  } else {
    parse_column();
  }
}

void OutcomeSpec::parse_column() {
  setting_.allow_keys(names_of(kOutcomeKeys));
  const Setting* const one_sided = setting_.find("one_sided");
  if (one_sided != nullptr) one_sided->as_flag();
  setting_.at("column").as_text();
  const Setting* const positive = setting_.find("positive");
  const Setting* const negative = setting_.find("negative");
  const Setting* const continuous = setting_.find("continuous");
  const Setting* const list =
      setting_.find("order") != nullptr ? setting_.find("order") : setting_.find("classes");
  const size_t expected_keys =
      (positive != nullptr && negative != nullptr ? 3U : 2U) + (one_sided != nullptr ? 1U : 0U);
  if (setting_.items.size() != expected_keys ||
      (positive == nullptr && list == nullptr && (continuous == nullptr || !continuous->as_flag()))) {
    setting_.fail(
        "say what the column holds with one of: positive (and perhaps negative), classes, order, or "
        "continuous: true.");
  }
  if (positive != nullptr) {
    kind_ = OutcomeKind::two_classes;
    classes_ = {negative != nullptr ? std::optional(ValueTest(*negative)) : std::nullopt,
                ValueTest(*positive)};
  } else if (list != nullptr) {
    for (const Setting& item : list->as_list()) classes_.emplace_back(ValueTest(item));
    if (classes_.size() < 2) list->fail("expected at least two values, found {}.", classes_.size());
    kind_ = classes_.size() == 2 ? OutcomeKind::two_classes : OutcomeKind::several_classes;
    if (list->key == "order") kind_ = OutcomeKind::ordered;
  }
}

void OutcomeSpec::take_other_level_as_negative(const Column& column, Outcomes& by_level) const {
  const Indices others = indices_where(column.levels().size(), [&](size_t level) {
    return std::isnan(by_level.values[level]) && !means_missing(column.levels()[level]);
  });
  const Names names = pick(column.levels(), others);
  const bool by_rule = classes_[1]->setting().is_map();
  const auto differs = [&](const std::string& name) { return !same_label(name, names[0]); };
  if (!by_rule && std::ranges::any_of(names, differs)) {
    setting_.fail(
        "besides {}, the column has more than one value: {}. Name the other class with 'negative'; values in "
        "neither are then left out.",
        by_level.type.classes[1], list_some(names, 10));
  }
  by_level.type.classes[0] = by_rule || names.empty() ? "other" : names[0];
  for (const uint32_t level : others) by_level.values[level] = 0;
}

Outcomes OutcomeSpec::read_classes(const Column& column) const {
  Outcomes by_level{{kind_, Names(classes_.size())}, std::vector<double>(column.levels().size(), kMissing)};
  for (size_t k = 0; k < classes_.size(); ++k) {
    if (!classes_[k]) continue;
    by_level.type.classes[k] = classes_[k]->describe();
    const std::vector<bool> passes = classes_[k]->passing(column);
    for (const uint32_t level : indices_where(passes.size(), [&](size_t i) { return passes[i]; })) {
      if (!std::isnan(by_level.values[level]))
        setting_.fail("the value '{}' is in two classes.", column.levels()[level]);
      by_level.values[level] = static_cast<double>(kind_ == OutcomeKind::ordered ? k + 1 : k);
    }
  }
  if (!classes_[0]) take_other_level_as_negative(column, by_level);
  if (position_of(by_level.type.classes, "rejected")) {
    setting_.fail(
        "a class cannot be called 'rejected', which is the label of cells that a method leaves out. Write it "
        "as 'Rejected'.");
  }
  if (kind_ == OutcomeKind::ordered) by_level.type.classes.clear();
  return by_level;
}

Outcomes OutcomeSpec::read_profile(const Cohort& cohort, const Indices& rows) const {
  const auto view = cohort.views.find(profile_source().text);
  if (view == cohort.views.end())
    profile_source().fail(
        "cohort '{}' has no such view. Add it under 'views' or, if the rows are summarised from cells, name "
        "another 'cohort'.",
        cohort.name);
  const FeatureTable& table = view->second;
  Outcomes outcomes{{.kind = kind_, .features = table.names},
                    std::vector(cohort.cells.size(), kMissing),
                    std::make_shared<const FeatureTable>(table)};
  for (const uint32_t row : rows) {
    if (std::ranges::any_of(table.values, [&](const auto& feature) { return !std::isnan(feature[row]); }))
      outcomes.values[row] = row;
  }
  if (cohort.samples.select(rows).levels().size() < rows.size())
    setting_.fail(
        "a profile needs one row for each sample. Prepare the cohort with 'fractions' or 'pseudobulk'.");
  return outcomes;
}

Names OutcomeSpec::columns() const {
  Names names;
  for (const std::string_view key : {"column", "time", "event"}) {
    if (const Setting* name = setting_.find(key))
      names.push_back(name->is_map() ? name->at("column").text : name->text);
  }
  return names;
}

Outcomes OutcomeSpec::read(const Cohort& cohort, const Indices& rows) const {
  if (kind_ == OutcomeKind::survival) return read_survival(cohort, rows);
  if (kind_ == OutcomeKind::profile) return read_profile(cohort, rows);
  const Column& whole = find_column(cohort, setting_.at("column"));
  for (const std::optional<ValueTest>& test : classes_) {
    if (!test) continue;
    // Of several values that make up a class, such as CR and PR, a cohort may lack some.
    const std::vector<Setting> absent = test->unmatched(whole);
    if (!absent.empty() && absent.size() == test->setting().as_list().size()) {
      absent[0].fail("column '{}' of cohort '{}' has no value '{}'. {}", setting_.at("column").text,
                     cohort.name, absent[0].text, suggest(absent[0].text, whole.levels()));
    }
  }
  const Column column = whole.select(rows);
  const Outcomes by_level = kind_ == OutcomeKind::continuous
                                ? Outcomes{{kind_, {}}, numbers_in(Column(column.levels()), setting_.where)}
                                : read_classes(column);
  Outcomes outcomes{by_level.type, std::vector<double>(cohort.cells.size(), kMissing)};
  for (size_t i = 0; i < rows.size(); ++i) {
    if (!column.missing(i)) outcomes.values[rows[i]] = by_level.values[column.codes()[i]];
  }
  return outcomes;
}

Names OutcomeSpec::ranks() const {
  Names names;
  for (size_t k = 0; k < classes_.size() && kind_ == OutcomeKind::ordered; ++k)
    names.push_back(classes_[k]->describe());
  return names;
}

Names OutcomeSpec::suspect_values(const Cohort& cohort) const {
  if (classes_.empty()) return {};
  const Column& column = find_column(cohort, setting_.at("column"));
  Indices unclaimed = indices_where(column.levels().size(),
                                    [&](size_t level) { return !means_missing(column.levels()[level]); });
  Names suspects;
  for (const std::optional<ValueTest>& test : classes_) {
    if (!test) return {};
    const std::vector<bool> passes = test->passing(column);
    std::erase_if(unclaimed, [&](uint32_t level) { return passes[level]; });
    for (const Setting& value : test->unmatched(column)) suspects.push_back(value.text);
  }
  return unclaimed.empty() ? Names{} : suspects;
}

}  // namespace phenoproof
