#pragma once

#include <optional>

#include "harness/core/text.hpp"

// What the name of a column suggests.

namespace phenoproof {

/// In lower case. "bestResponse_v2" gives best, response and v2.
Names words_of(std::string_view name);

/// The words run together, so that "Non-responder" and "NonResponder" are alike.
std::string squeezed(std::string_view name);

/// The position of the first of `words` that the name has.
std::optional<size_t> first_word_among(std::string_view name, const Names& words);

/// Lower is likelier; nothing if the name does not suggest the role.
std::optional<size_t> rank_as_sample(std::string_view name);
std::optional<size_t> rank_as_patient(std::string_view name);
std::optional<size_t> rank_as_cell_type(std::string_view name);
std::optional<size_t> rank_as_outcome(std::string_view name);

/// The outcomes ranked below this are how a patient fared, and the rest what they had or were given.
inline constexpr size_t kClinicalOutcomes = 7;

bool suggests_time(std::string_view name);
bool suggests_event(std::string_view name);
/// Sex, batch and the like, which are seldom what a study is about.
bool suggests_nuisance(std::string_view name);
/// Any of these, so that a column of numbers is no feature.
bool suggests_metadata(std::string_view name);

}  // namespace phenoproof
