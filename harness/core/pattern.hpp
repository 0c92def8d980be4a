#pragma once

#include <memory>
#include <string_view>

namespace phenoproof {

/// A regular expression in ICU's syntax, for one thread. Its work is bounded, whatever a user writes.
class Pattern {
 public:
  /// Throws an InputError that says what is wrong with it.
  explicit Pattern(std::string_view expression);

  /// Throws an InputError if the search would take too long.
  bool is_found_in(std::string_view text) const;

 private:
  struct Matcher;
  std::shared_ptr<Matcher> matcher_;
};

}  // namespace phenoproof
