#include "reports/document.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>

namespace phenoproof {
namespace {

std::string one_line(std::string_view text) {
  std::string line = printable(text);
  std::ranges::replace(line, '\n', ' ');
  return line;
}

std::string escape_markdown(std::string_view text) {
  const std::string line = one_line(text);
  const auto in_word = [&](size_t i) {
    return i < line.size() && std::isalnum(static_cast<unsigned char>(line[i])) != 0;
  };
  std::string escaped;
  for (size_t i = 0; i < line.size(); ++i) {
    const bool emphasis = line[i] == '_' && !(in_word(i - 1) && in_word(i + 1));
    const bool block = i == 0 && line.size() > 1 && std::string_view("#+-").contains(line[0]) && !in_word(1);
    if (emphasis || block || std::string_view("\\`*[]<>|&~$").contains(line[i])) escaped += '\\';
    escaped += line[i];
  }
  return escaped;
}

template <class Escape>
std::vector<Names> padded(std::vector<Names> table, const Escape& escape) {
  std::vector<size_t> widths(table.empty() ? 0 : table[0].size());
  for (Names& row : table) {
    row.resize(widths.size());
    for (size_t j = 0; j < row.size(); ++j) {
      row[j] = escape(row[j]);
      widths[j] = std::max(widths[j], row[j].size());
    }
  }
  for (Names& row : table) {
    for (size_t j = 0; j < row.size(); ++j) row[j] = fmt::format("{:{}}", row[j], widths[j]);
  }
  return table;
}

bool is_empty(const Section& section) { return section.bullets.empty() && section.table.size() < 2; }

}  // namespace

std::string as_markdown(const Document& document) {
  std::string text = fmt::format("# {}\n", escape_markdown(document.title));
  for (const Section& section : document.sections) {
    if (is_empty(section)) continue;
    text += fmt::format("\n## {}\n\n", escape_markdown(section.heading));
    for (const std::string& bullet : section.bullets) text += fmt::format("- {}\n", escape_markdown(bullet));
    if (section.table.size() > 1) {
      std::vector<Names> table = padded(section.table, escape_markdown);
      Names rule;
      for (const std::string& name : table[0]) rule.emplace_back(std::max<size_t>(name.size(), 1), '-');
      table.insert(table.begin() + 1, rule);
      if (!section.bullets.empty()) text += '\n';
      for (const Names& row : table) text += fmt::format("| {} |\n", fmt::join(row, " | "));
    }
    if (!section.legend.empty()) text += fmt::format("\n{}\n", escape_markdown(section.legend));
  }
  return text;
}

std::string as_terminal_text(const Document& document) {
  std::string text;
  for (const Section& section : document.sections) {
    if (is_empty(section) || !section.on_terminal) continue;
    text += fmt::format("\n{}\n", one_line(section.heading));
    for (const std::string& bullet : section.bullets) text += fmt::format("  - {}\n", one_line(bullet));
    if (section.table.size() < 2) continue;
    for (const Names& row : padded(section.table, one_line)) {
      const std::string line = fmt::format("  {}", fmt::join(row, "  "));
      text += line.substr(0, line.find_last_not_of(' ') + 1) + '\n';
    }
  }
  return text;
}

}  // namespace phenoproof
