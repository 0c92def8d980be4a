#include "harness/core/parallel.hpp"
#include "harness/data/number_reader.hpp"
#include "harness/io/csv_writer.hpp"
#include "harness/io/delimited.hpp"
#include "harness/io/setting.hpp"
#include "harness/io/text_matrix.hpp"
#include "tests/support/support.hpp"
#include "tests/support/workbooks.hpp"

namespace phenoproof {
namespace {

Dataset read_matrix(const std::string& text) {
  const Scratch folder;
  return read_text_matrix(folder.write("table.csv", text));
}

std::string times(size_t count, const std::string& text) {
  std::string all;
  while (count-- > 0) all += text;
  return all;
}

std::string as_utf16(std::string_view ascii) {
  std::string bytes = "\xFF\xFE";
  for (const char letter : ascii) bytes += {letter, '\0'};
  return bytes;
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
    {"utf16", as_utf16("gene\tc1\tc2\r\nA\t1.5\t0\r\nB\t0\t2\r\n")},
    {"starts_at_b2", ",,,\n,gene,c1,c2\n,A,1.5,0\n,B,0,2\n"},
    {"r_saved_again", "c1,c2,\nA,1.5,0\nB,0,2\n"},
    {"geo_series", times(80, "!Sample_title\t\"a\"\t\"b\"\n") +
                       "!series_matrix_table_begin\n\"ID_REF\"\t\"c1\"\t\"c2\"\n\"A\"\t1.5\t0\n\"B\"\t0\t2\n"
                       "!series_matrix_table_end\n"},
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
  EXPECT_THAT(refusal(std::string("g\0,\0", 4)), HasSubstr("not UTF-8"));
  EXPECT_THAT(refusal("gene,c1\nA,1\nTNF\xE0,2\n"), HasSubstr("table.csv:3: this is not UTF-8"));
  EXPECT_THAT(refusal("gene,c1,c2,c3\nA,1,2,3\nB,1,2,3\nC,1,"), HasSubstr("may be cut short"));
  EXPECT_THAT(refusal("gene;c1;c2\nA;1.234;12\n"), HasSubstr("'1.234' could be a decimal point or separate"));
  EXPECT_THAT(refusal("A,0,1,0\nB,1,2,3\n"), HasSubstr("its first row holds values"));
  EXPECT_THAT(refusal("A,B\n0.12345,1\n0.5,2\n"), HasSubstr("its first column holds values"));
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

TEST(TextMatrix, RowsAndTheFirstFaultAreTheSameOnAnyThreads) {
  constexpr size_t rows = 3000;
  std::string text = "gene" + times(500, ",c") + "\n";
  for (size_t i = 0; i < rows; ++i)
    text += fmt::format("g{},{}{}{}\n", i, times(i % 499, "0,"), i + 1, times(499 - i % 499, ",0"));
  for (const int threads : {1, 3}) {
    set_thread_count(threads);
    const Dataset dataset = read_matrix(text);
    ASSERT_EQ(dataset.matrix.stored(), rows);
    const Matrix matrix(dataset.matrix);
    for (size_t i = 0; i < rows; ++i) ASSERT_EQ(matrix.dense_row(i)[i % 499], i + 1);
    EXPECT_THAT(error_of([&] { read_matrix(fmt::format("{0}short,1\n{0}\"open", text)); }),
                HasSubstr("csv:3002:"));
  }
  set_thread_count(0);
}

TEST(TextMatrix, NumbersAtATieBetweenFloatsRoundAsTheCLibraryDoes) {
  for (const std::string number :
       {"1.00000005960464477539", "1.0000000596046450", "0.00012207031977595762"}) {
    const Dataset dataset = read_matrix("g" + times(60, ",c") + "\nA" + times(60, "," + number) + "\n");
    EXPECT_THAT(Matrix(dataset.matrix).dense_row(0), Each(static_cast<float>(std::stod(number))));
  }
}

TEST(Metadata, AHeaderIsNeverShiftedByGuess) {
  const Scratch folder;
  const auto read = [&](const std::string& text) { return read_text_table(folder.write("t.csv", text)); };
  EXPECT_THAT(error_of([&] { read("sample,response,\ns1,R,x\ns2,NR,y\n"); }), HasSubstr("Name every column"));
  EXPECT_THAT(read("response\tnote\ns1\tR\t\ns2\tNR\t\ns3\tR\tlate\n").header,
              ElementsAre("", "response", "note"));
  EXPECT_THAT(read("type,markers\nT,CD3D;CD3E\nB,CD19;MS4A1\n").header, ElementsAre("type", "markers"));
  EXPECT_THAT(read("cell\tlabel\nc1\t\nc2\t\nc3\t\nc4\tR\n").header, ElementsAre("cell", "label"));
}

TEST(Workbook, DatesMergedCellsAndFormulasReadAsTheyAreShown) {
  const Scratch folder;
  const auto read = [&](const std::string& rows, const std::string& merged = "") {
    write_workbook(folder / "t.xlsx", {"<w><sheetData>" + rows + "</sheetData>" + merged + "</w>", "<sst/>",
                                       R"(<s><cellXfs><xf/><xf numFmtId="14"/></cellXfs></s>)"});
    return read_text_table(folder / "t.xlsx");
  };
  const TextTable table = read(
      R"(<row><c><v>1</v></c><c><v>2</v></c></row><row><c s="1"><v>45352</v></c><c><f>1+2</f><v>3</v></c></row>
         <row><c r="B3"><v>0.10000000000000001</v></c></row>)",
      R"(<mergeCells><mergeCell ref="A2:A3"/></mergeCells>)");
  EXPECT_EQ(table.columns[0][1], "2024-03-01");
  EXPECT_THAT(table.columns[1].levels(), ElementsAre("0.1", "3"));
  EXPECT_THAT(error_of([&] { read(R"(<row><c r="A1"><f>1+2</f><v/></c></row>)"); }),
              HasSubstr("formula in A1"));
  EXPECT_THAT(error_of([&] { read(times(1300, R"(<row><c r="XFD1"><v>1</v></c></row>)")); }),
              HasSubstr("20,000,000 cells"));
}

TEST(Limits, YamlBeyondThemIsRefused) {
  const auto refusal = [](const std::string& text) { return error_of([&] { parse_yaml(text, "study"); }); };
  EXPECT_THAT(refusal(times(5000, "[")), HasSubstr("32 levels"));
  EXPECT_THAT(refusal("a: &a " + times(100'000, "x") + "\nb: [" + times(1000, "*a, ") + "]"),
              HasSubstr("64 MB"));
  EXPECT_THAT(refusal("&a [*a]"), HasSubstr("Check its aliases"));
  EXPECT_THAT(refusal(times(9000, std::string(1000, '#'))), HasSubstr("over 8 MB"));
  EXPECT_THAT(refusal(","), HasSubstr("not valid YAML"));
}

TEST(Limits, TablesBeyondThemAreRefused) {
  const Scratch folder;
  const auto refusal = [&](const std::string& text) {
    return error_of([&] { read_text_table(folder.write("t.csv", text)); });
  };
  EXPECT_THAT(refusal(times(100'001, "a,")), HasSubstr("over 100,000 columns"));
  EXPECT_THAT(refusal("a,\"" + times(300, "b\n") + "\""), HasSubstr("within 200 lines"));
  EXPECT_THAT(refusal(times(257, gzip(std::string(size_t{1} << 20U, 'a')))), HasSubstr("over 256 MB"));
}

TEST(Metadata, TischsTableReadsAsInPandas) {
  REQUIRE_REAL_DATA();
  const TextTable table =
      read_text_table(real_data() / "formats/tisch/BLCA_GSE149652_CellMetainfo_table.tsv");
  std::vector<size_t> levels;
  for (const Column& column : table.columns) levels.push_back(column.levels().size());
  // read_csv(sep="\t").nunique() in pandas 2.3.3.
  EXPECT_THAT(levels, ElementsAre(15538, 15537, 15534, 18, 2, 6, 6, 7, 14, 1));
  EXPECT_EQ(table.at({"Celltype (major-lineage)"}, "")[0], "CD4Tconv");
  const std::vector<double> places = numbers_in(table.at({"UMAP_1"}, ""), "UMAP_1");
  EXPECT_NEAR(std::accumulate(places.begin(), places.end(), 0.0), 0.0000000, 1e-6);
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
