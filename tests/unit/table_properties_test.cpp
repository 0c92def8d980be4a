#include <fmt/format.h>
#include <fmt/ranges.h>
#include <rapidcheck.h>
#include <rapidcheck/detail/TestListenerAdapter.h>

#include <sstream>

#include "harness/core/unicode.hpp"
#include "harness/io/csv_writer.hpp"
#include "harness/io/delimited.hpp"
#include "harness/io/gene_files.hpp"
#include "harness/io/setting.hpp"
#include "harness/io/text_matrix.hpp"
#include "tests/support/support.hpp"
#include "tests/support/workbooks.hpp"

namespace phenoproof {
namespace {

using Rows = std::vector<Names>;

template <class Property>
void expect_always(const Property& property) {
  rc::detail::TestParams parameters;
  parameters.seed = 1;
  parameters.maxSuccess = 500;
  rc::detail::TestListenerAdapter silent;
  const auto result = rc::detail::checkTestable(property, rc::detail::TestMetadata(), parameters, silent);
  std::ostringstream message;
  rc::detail::printResultMessage(result, message);
  EXPECT_TRUE(result.template is<rc::detail::SuccessResult>()) << message.str();
}

size_t any_count(size_t least, size_t most) {
  return *rc::gen::resize(100, rc::gen::inRange(least, most + 1));
}
bool either() { return any_count(0, 1) == 1; }
std::string any_of_these(const Names& choices) { return choices[any_count(0, choices.size() - 1)]; }

std::string any_label() {
  std::string label = "a";
  for (size_t i = any_count(0, 3); i > 0; --i)
    label +=
        any_of_these({"b", "-1", " c", "\u00E9", "\u4E2D", ",d", ";e", "\"f\"", "|g", "\nh", "\ti", "'"});
  return label;
}

std::string replaced(const std::string& text, char letter, const std::string& with) {
  std::string result;
  for (const char own : text) result += own == letter ? with : std::string(1, own);
  return result;
}

// One of the ways in which a table may be saved.
struct SavedAs {
  std::string separator = any_of_these({",", "\t", ";", "|"});
  std::string line_end = any_of_these({"\n", "\r\n", "\r"});
  std::string padding = any_of_these({"", "", " ", "\u00A0"});
  std::string inner_quote = any_of_these({"\"\"", "\\\""});
  bool quotes_all = any_count(0, 3) == 0;
  bool has_corner = either();
  bool ends_rows_with_separator = any_count(0, 3) == 0;

  std::string field(const std::string& text) const {
    if (!quotes_all && text.find_first_of(",;|\t\n\"") == std::string::npos) return padding + text + padding;
    return '"' + replaced(text, '"', inner_quote) + '"';
  }

