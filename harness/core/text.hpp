#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace phenoproof {

using Names = std::vector<std::string>;

std::string lower_case(std::string_view text);

/// Without spaces, tabs, line ends and no-break spaces at either end.
std::string_view trim(std::string_view text);

/// The trimmed parts between any of the separators, without the empty ones.
Names split_words(std::string_view text, std::string_view separators);

/// Valid UTF-8, with control characters, which could command a terminal, turned into spaces. Line ends are
/// kept.
std::string printable(std::string_view text);

/// The whole text as a finite number, if it is one.
std::optional<double> parse_number(std::string_view text);

/// "a, b, c and 7 more".
std::string list_some(const Names& names, size_t most = 5);

/// "a, b and c".
std::string list_in_words(const Names& names, size_t most = 100);

/// "1 cell", "6,350 cells".
std::string count_of(size_t count, std::string_view noun);

std::optional<size_t> position_of(const Names& names, std::string_view name);

}  // namespace phenoproof
