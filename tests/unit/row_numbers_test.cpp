#include "harness/io/delimited.hpp"
#include "harness/study/cohort_loader.hpp"
#include "tests/support/support.hpp"
#include "tests/support/workbooks.hpp"

// R and pandas number a table's rows unless told not to, and those numbers match others by accident.

namespace phenoproof {
namespace {

class RowNumbers : public testing::Test {
 protected:
  /// Each cell's name and response.
  Names responses(const std::string& matrix, const std::string& table, const std::string& keys) const {
    folder_.write("matrix.csv", matrix);
    folder_.write("table.csv", table);
    InputFiles files(folder_.path());
    const CohortSpec spec(parse_yaml("{path: matrix.csv, metadata: table.csv, " + keys + "}", "study"));
    const auto cohort = load_cohort(spec, files).cohort;
    Names pairs;
    for (size_t i = 0; i < cohort->cells.size(); ++i)
      pairs.push_back(cohort->cells[i] + "=" + cohort->metadata.at("response")[i]);
    return pairs;
  }

  Scratch folder_;
  const std::string numbered_cells_ = ",G,H,sample\n0,1,2,1\n1,3,4,1\n2,5,6,0\n3,7,8,0\n";
};

TEST_F(RowNumbers, GiveWayToTheNamesBesideThem) {
  const std::string shuffled = ",cell,response\n0,c,NR\n1,a,R\n2,b,R\n";
  const Names expected{"a=R", "b=R", "c=NR"};
  const std::string by_cell = ",cell,G,H\n0,a,1,2\n1,b,3,4\n2,c,5,6\n";
  EXPECT_EQ(responses(by_cell, shuffled, "values: counts"), expected);
  EXPECT_EQ(responses(by_cell, shuffled, "features: [G, H]"), expected);
  EXPECT_EQ(responses("\"\",\"x\",a,b,c\n\"1\",G,1,3,5\n\"4\",H,2,4,6\n", shuffled, "values: counts"),
            expected);
}

TEST_F(RowNumbers, AreNotTakenForIdsThatAreNumbersToo) {
  const std::string matrix = ",id,G,H\n0,2,1,2\n1,0,3,4\n2,1,5,6\n";
  EXPECT_THAT(responses(matrix, "id,response\n1,NR\n2,R\n0,R\n", "rows: samples"),
              ElementsAre("0=R", "1=NR", "2=R"));
  EXPECT_THAT(error_of([&] { responses(matrix, ",id,response\n0,1,NR\n1,2,R\n2,0,R\n", "rows: samples"); }),
              HasSubstr("Name one as 'key'"));
}

TEST_F(RowNumbers, OfASampleTableAreNotTakenForCells) {
  const Names expected{"0=R", "1=R", "2=NR", "3=NR"};
  const std::string keys = "features: [G, H], sample: sample";
  EXPECT_EQ(responses(numbered_cells_, ",sample,response\n0,0,NR\n1,1,R\n", keys), expected);
  EXPECT_EQ(responses(numbered_cells_, "sample,response\n0,NR\n1,R\n", keys), expected);
  EXPECT_THAT(error_of([&] { responses(numbered_cells_, ",response\n0,NR\n1,R\n", keys); }),
              HasSubstr("by accident"));
  EXPECT_THAT(error_of([&] { responses(numbered_cells_, "id,response\n0,NR\n1,R\n", keys); }),
              HasSubstr("by accident"));
}

TEST_F(RowNumbers, JoinATableOfTheSameCellsUnlessAColumnDisprovesThem) {
  const std::string keys = "features: [G, H], sample: sample";
  EXPECT_THAT(responses(numbered_cells_, ",sample,response\n0,1,R\n1,1,NR\n2,0,NR\n3,0,R\n", keys),
              ElementsAre("0=R", "1=NR", "2=NR", "3=R"));
  EXPECT_THAT(
      error_of([&] { responses(numbered_cells_, ",sample,response\n0,0,R\n1,1,NR\n2,0,NR\n3,1,R\n", keys); }),
      HasSubstr("disagree in column 'sample'"));
}

TEST(Workbooks, AFormulaThatWasNeverCalculatedIsNotReadAsZero) {
  const Scratch folder;
  write_workbook(
      folder / "sheet.xlsx",
      {R"(<worksheet><sheetData><row><c r="A1"><f>1+1</f><v>0</v></c></row></sheetData></worksheet>)",
       "<sst/>", "<styleSheet/>",
       R"(<workbook><sheets><sheet r:id="a"/></sheets><calcPr fullCalcOnLoad="1"/></workbook>)"});
  EXPECT_THAT(error_of([&] { read_text_table(folder / "sheet.xlsx"); }),
              HasSubstr("A1 was saved without its value"));
}

}  // namespace
}  // namespace phenoproof
