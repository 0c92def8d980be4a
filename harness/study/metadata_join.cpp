#include "harness/study/metadata_join.hpp"

#include <cctype>
#include <unordered_map>

#include "harness/core/unicode.hpp"

namespace phenoproof {
namespace {

// What R's make.names does to a column name.
std::string as_r_writes(const std::string& original) {
  std::string name = original;
  for (char& letter : name) {
    if (std::isalnum(static_cast<unsigned char>(letter)) == 0 && letter != '_' && (letter & 0x80) == 0)
      letter = '.';
  }
  return !name.empty() && std::isdigit(static_cast<unsigned char>(name[0])) != 0 ? "X" + name : name;
}

struct Matching {
  /// For each name, the key that it matches, or kAbsent.
  Indices keys;
  size_t found = 0;
  size_t repaired = 0;
  size_t recased = 0;
};

// Matches the names and keys that are still free and have the same spelling, where that pairs them one to
// one.
size_t match_alike(const Names& names, const Names& keys, std::string (*spelling)(const std::string&),
                   Matching& matching) {
  if (matching.found == std::min(names.size(), keys.size())) return 0;
  const Indices taken = invert(matching.keys, keys.size());
  std::unordered_map<std::string, std::pair<Indices, Indices>> alike;
  for (uint32_t key = 0; key < taken.size(); ++key) {
    if (taken[key] == kAbsent) alike[spelling(keys[key])].second.push_back(key);
  }
  for (uint32_t i = 0; i < names.size(); ++i) {
    const auto entry = matching.keys[i] == kAbsent ? alike.find(spelling(names[i])) : alike.end();
    if (entry != alike.end()) entry->second.first.push_back(i);
  }
  const size_t before = matching.found;
  for (const auto& [text, sides] : alike) {
    if (sides.first.size() != 1 || sides.second.size() != 1) continue;
    matching.keys[sides.first[0]] = sides.second[0];
    ++matching.found;
  }
  return matching.found - before;
}

// Exact matches first, then as R would have written them, then whatever their letter case.
Matching match_names(const Names& names, const Names& sorted_keys) {
  Matching matching{Indices(names.size(), kAbsent)};
  for (size_t i = 0; i < names.size(); ++i) {
    const auto key = std::ranges::lower_bound(sorted_keys, names[i]);
    if (key == sorted_keys.end() || *key != names[i]) continue;
    matching.keys[i] = static_cast<uint32_t>(key - sorted_keys.begin());
    ++matching.found;
  }
  matching.repaired = match_alike(names, sorted_keys, as_r_writes, matching);
  matching.recased =
      match_alike(names, sorted_keys, [](const std::string& name) { return folded(name); }, matching);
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
  if (!metadata.by && spec.find("files") != nullptr && cohort.metadata.contains("file"))
    targets.push_back({"file", cohort.metadata.at("file")});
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

enum class Trust { none, last_resort, full };

// Numbers match by accident (row numbers, ages, donor 3), so a column of them is a key only if named as one.
// A first column may still be one, but a table's own row numbers only if they cover every cell.
Trust trust_in(const MetadataFile& file, const CohortSpec& spec, const Join& join) {
  const Names& levels = file.table.columns[join.key].levels();
  const std::string& header = file.table.header[join.key];
  const auto is_column_of = [&](const std::string& unit) {
    return spec.find(unit) != nullptr && spec.find(unit)->text == header;
  };
  if (file.spec.key || (file.spec.by && join.key == 0) || is_column_of(join.target.unit) ||
      !std::ranges::all_of(levels, [](const std::string& level) { return parse_number(level).has_value(); }))
    return Trust::full;
  const bool covers_cells = join.target.unit == "cell" && join.cells_matched == join.rows.size();
  return join.key == 0 && (!header.empty() || covers_cells) ? Trust::last_resort : Trust::none;
}

// A table of cells also has their samples, which it repeats.
bool has_each_key_once(const MetadataFile& file, const Join& join) {
  const Column& keys = file.table.columns[join.key];
  return keys.levels().size() + static_cast<size_t>(std::ranges::count(keys.codes(), kAbsent)) == keys.size();
}

// Row numbers pair the rows by position, which a column that both sides have can disprove.
void check_numbered_rows(const MetadataFile& file, const Join& join, const Cohort& cohort) {
  for (size_t j = 1; j < file.table.header.size() && file.table.header[join.key].empty(); ++j) {
    const Column& numbers = file.table.columns[join.key];
    if (file.table.columns[j].levels() == numbers.levels() &&
        file.table.columns[j].codes() != numbers.codes()) {
      file.spec.path.fail(
          "both its row numbers and its column '{}' match cohort '{}', in different orders. Name one as "
          "'key'.",
          file.table.header[j], cohort.name);
    }
    const auto own = cohort.metadata.find(file.table.header[j]);
    if (own == cohort.metadata.end()) continue;
    const Column joined = file.table.columns[j].select(join.rows);
    if (joined.levels() == own->second.levels() && joined.codes() != own->second.codes()) {
      file.spec.path.fail(
          "only its row numbers match cohort '{}', and by those the two disagree in column '{}'. Name the "
          "cohort's rows by a column that the table has.",
          cohort.name, own->first);
    }
  }
}

// Numbers that fit several units could stand for any, unless there is one for each cell.
bool leave_no_doubt(const std::vector<Join>& joins) {
  if (joins.empty()) return false;
  return joins[0].matching.found == joins[0].rows.size() ||
         std::ranges::all_of(joins, [&](const Join& join) { return join.rows == joins[0].rows; });
}

Join choose_join(const MetadataFile& file, const CohortSpec& spec, const Cohort& cohort) {
  const std::vector<Target> targets = possible_targets(file.spec, spec, cohort);
  const Indices keys = possible_keys(file);
  std::vector<Join> by_number;
  // The finest unit that matches at all is the one the table describes.
  for (const Target& target : targets) {
    Join best;
    for (const uint32_t key : keys) {
      if (best.matching.found == file.table.columns[0].size() || best.cells_matched == cohort.cells.size())
        break;
      Join join = make_join(target, file.table.columns[key], key);
      const Trust trust = join.cells_matched > best.cells_matched ? trust_in(file, spec, join) : Trust::none;
      if (trust == Trust::full) {
        best = std::move(join);
      } else if (trust == Trust::last_resort) {
        by_number.push_back(std::move(join));
      }
    }
    if (best.cells_matched > 0 && (by_number.empty() || has_each_key_once(file, best))) return best;
  }
  if (leave_no_doubt(by_number)) {
    check_numbered_rows(file, by_number[0], cohort);
    return by_number[0];
  }
  Names sides;
  for (const Target& target : targets)
    sides.push_back(fmt::format("{}s {}", target.unit, list_some(target.names.levels(), 3)));
  file.spec.path.fail(
      "no row matches cohort '{}' by name. The table's column '{}' has {}; the cohort has {}. "
      "'key' names the table's column, and 'by' what it is matched to. Numbers can match by accident, so "
      "they need one of the two.",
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

// P1 and p1 would count as two patients, and could fall on both sides of a split.
void note_case_twins(const Column& column, const std::string& name, const std::string& path, Names& notes) {
  std::unordered_map<std::string, const std::string*> seen;
  for (const std::string& level : column.levels()) {
    const auto [twin, is_new] = seen.try_emplace(folded(level), &level);
    if (is_new) continue;
    notes.push_back(
        fmt::format("Column '{}' of {} has both '{}' and '{}', which are taken to differ. If they are "
                    "the same, spell them alike.",
                    name, path, *twin->second, level));
    return;
  }
}

}  // namespace

size_t MetadataFile::matches(const Names& names) const {
  size_t most = 0;
  for (const uint32_t key : possible_keys(*this)) {
    const Names& levels = table.columns[key].levels();
    if (std::min(levels.size(), names.size()) > most) most = std::max(most, match_names(names, levels).found);
  }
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
  if (join.matching.recased > 0) {
    notes.push_back(fmt::format("{} matched {} only after ignoring letter case.",
                                count_of(join.matching.recased, join.target.unit + " name"), path));
  }
  for (const std::string_view unit : {"sample", "patient"}) {
    const Setting* const column = spec.find(unit);
    if (const auto j = column != nullptr ? position_of(file.table.header, column->text) : std::nullopt)
      note_case_twins(file.table.columns[*j], column->text, path, notes);
  }
  for (size_t j = 0; j < file.table.header.size(); ++j) {
    const std::string& name = file.table.header[j];
    if (name.empty()) continue;
    Column joined = file.table.columns[j].select(join.rows);
    const size_t first = *position_of(file.table.header, name);
    const Column namesake = first != j ? file.table.columns[first].select(join.rows) : Column();
    if (first != j && (namesake.codes() != joined.codes() || namesake.levels() != joined.levels())) {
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
