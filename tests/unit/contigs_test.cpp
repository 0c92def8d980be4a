#include "harness/study/contigs.hpp"

#include "tests/support/support.hpp"

namespace phenoproof {
namespace {

// Two samples, each of two cells, whose barcodes repeat between them.
class Contigs : public testing::Test {
 protected:
  /// In a pattern, {0} is a cell's bases, {1} its sample's number and {2} its own.
  Names sequences(const std::string& pattern, const std::string& row = "TRB,CASSA,True,2") {
    const std::string header = "barcode,chain,cdr3,productive,umis\n";
    folder_.write("a.csv", fmt::format("{}{}-1,{}\n", header, bases_[0], row));
    folder_.write("b.csv", fmt::format("{0}{1}-1,TRB,CASSB,true,1\n{2}-1,TRB,CASSC,true,1\n", header,
                                       bases_[0], bases_[1]));
    Cohort cohort{.samples = Column(Names{"A", "A", "B", "B"})};
    for (size_t i = 0; i < 4; ++i)
      cohort.cells.push_back(fmt::format(fmt::runtime(pattern), bases_[i % 2], i / 2 + 1, i));
    InputFiles files(folder_.path());
    Names notes;
    const Column column =
        sequences_from_contigs(parse_yaml("{A: a.csv, B: b.csv}", "study"), cohort, files, notes);
    return {column[0], column[1], column[2], column[3]};
  }

  Scratch folder_;
  Names bases_{"AAACCTGAGAAACCAT", "TTTGTCATCTTTAGTC"};
};

TEST_F(Contigs, MatchBarcodesThatMergingHasRenamed) {
  for (const std::string pattern : {"{0}-1_{1}", "run{1}_{0}-1", "{0}-{1}", "{0}-1-{1}", "CAT{1}:{0}"})
    EXPECT_THAT(sequences(pattern), ElementsAre("CASSA", "", "CASSB", "CASSC")) << pattern;
  EXPECT_THAT(error_of([&] { sequences("lane{2}_{0}-1"); }), HasSubstr("two libraries"));
}

TEST_F(Contigs, WithAMistypedFieldAreRefused) {
  for (const auto& [row, message] :
       Record{{"TRB.,CASSA,True,2", "column 'chain' has 'TRB.'. The nearest is 'TRB'"},
              {"TRB,CASSA,Ture,2", "column 'productive' has 'Ture'"},
              {"TRB,CASSA,True,2x", "found '2x'"}}) {
    const std::string& fields = row;
    EXPECT_THAT(error_of([&] { sequences("{0}-1_{1}", fields); }), HasSubstr(message));
  }
}

}  // namespace
}  // namespace phenoproof
