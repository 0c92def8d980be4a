#pragma once

#include "harness/core/files.hpp"
#include "harness/expression/scale_check.hpp"

namespace phenoproof {

struct MatrixLook {
  /// As a cohort's `matrix`; empty if the input has only one.
  std::string name;
  /// Nothing if it holds no plain numbers, or is some feature type of another.
  std::optional<ValueProfile> profile;
  /// Otherwise the profile is of its first values.
  bool read_whole = false;
};

/// Each matrix that an input offers, judged by its first stored values so that its size does not matter.
std::vector<MatrixLook> skim_matrices(const Path& path);

/// The first, unless its genes' levels are lost and another's are not.
size_t choose_matrix(const std::vector<MatrixLook>& looks);

/// A scale that the values do not contradict.
Scale guess_scale(const ValueProfile& profile, size_t genes, bool is_bulk);

}  // namespace phenoproof
