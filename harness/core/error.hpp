#pragma once

#include <fmt/format.h>

#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace phenoproof {

/// A fault in what the user gave us. The command line turns it into exit status 2.
class InputError : public std::runtime_error {
 public:
  template <class... Args>
  explicit InputError(fmt::format_string<Args...> message, Args&&... args)
      : std::runtime_error(fmt::format(message, std::forward<Args>(args)...)) {}
};

/// A step's failure, with a log that is kept whole beside the results.
class StepFailure : public std::runtime_error {
 public:
  StepFailure(const std::string& message, std::string full_log)
      : std::runtime_error(message), log(std::move(full_log)) {}

  std::string log;
};

/// "The nearest is 'x'. Valid: a, b, x." for a name that is not among `valid`.
std::string suggest(std::string_view found, const std::vector<std::string>& valid);

}  // namespace phenoproof
