#pragma once

#include "harness/data/table.hpp"
#include "harness/io/setting.hpp"

namespace phenoproof {

/// The columns that say whose a row is. Each is empty if there is none.
struct Units {
  std::string sample;
  std::string patient;
};

/// Fills in those that are not given. Where there is only a patient column, each patient is one sample.
Units guess_units(const Table& metadata, Units given);

/// Empty if there is none.
std::string guess_cell_type(const Table& metadata);

/// Whether no group has two values.
bool is_constant_within(const Column& values, const Column& groups);

struct OutcomeGuess {
  /// As a cohort's `outcome`.
  Setting setting;
  Names columns;
  /// What was guessed, and on what grounds.
  std::string caveat;
};

/// The likeliest first. `named` is the user's choice of column, or empty.
std::vector<OutcomeGuess> guess_outcomes(const Table& metadata, const Units& units, const std::string& named);

/// A list of the values, or the value if there is only one.
Setting one_or_list(const std::string& key, const Names& values);

}  // namespace phenoproof
