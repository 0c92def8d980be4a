#include "reports/junit.hpp"

#include <fmt/ranges.h>

#include <map>
#include <pugixml.hpp>
#include <sstream>

#include "reports/document.hpp"

namespace phenoproof {
namespace {

const char* element_for(const ExpectationRow& row) {
  if (row.outcome == kMet || row.outcome == kReproduced) return nullptr;
  if (row.outcome == kNotMet) return "failure";
  return row.outcome == kUnmatched || row.source.empty() ? "error" : "skipped";
}

}  // namespace

std::string as_junit(const Results& results) {
  std::vector<ExpectationRow> cases = results.expectations;
  if (!results.metrics.empty()) {
    cases.insert(cases.begin(), {"every step ran", results.failures.empty() ? kMet : kUnmatched,
                                 fmt::format("{}", fmt::join(results.failures, "; ")), ""});
  }
  pugi::xml_document document;
  pugi::xml_node suite = document.append_child("testsuites").append_child("testsuite");
  suite.append_attribute("name") = printable(results.study).c_str();
  std::map<std::string, unsigned> counts;
  for (const ExpectationRow& row : cases) {
    pugi::xml_node test = suite.append_child("testcase");
    test.append_attribute("classname") = printable(results.study).c_str();
    test.append_attribute("name") =
        printable(row.source.empty() ? row.expectation : fmt::format("{} [{}]", row.expectation, row.source))
            .c_str();
    const std::string message = printable(row.found.empty() ? row.outcome : row.outcome + ": " + row.found);
    if (const char* element = element_for(row)) {
      ++counts[element];
      test.append_child(element).append_attribute("message") = message.c_str();
    }
    test.append_child("system-out").text() = message.c_str();
  }
  suite.append_attribute("tests") = cases.size();
  suite.append_attribute("failures") = counts["failure"];
  suite.append_attribute("errors") = counts["error"];
  suite.append_attribute("skipped") = counts["skipped"];
  std::ostringstream text;
  document.save(text, "  ");
  return std::move(text).str();
}

}  // namespace phenoproof
