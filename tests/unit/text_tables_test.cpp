#include "harness/data/number_reader.hpp"
#include "harness/io/csv_writer.hpp"
#include "harness/io/delimited.hpp"
#include "harness/io/text_matrix.hpp"
#include "tests/support/support.hpp"

namespace phenoproof {
namespace {

Dataset read_matrix(const std::string& text) {
  const Scratch folder;
  return read_text_matrix(folder.write("table.csv", text));
}

const std::map<std::string, std::string> kSavedForms{
    {"clean", "gene,c1,c2\nA,1.5,0\nB,0,2\n"},
    {"pandas", ",c1,c2\nA,1.5,0.0\nB,0.0,2.0\n"},
    {"r_csv", "\"\",\"c1\",\"c2\"\n\"A\",1.5,0\n\"B\",0,2\n"},
    {"r_without_corner", "c1\tc2\nA\t1.5\t0\nB\t0\t2\n"},
    {"r_with_spaces", "\"c1\" \"c2\"\n\"A\" 1.5 0\n\"B\" 0 2\n"},
    {"tab_ends_each_row", "\tc1\tc2\nA\t1.5\t0\t\nB\t0\t2\t\n"},
    {"decimal_commas", "gene;c1;c2\nA;1,5;0\nB;0;2\n"},
    {"excel", "\xEF\xBB\xBFgene,c1,c2\r\nA,1.5,0\r\nB,0,2E+00\r\n,,\r\n"},
    {"old_mac", "gene,c1,c2\rA,1.5,0\rB,0,2"},
    {"titled", "Counts of 2 cells,,\n\ngene,c1,c2\nA,1.5,0\n\nB,0,2\n"},
    {"padded", "gene, c1 , \"c2\"\n A ,1.5 , 0\nB, 0, 2\n"},
    {"gzipped", gzip("gene,c1,c2\nA,1.5,0\n") + gzip("B,0,2\n")}};

TEST(TextMatrix, EverySavedFormReadsTheSame) {
  for (const auto& [form, text] : kSavedForms) {
    SCOPED_TRACE(form);
    const Dataset dataset = read_matrix(text);
    EXPECT_THAT(dataset.cells, ElementsAre("A", "B"));
    EXPECT_THAT(dataset.genes, ElementsAre("c1", "c2"));
    EXPECT_EQ(dense_from(Matrix(dataset.matrix)), (Dense{{1.5, 0}, {0, 2}}));
  }
}

TEST(TextMatrix, FaultsAreNamedWithTheirLine) {
  const auto refusal = [](const std::string& text) { return error_of([&] { read_matrix(text); }); };
  EXPECT_THAT(refusal("gene,c1,c2\nA,1,2\nB,1\nC,1,2\n"), HasSubstr("table.csv:3: this row has 2 fields"));
  EXPECT_THAT(refusal("gene,c1,c2\nA,1,2\nB,NA,1\n"),
              HasSubstr("table.csv:3: expected a number in column 'c1', found 'NA'"));
  EXPECT_THAT(refusal("gene,c1\n\"A,1\nB,2\n"), HasSubstr("table.csv:2: a quote opens"));
  EXPECT_THAT(refusal("gene\tc1\tc2\nA\t1,234\t0\n"),
              HasSubstr("'1,234' could be a decimal comma or separate thousands"));
  EXPECT_THAT(refusal(std::string("\xFF\xFEg\0,\0", 6)), HasSubstr("not UTF-8"));
  EXPECT_THAT(refusal(gzip("gene,c1\nA,1\nB,2\n").substr(0, 20)), HasSubstr("cut short"));
  EXPECT_THAT(refusal("gene,c1\nA,1\nB,2\nTotal,3\n"), HasSubstr("'Total', which looks like a sum"));
  EXPECT_THAT(refusal(""), HasSubstr("empty"));
}

TEST(TextMatrix, ColumnsThatAreNotChosenBecomeMetadata) {
  const Scratch folder;
  const Dataset dataset = read_text_matrix(folder.write("t.csv", "id,age,x\np1,61,0.5\np2,NA,2\n"),
                                           [](const Names&) { return Indices{2}; });
  EXPECT_EQ(dense_from(Matrix(dataset.matrix)), (Dense{{0.5}, {2}}));
  EXPECT_EQ(dataset.metadata.at("age")[0], "61");
  EXPECT_TRUE(dataset.metadata.at("age").missing(1));
}

TEST(Metadata, OneDirtyValueDoesNotMakeNumbersCategories) {
  const Column ages(Names{"61", "48", "about 50", "70", "35", "44", "NA"});
  EXPECT_THAT(error_of([&] { as_predictors(ages, categories_of(ages), "age"); }),
              HasSubstr("expected numbers, found 'about 50'"));
  EXPECT_THAT(categories_of(Column(Names{"1", "2", "3a", "NA"})), ElementsAre("1", "2", "3a"));
}

TEST(CsvWriter, TextStaysTextAndComesBack) {
  const Names texts{"=SUM(A1)", "-1", "@x", "'quoted", "a,\"b\"\nc", "NKX2-1"};
  CsvWriter csv;
  csv.row("text", "number");
  for (const std::string& text : texts) csv.row(text, -1.5);
  EXPECT_THAT(csv.text(), HasSubstr("'=SUM(A1),-1.5\n'-1,-1.5\n"));
  const Scratch folder;
  Names found;
  for (const Record& record : read_records(folder.write("t.csv", csv.text())))
    found.emplace_back(unprotected(record.at("text")));
  EXPECT_EQ(found, texts);
}

}  // namespace
}  // namespace phenoproof
