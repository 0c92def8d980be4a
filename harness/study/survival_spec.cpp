#include "harness/study/survival_spec.hpp"

#include <cmath>

#include "harness/data/number_reader.hpp"
#include "harness/study/outcome_spec.hpp"
#include "harness/study/study_keys.hpp"

namespace phenoproof {
namespace {

// 1, 0, or NaN for what does not say. cBioPortal writes 1:DECEASED.
double event_flag(const std::string& text) {
  const std::string word = text.substr(0, text.find(':'));
  const auto is_among = [&](const Names& words) {
    return std::ranges::any_of(words, [&](const std::string& own) { return same_label(own, word); });
  };
  return is_among({"1", "true", "yes", "dead", "deceased", "event"})     ? 1
         : is_among({"0", "false", "no", "alive", "living", "censored"}) ? 0
                                                                         : kMissing;
}

Numbers events_by_level(const Setting& event, const Column& column) {
  Numbers flags;
  if (event.is_map()) {
    const ValueTest test(event.at("is"));
    for (const bool passes : test.passing(column)) flags.push_back(passes ? 1 : 0);
    if (mean(flags) == 0)
      event.at("is").fail("no row has this value. {}", suggest(event.at("is").text, column.levels()));
    return flags;
  }
  for (const std::string& level : column.levels()) {
    if (std::isnan(flags.emplace_back(event_flag(level))) && !means_missing(level))
      event.fail(
          "expected 1 for an event and 0 for none, found '{}'. Say which values are events: {{column: {}, "
          "is: [...]}}.",
          level, event.text);
  }
  return flags;
}

Numbers places_in_order(const Setting& order, const Column& column) {
  const Names names = order.as_names();
  Numbers places(column.size(), kMissing);
  for (size_t row = 0; row < column.size(); ++row) {
    if (column.missing(row)) continue;
    const auto found =
        std::ranges::find_if(names, [&](const std::string& name) { return same_label(name, column[row]); });
    if (found == names.end()) order.fail("the column also has the value '{}'.", column[row]);
    places[row] = static_cast<double>(found - names.begin()) + 1;
  }
  return places;
}

}  // namespace

void OutcomeSpec::check_survival() const {
  setting_.allow_keys(names_of(kSurvivalKeys));
  setting_.at("time").as_text();
  if (const Setting& event = setting_.at("event"); event.is_map()) {
    event.allow_keys({"column", "is"});
    event.at("column").as_text();
    const ValueTest checked(event.at("is"));
  }
  if (const Setting* horizons = setting_.find("horizons")) {
    for (const Setting& horizon : horizons->as_list()) horizon.as_number(0);
  }
  if (const Setting* cut = setting_.find("cut")) cut->as_number(0.01, 0.99);
  if (const Setting* ties = setting_.find("ties")) ties->as_choice({"efron", "breslow"});
}

Outcomes OutcomeSpec::read_survival(const Cohort& cohort, const Indices& rows) const {
  const Setting& time = setting_.at("time");
  const Setting& event = setting_.at("event");
  const Numbers times = numbers_in(find_column(cohort, time).select(rows), time.where);
  const Column& events = find_column(cohort, event.is_map() ? event.at("column") : event);
  const Numbers flags = events_by_level(event, events);
  Outcomes outcomes{{kind_, {}}, Numbers(cohort.cells.size(), kMissing)};
  for (size_t i = 0; i < rows.size(); ++i) {
    if (times[i] < 0)
      time.fail("the patient '{}' has a negative time, {}.", cohort.patients[rows[i]], times[i]);
    if (events.missing(rows[i]) || means_missing(events[rows[i]])) continue;
    outcomes.values[rows[i]] = follow_up(times[i], flags[events.codes()[rows[i]]] == 1);
  }
  return outcomes;
}

Survival survival_of(const Numbers& follow_ups) {
  Survival survival;
  for (const double value : follow_ups) {
    survival.times.push_back(std::abs(value));
    survival.events.push_back(had_event(value));
  }
  return survival;
}

FeatureTable adjustment_terms(const Setting& outcome, const Cohort& cohort, const Indices& rows) {
  FeatureTable terms;
  for (const Setting& term :
       outcome.find("adjust") != nullptr ? outcome.at("adjust").as_list() : std::vector<Setting>{}) {
    if (term.is_map()) {
      for (const Setting& order : term.entries()) {
        terms.names.push_back(order.key);
        terms.values.push_back(places_in_order(order, find_column(cohort, order.key, order).select(rows)));
      }
      continue;
    }
    const Column column = find_column(cohort, term).select(rows);
    const Names categories = categories_of(column);
    const std::vector<Numbers> coded =
        as_predictors(column, categories, fmt::format("{}: column '{}'", term.where, term.text));
    for (size_t k = categories.empty() ? 0 : 1; k < coded.size(); ++k) {
      terms.names.push_back(categories.empty() ? term.text : term.text + "=" + categories[k]);
      terms.values.push_back(coded[k]);
    }
  }
  return terms;
}

}  // namespace phenoproof