  std::string bytes(Rows rows) const {
    if (!has_corner) rows[0].erase(rows[0].begin());
    std::string text =
        any_of_these({"", "\uFEFF"}) + any_of_these({"", "# made by hand\n", "Table of results\n\n"});
    for (Names& row : rows) {
      for (std::string& value : row) value = field(value);
      text += fmt::format("{}{}\n", fmt::join(row, separator), ends_rows_with_separator ? separator : "");
      if (any_count(0, 5) == 0) text += any_of_these({"\n", separator + separator + "\n"});
    }
    if (either()) text.pop_back();
    text = replaced(either() ? decomposed(text) : text, '\n', line_end);
    const size_t cut = any_count(0, text.size());
    return either() ? gzip(text.substr(0, cut)) + gzip(text.substr(cut)) : text;
  }
};

Rows any_labels(size_t rows, size_t columns) {
  Rows table(rows, Names(columns));
  for (Names& row : table) std::ranges::generate(row, any_label);
  table[0][0] = "";
  return table;
}

Rows rows_in(const TextTable& table) {
  Rows rows{table.header};
  for (size_t i = 0; i < table.columns[0].size(); ++i) {
    rows.emplace_back();
    for (const Column& column : table.columns) rows.back().push_back(column[i]);
  }
  return rows;
}

std::string any_number() {
  if (either()) return any_of_these({"0", "0", "0", "0.0", "0.00", "-0", "7", "120", "16777217", "+2"});
  const double number = static_cast<double>(any_count(0, 1U << 30U)) / (1U << 20U) - 100;
  const double scaled = number * *parse_number(any_of_these({"1", "1e-3", "1e-9", "1e7"}));
  return fmt::format(fmt::runtime(any_of_these({"{}", "{:.2f}", "{:.15g}", "{:.18e}", "{:.22f}"})), scaled);
}

TEST(SavedTables, ReadBackEqualInAnyDialect) {
  const Scratch folder;
  expect_always([&] {
    const Rows rows = any_labels(any_count(3, 8), any_count(3, 6));
    const std::string bytes = SavedAs().bytes(rows);
    RC_LOG(bytes);
    RC_ASSERT(rows_in(read_text_table(folder.write("t.csv", bytes))) == rows);
  });
}

TEST(SavedTables, MatricesReadBackToTheNearestFloat) {
  const Scratch folder;
  expect_always([&] {
    SavedAs saved;
    const char* const mark = saved.separator != "," && either() ? "," : ".";
    Rows rows{Names{""}};
    for (size_t j = any_count(2, 40); j > 0; --j) rows[0].push_back(fmt::format("c{}", j));
    Dense values(any_count(2, 4));
    for (std::vector<float>& row : values) {
      rows.push_back({any_label()});
      while (rows.back().size() < rows[0].size()) {
        const std::string number = row.empty() ? "0.5" : any_number();
        row.push_back(static_cast<float>(std::strtod(number.c_str(), nullptr)));
        rows.back().push_back(replaced(number, '.', mark));
      }
    }
    const Dataset dataset = read_text_matrix(folder.write("t.csv", saved.bytes(rows)));
    RC_ASSERT(dataset.cells.back() == rows.back()[0]);
    RC_ASSERT(dataset.genes == Names(rows[0].begin() + 1, rows[0].end()));
    RC_ASSERT(dense_from(Matrix(dataset.matrix)) == values);
  });
}

TEST(SavedTables, ACutGzipStreamIsAlwaysRefused) {
  const Scratch folder;
  const std::string whole = gzip("gene,c1,c2\nA,1,2\nB,3,4\n");
  for (size_t length = 2; length < whole.size(); ++length) {
    EXPECT_THAT(error_of([&] { read_text_matrix(folder.write("t.gz", whole.substr(0, length))); }),
                HasSubstr("cut short"));
  }
}

TEST(SavedTables, WorkbooksReadBackEqual) {
  const Scratch folder;
  expect_always([&] {
    const Rows rows = any_labels(any_count(2, 5), any_count(2, 4));
    const size_t margin = any_count(0, 2);
    std::string sheet =
        either() ? R"(<row><c r="A1" t="inlineStr"><is><t>Title</t></is></c></row><row/>)" : "";
    std::string shared;
    size_t count = 0;
    for (const Names& row : rows) {
      sheet += "<row>";
      for (size_t j = 0; j < row.size(); ++j) {
        shared += fmt::format("<si><t>{}</t></si>", either() ? decomposed(row[j]) : row[j] + " ");
        sheet +=
            fmt::format(R"(<c r="{}1" t="s"><v>{}</v></c>)", static_cast<char>('A' + margin + j), count++);
      }
      sheet += "</row>";
    }
    write_workbook(folder / "t.xlsx",
                   {"<w><sheetData>" + sheet + "</sheetData></w>", "<sst>" + shared + "</sst>"});
    RC_ASSERT(rows_in(read_text_table(folder / "t.xlsx")) == rows);
  });
}

TEST(SavedTables, GeneListsAndSetsReadBackEqual) {
  const Scratch folder;
  expect_always([&] {
    const SavedAs saved;
    Names genes;
    Names fields;
    for (size_t i = any_count(1, 9); i > 0; --i) {
      genes.push_back(fmt::format("NKX{}-1", genes.size()));
      fields.push_back(saved.field(genes.back()));
    }
    const std::string list = fmt::format("{}", fmt::join(fields, any_of_these({saved.line_end, ",", "\t"})));
    RC_ASSERT(*read_gene_names(folder.write("l.txt", list)) == genes);
    const std::string set = fmt::format("UP\t\t{}\t{}", fmt::join(fields, "\t"), saved.line_end);
    RC_ASSERT(read_gmt(folder.write("s.gmt", set))[0].genes == genes);
  });
}

TEST(SavedTables, YamlTextReadsBackEqual) {
  expect_always([] {
    const Names labels = any_labels(2, any_count(1, 5))[1];
    Setting list{.kind = Setting::Kind::list};
    for (const std::string& label : labels) list.items.push_back(Setting::scalar("", decomposed(label)));
    RC_ASSERT(parse_yaml(list.canonical(), "study").as_names() == labels);
  });
}

}  // namespace
}  // namespace phenoproof
