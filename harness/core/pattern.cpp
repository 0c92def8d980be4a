#include "harness/core/pattern.hpp"

#include <unicode/regex.h>

#include "harness/core/error.hpp"

namespace phenoproof {

struct Pattern::Matcher {
  Matcher(const icu::UnicodeString& expression, UErrorCode& status) : regex(expression, 0, status) {}

  icu::RegexMatcher regex;
};

Pattern::Pattern(std::string_view expression) {
  // In units of 10,000 steps.
  constexpr int32_t most_work = 2000;
  UErrorCode status = U_ZERO_ERROR;
  matcher_ = std::make_shared<Matcher>(icu::UnicodeString::fromUTF8(expression), status);
  if (U_FAILURE(status) != 0)
    throw InputError("'{}' is not a regular expression ({}).", expression, u_errorName(status));
  matcher_->regex.setTimeLimit(most_work, status);
}

bool Pattern::is_found_in(std::string_view text) const {
  const icu::UnicodeString wide = icu::UnicodeString::fromUTF8(text);
  UErrorCode status = U_ZERO_ERROR;
  const bool found = matcher_->regex.reset(wide).find(status) != 0;
  if (U_FAILURE(status) != 0)
    throw InputError("the regular expression takes too long on a value that begins '{}'.",
                     text.substr(0, 30));
  return found;
}

}  // namespace phenoproof
