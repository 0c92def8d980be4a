#include "harness/study/metadata_join.hpp"

#include <cctype>
#include <unordered_map>

namespace phenoproof {
namespace {

// What R's make.names does to a column name.
std::string as_r_writes(std::string name) {
  for (char& letter : name) {
    if (std::isalnum(static_cast<unsigned char>(letter)) == 0 && letter != '_') letter = '.';
  }
  return !name.empty() && std::isdigit(static_cast<unsigned char>(name[0])) != 0 ? "X" + name : name;
}

struct Matching {
  /// For each name, the key that it matches, or kAbsent.
  Indices keys;
  size_t found = 0;
  size_t repaired = 0;
};

// Exact matches first. What is left is matched as R would have written it, where that pairs names one to one.
Matching match_names(const Names& names, const Names& sorted_keys) {
  Matching matching{Indices(names.size(), kAbsent)};
  for (size_t i = 0; i < names.size(); ++i) {
    const auto key = std::lower_bound(sorted_keys.begin(), sorted_keys.end(), names[i]);
    if (key == sorted_keys.end() || *key != names[i]) continue;
    matching.keys[i] = static_cast<uint32_t>(key - sorted_keys.begin());
    ++matching.found;
  }
  if (matching.found == std::min(names.size(), sorted_keys.size())) return matching;
  const Indices taken = invert(matching.keys, sorted_keys.size());
  std::unordered_map<std::string, std::pair<Indices, Indices>> alike;
  for (uint32_t key = 0; key < taken.size(); ++key) {
    if (taken[key] == kAbsent) alike[as_r_writes(sorted_keys[key])].second.push_back(key);
  }
  for (uint32_t i = 0; i < names.size(); ++i) {
    if (matching.keys[i] == kAbsent) alike[as_r_writes(names[i])].first.push_back(i);
  }
  for (const auto& [spelling, sides] : alike) {
    if (sides.first.size() != 1 || sides.second.size() != 1) continue;
    matching.keys[sides.first[0]] = sides.second[0];
    ++matching.repaired;
  }
  matching.found += matching.repaired;
  return matching;
}

struct Target {
  std::string unit;
  Column names;
};

std::vector<Target> possible_targets(const MetadataSpec& metadata, const CohortSpec& spec,
                                     const Cohort& cohort) {
  std::vector<Target> targets;
  if (metadata.by.value_or(JoinBy::cell) == JoinBy::cell) targets.push_back({"cell", Column(cohort.cells)});
  const Setting* column = nullptr;
  for (const auto& [by, unit] :
       {std::pair(JoinBy::sample, "sample"), std::pair(JoinBy::patient, "patient")}) {
    if (spec.find(unit) != nullptr) column = spec.find(unit);
    if (metadata.by == by) {
      targets.push_back({unit, column != nullptr ? find_column(cohort, *column) : Column(cohort.cells)});
    } else if (!metadata.by && column != nullptr && cohort.metadata.contains(column->as_text())) {
      targets.push_back({unit, find_column(cohort, *column)});
    }
  }
  return targets;
}

Indices possible_keys(const MetadataFile& file) {
  if (!file.spec.key) return all_indices(file.table.header.size());
  const std::string& key = file.spec.key->as_text();
  const std::optional<size_t> position = position_of(file.table.header, key);
  if (!position)
    file.spec.key->fail("{} has no column '{}'. {}", file.spec.path.text, key,
                        suggest(key, file.table.header));
  return {static_cast<uint32_t>(*position)};
}

struct Join {
  Target target;
  uint32_t key = 0;
  Matching matching;
  /// For each cell, its row of the table, or kAbsent.
  Indices rows;
  size_t cells_matched = 0;
};

Join make_join(const Target& target, const Column& keys, uint32_t key) {
  Join join{target, key, match_names(target.names.levels(), keys.levels()), {}};
  const Indices row_of_key = invert(keys.codes(), keys.levels().size());
  for (const uint32_t name : target.names.codes()) {
    const bool matched = name != kAbsent && join.matching.keys[name] != kAbsent;
    join.rows.push_back(matched ? row_of_key[join.matching.keys[name]] : kAbsent);
    join.cells_matched += matched ? 1 : 0;
  }
  return join;
}

// Numbers match by accident (row numbers, ages, donor 3), so a column of them is a key only if named as one.
bool is_credible(const MetadataFile& file, const CohortSpec& spec, const Join& join) {
  const Names& levels = file.table.columns[join.key].levels();
  const Setting* const unit = join.target.unit == "cell" ? nullptr : spec.find(join.target.unit);
  const std::string& header = file.table.header[join.key];
  return file.spec.key || (unit != nullptr ? unit->text == header : join.key == 0) ||
         !std::all_of(levels.begin(), levels.end(),
                      [](const std::string& level) { return parse_number(level); });
}

Join choose_join(const MetadataFile& file, const CohortSpec& spec, const Cohort& cohort) {
  const std::vector<Target> targets = possible_targets(file.spec, spec, cohort);
  const Indices keys = possible_keys(file);
  // The finest unit that matches at all is the one the table describes.
  for (const Target& target : targets) {
    Join best;
    for (const uint32_t key : keys) {
      if (best.matching.found == file.table.columns[0].size() || best.cells_matched == cohort.cells.size())
        break;
      Join join = make_join(target, file.table.columns[key], key);
      if (join.cells_matched > best.cells_matched && is_credible(file, spec, join)) best = std::move(join);
    }
    if (best.cells_matched > 0) return best;
  }
  Names sides;
  for (const Target& target : targets)
    sides.push_back(fmt::format("{}s {}", target.unit, list_some(target.names.levels(), 3)));
  file.spec.path.fail(
      "no row matches cohort '{}' by name. The table's column '{}' has {}; the cohort has {}. "
      "'key' names the table's column, and 'by' what it is matched to.",
      cohort.name, file.table.header[keys[0]], list_some(file.table.columns[keys[0]].levels(), 3),
      list_some(sides));
}

void check_repeats(const MetadataFile& file, const Join& join) {
  const Column& keys = file.table.columns[join.key];
  const Indices last_row = invert(keys.codes(), keys.levels().size());
  for (size_t row = 0; row < keys.size(); ++row) {
    if (keys.missing(row) || last_row[keys.codes()[row]] == row) continue;
    for (size_t j = 0; j < file.table.columns.size(); ++j) {
      const Column& column = file.table.columns[j];
      const size_t other = last_row[keys.codes()[row]];
      if (column.codes()[row] == column.codes()[other]) continue;
      file.spec.path.fail("the {} '{}' has two rows, and they differ in column '{}': '{}' and '{}'.",
                          join.target.unit, keys[row], file.table.header[j], column[row], column[other]);
    }
  }
}

// The table's values win. Where the two agree, the cohort's own fill the table's gaps.
Column merge(const Column& own, const Column& joined, size_t& conflicts) {
  Names values;
  for (size_t cell = 0; cell < own.size(); ++cell) {
    const bool both = !own.missing(cell) && !joined.missing(cell);
    conflicts += both && own[cell] != joined[cell] ? 1U : 0U;
    values.push_back(joined.missing(cell) ? own[cell] : joined[cell]);
  }
  return conflicts > 0 ? joined : Column(values);
}

}  // namespace

size_t MetadataFile::matches(const Names& names) const {
  size_t most = 0;
  for (const uint32_t key : possible_keys(*this))
    most = std::max(most, match_names(names, table.columns[key].levels()).found);
  return most;
}

void join_metadata(const MetadataFile& file, const CohortSpec& spec, Cohort& cohort, Names& notes) {
  const std::string& path = file.spec.path.text;
  if (file.table.columns.empty() || file.table.columns[0].size() == 0)
    file.spec.path.fail("{} has no rows.", path);
  const Join join = choose_join(file, spec, cohort);
  check_repeats(file, join);
  const size_t unmatched = join.target.names.levels().size() - join.matching.found;
  if (unmatched > 0)
    notes.push_back(fmt::format("{} has no row for {}.", path, count_of(unmatched, join.target.unit)));
  if (join.matching.repaired > 0) {
    notes.push_back(
        fmt::format("{} matched {} only after allowing for R's rewriting of names, such as '-' to '.'.",
                    count_of(join.matching.repaired, join.target.unit + " name"), path));
  }
  for (size_t j = 0; j < file.table.header.size(); ++j) {
    const std::string& name = file.table.header[j];
    if (name.empty()) continue;
    Column joined = file.table.columns[j].select(join.rows);
    const size_t first = *position_of(file.table.header, name);
    if (first != j && file.table.columns[first].select(join.rows).codes() != joined.codes()) {
      file.spec.path.fail("{} has two different columns named '{}'.", path, name);
    }
    if (!cohort.metadata.contains(name)) {
      cohort.metadata[name] = std::move(joined);
    } else if (j != join.key) {
      size_t conflicts = 0;
      cohort.metadata[name] = merge(cohort.metadata[name], joined, conflicts);
      if (conflicts > 0)
        notes.push_back(fmt::format("Column '{}' of {} replaces the one read before it; they differ for {}.",
                                    name, path, count_of(conflicts, "cell")));
    }
  }
}

}  // namespace phenoproof
