#include "harness/core/error.hpp"

#include <algorithm>
#include <numeric>

#include "harness/core/text.hpp"

namespace phenoproof {
namespace {

size_t edit_distance(std::string_view from, std::string_view to) {
  std::vector<size_t> costs(to.size() + 1);
  std::ranges::iota(costs, size_t{0});
  for (const char letter : from) {
    size_t diagonal = costs[0]++;
    for (size_t j = 1; j <= to.size(); ++j) {
      const size_t substituted = diagonal + (letter == to[j - 1] ? 0 : 1);
      diagonal = costs[j];
      costs[j] = std::min({substituted, costs[j] + 1, costs[j - 1] + 1});
    }
  }
  return costs.back();
}

}  // namespace

std::string suggest(std::string_view found, const std::vector<std::string>& valid) {
  if (valid.empty()) return "There are none to choose from.";
  const std::string wanted = lower_case(found);
  const auto distance = [&](const std::string& name) {
    const std::string candidate = lower_case(name);
    const bool contains = candidate.contains(wanted);
    return std::pair(contains && wanted.size() > 2 ? 1 : edit_distance(wanted, candidate), candidate.size());
  };
  const auto nearest = std::ranges::min_element(valid, {}, distance);
  return fmt::format("The nearest is '{}'. Valid: {}.", *nearest, list_some(valid, 20));
}

}  // namespace phenoproof
