#include "harness/inspect/roles.hpp"

#include "harness/data/number_reader.hpp"
#include "harness/inspect/column_names.hpp"

namespace phenoproof {
namespace {

constexpr size_t kMostClasses = 5;

template <class Rank>
std::string best_column(const Table& metadata, const Rank& rank_of) {
  std::optional<std::pair<size_t, std::string>> best;
  for (const auto& [name, column] : metadata) {
    const std::optional<size_t> rank = column.levels().size() > 1 ? rank_of(name, column) : std::nullopt;
    if (rank && (!best || *rank < best->first)) best = {*rank, name};
  }
  return best ? best->second : "";
}

// One spelling of each value that says something.
Names classes_in(const Column& column) {
  Names classes;
  for (const std::string& level : column.levels()) {
    if (classes.size() > kMostClasses) break;
    const auto same = [&](const std::string& other) { return same_label(level, other); };
    if (!means_missing(level) &&
        !position_of({"unknown", "ne", "notevaluable", "notavailable", "nd", "na"}, squeezed(level)) &&
        level != "." && std::ranges::none_of(classes, same))
      classes.push_back(level == "rejected" ? "Rejected" : level);
  }
  return classes;
}

Names those_among(Names classes, const Names& words) {
  std::erase_if(classes, [&](const std::string& name) {
    return std::ranges::none_of(words, [&](const std::string& word) {
      return same_label(parse_number(name) ? name : squeezed(name), word);
    });
  });
  return classes;
}

Names usual_positives(const Names& classes) {
  return those_among(classes, {"r",
                               "responder",
                               "responders",
                               "response",
                               "responsive",
                               "cr",
                               "pr",
                               "crpr",
                               "prcr",
                               "completeresponse",
                               "partialresponse",
                               "mpr",
                               "pcr",
                               "dcb",
                               "benefit",
                               "sensitive",
                               "yes",
                               "y",
                               "true",
                               "1",
                               "positive",
                               "pos",
                               "case",
                               "disease",
                               "tumor",
                               "tumour",
                               "treated",
                               "stim",
                               "stimulated",
                               "high"});
}

Names usual_negatives(const Names& classes) {
  return those_among(classes, {"nr",
                               "nonresponder",
                               "nonresponders",
                               "nonresponse",
                               "noresponse",
                               "nonresponsive",
                               "sd",
                               "pd",
                               "sdpd",
                               "pdsd",
                               "stabledisease",
                               "progressivedisease",
                               "nonmpr",
                               "nmpr",
                               "ndb",
                               "nobenefit",
                               "resistant",
                               "no",
                               "n",
                               "false",
                               "0",
                               "negative",
                               "neg",
                               "control",
                               "ctrl",
                               "healthy",
                               "normal",
                               "untreated",
                               "unstimulated",
                               "wt",
                               "low"});
}

OutcomeGuess as_classes(const std::string& name, const Names& classes) {
  OutcomeGuess guess{.columns = {name}, .caveat = "check the positive class, which is guessed from its name"};
  guess.setting.set(Setting::scalar("column", name));
  Names positive = usual_positives(classes);
  Names negative = usual_negatives(classes);
  if (classes.size() == 2 && (positive.size() != 1 || negative.size() != 1)) {
    const bool first = positive == Names{classes[0]} || negative == Names{classes[1]};
    if (positive.size() != 1 && negative.size() != 1)
      guess.caveat = "check the positive class, which is arbitrary";
    positive = {classes[first ? 0 : 1]};
    negative = {classes[first ? 1 : 0]};
  }
  // 0, 1 and 2 are grades, not a no and a yes.
  if (positive.empty() || negative.empty() || (classes.size() > 2 && parse_number(positive[0]))) {
    guess.setting.set(one_or_list("classes", classes));
    guess.caveat = "write 'order' for 'classes' if they are ranked";
    return guess;
  }
  guess.setting.set(one_or_list("positive", positive));
  guess.setting.set(one_or_list("negative", negative));
  if (positive.size() + negative.size() < classes.size()) guess.caveat += "; other values are left out";
  return guess;
}

bool holds_only_numbers(const Column& column, double least) {
  NumberReader reader;
  return std::ranges::all_of(column.levels(), [&](const std::string& level) {
    return means_missing(level) || reader.read(level).value_or(kMissing) >= least;
  });
}

std::optional<OutcomeGuess> as_outcome(const std::string& name, const Column& column) {
  const Names classes = classes_in(column);
  if (classes.size() < 2) return {};
  if (classes.size() <= kMostClasses) return as_classes(name, classes);
  if (!holds_only_numbers(column, std::numeric_limits<double>::lowest())) return {};
  OutcomeGuess guess{.columns = {name}, .caveat = "taken as a quantity"};
  guess.setting.set(Setting::scalar("column", name));
  guess.setting.set(Setting::scalar("continuous", "true"));
  return guess;
}

// os_months goes with os_event, and a bare `status` with any time.
std::string event_for(const std::string& time, const Table& metadata) {
  return best_column(metadata, [&](const std::string& name, const Column& column) -> std::optional<size_t> {
    const bool flags = std::ranges::all_of(column.levels(), [](const std::string& level) {
      return means_missing(level) ||
             !those_among({level.substr(0, level.find(':'))},
                          {"0", "1", "true", "false", "dead", "alive", "deceased", "living"})
                  .empty();
    });
    if (!suggests_event(name) || !flags) return {};
    if (words_of(name)[0] == words_of(time)[0]) return 0;
    return suggests_event(words_of(name)[0]) || words_of(name)[0] == "vital" ? std::optional<size_t>(1)
                                                                             : std::nullopt;
  });
}

std::optional<OutcomeGuess> as_survival(const std::string& name, const Table& metadata) {
  const Column& column = metadata.at(name);
  if (!suggests_time(name) || column.levels().size() <= kMostClasses || !holds_only_numbers(column, 0))
    return {};
  const std::string event = event_for(name, metadata);
  if (event.empty()) return {};
  OutcomeGuess guess{.columns = {name, event}, .caveat = "check that 1, true or dead marks the event"};
  guess.setting.set(Setting::scalar("time", name));
  guess.setting.set(Setting::scalar("event", event));
  return guess;
}

// A column with no telling name must at least have two classes, and one for each sample.
std::optional<size_t> rank_of_outcome(const std::string& name, const OutcomeGuess& guess, bool per_sample) {
  constexpr size_t unnamed = 100;
  const bool two_classes = guess.setting.find("positive") != nullptr;
  if (guess.columns.size() == 2) return per_sample ? std::optional(2 * kClinicalOutcomes) : std::nullopt;
  if (guess.setting.find("continuous") != nullptr && rank_as_outcome(name) >= kClinicalOutcomes) return {};
  if (const std::optional<size_t> rank = rank_as_outcome(name))
    return 2 * *rank + 1 + (per_sample ? 0 : 2 * unnamed) +
           (two_classes || *rank < kClinicalOutcomes ? 0 : unnamed / 2);
  if (!two_classes || !per_sample || suggests_metadata(name)) return {};
  return unnamed;
}

}  // namespace

Setting one_or_list(const std::string& key, const Names& values) {
  Setting list{.kind = Setting::Kind::list, .key = key};
  for (const std::string& value : values) list.items.push_back(Setting::scalar("", value));
  return values.size() == 1 ? list.items[0].renamed(key) : list;
}

bool is_constant_within(const Column& values, const Column& groups) {
  Indices seen(groups.levels().size(), kAbsent);
  for (size_t row = 0; row < values.size(); ++row) {
    if (values.missing(row) || groups.missing(row)) continue;
    uint32_t& first = seen[groups.codes()[row]];
    if (first == kAbsent) first = values.codes()[row];
    if (first != values.codes()[row] && !same_label(values.levels()[first], values[row])) return false;
  }
  return true;
}

Units guess_units(const Table& metadata, Units given) {
  if (given.patient.empty())
    given.patient = best_column(metadata, [&](const std::string& name, const Column& column) {
      return given.sample.empty() || is_constant_within(column, metadata.at(given.sample))
                 ? rank_as_patient(name)
                 : std::nullopt;
    });
  if (given.sample.empty())
    given.sample = best_column(metadata, [&](const std::string& name, const Column& column) {
      return given.patient.empty() || is_constant_within(metadata.at(given.patient), column)
                 ? rank_as_sample(name)
                 : std::nullopt;
    });
  if (given.sample.empty()) given.sample = given.patient;
  return given;
}

std::string guess_cell_type(const Table& metadata) {
  return best_column(metadata, [](const std::string& name, const Column& column) {
    return column.levels().size() <= std::min<size_t>(200, column.size() / 2) ? rank_as_cell_type(name)
                                                                              : std::nullopt;
  });
}

std::vector<OutcomeGuess> guess_outcomes(const Table& metadata, const Units& units,
                                         const std::string& named) {
  std::map<std::pair<size_t, std::string>, OutcomeGuess> by_rank;
  for (const auto& [name, column] : metadata) {
    if (named.empty() ? name == units.sample || name == units.patient || rank_as_cell_type(name)
                      : name != named)
      continue;
    std::optional<OutcomeGuess> guess = as_survival(name, metadata);
    if (!guess) guess = as_outcome(name, column);
    if (!guess) continue;
    const bool per_sample = units.sample.empty() || is_constant_within(column, metadata.at(units.sample));
    if (const std::optional<size_t> rank = named.empty() ? rank_of_outcome(name, *guess, per_sample) : 0)
      by_rank[{*rank, name}] = *guess;
  }
  if (!named.empty() && by_rank.empty())
    throw InputError("--outcome: expected numbers or 2 to {} classes, but '{}' has: {}.", kMostClasses, named,
                     list_some(metadata.at(named).levels(), 10));
  std::vector<OutcomeGuess> guesses;
  for (const auto& [rank, guess] : by_rank) guesses.push_back(guess);
  return guesses;
}

}  // namespace phenoproof
