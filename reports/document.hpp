#pragma once

#include <string>
#include <vector>

#include "harness/core/text.hpp"

namespace phenoproof {

struct Section {
  std::string heading;
  Names bullets = {};
  /// The first row is the header.
  std::vector<Names> table = {};
  /// How to read it. The terminal goes without.
  std::string legend = {};
  bool on_terminal = true;
};

/// Plain text throughout: a renderer escapes whatever its format would interpret.
struct Document {
  std::string title;
  std::vector<Section> sections;
};

std::string as_markdown(const Document& document);
std::string as_terminal_text(const Document& document);

}  // namespace phenoproof
