#pragma once

#include "harness/core/files.hpp"
#include "harness/data/cohort.hpp"

// A failure leaves a broken file, so write to a PendingFile.

namespace phenoproof {

/// Writes an AnnData file with X as CSR, a few rows at a time. Metadata that holds only numbers is written as
/// numbers.
void write_h5ad(const Path& path, const Dataset& dataset);

/// The same, with the cells and genes in the order of the cohort's file.
void write_h5ad(const Path& path, const Cohort& cohort);

/// A slash would make a group of it.
std::string as_column_name(std::string name);

/// One more column of `obs`: labels or, if there are none, numbers.
struct ObsColumn {
  std::string name;
  Column labels = {};
  std::vector<float> numbers = {};
};

/// Adds columns to an AnnData file in place, and gives their names: one that is taken gains a number.
Names add_obs_columns(const Path& path, const std::vector<ObsColumn>& columns);

}  // namespace phenoproof
