#include <cmath>

#include "harness/expression/gene_matching.hpp"
#include "harness/study/cohort_loader.hpp"
#include "harness/study/selection.hpp"
#include "tests/support/support.hpp"

namespace phenoproof {
namespace {

class CohortFiles : public testing::Test {
 protected:
  CohortFiles() {
    folder.write("counts.csv", "gene,c-2,c-1,c-4,c-3\nB,1,2,3,4\nA,5,6,7,8\n");
    folder.write("cells.csv", "cell,sample\nc-1,s1\nc-2,s1\nc-3,s2\nc-4,s3\n");
    folder.write("samples.csv", "response,sample,donor,dose\nPD,s3,p2,24\nCR,s1,p1,2\nSD,s2,p1,12\n");
  }

  static CohortSpec spec(const std::string& more) {
    Setting entry =
        parse_yaml("{path: counts.csv, metadata: [cells.csv, samples.csv], sample: sample}", "study")
            .renamed("test");
    const Setting changes = parse_yaml(more, "study");
    for (const Setting& change : changes.entries()) entry.set(change);
    return CohortSpec(entry);
  }
  LoadedCohort load(const std::string& more = "") const {
    InputFiles files(folder.path());
    return load_cohort(spec(more), files);
  }
  Selection select(const std::string& more) const {
    return select_cells(Cells::all_of(load(more).cohort), spec(more), spec(more).keep);
  }
  std::string refusal(const std::string& more = "") const {
    return error_of([&] { select(more); });
  }

  Scratch folder;
};

TEST_F(CohortFiles, AreSortedAndJoinedByName) {
  const auto cohort = load("patient: donor").cohort;
  EXPECT_THAT(cohort->cells, ElementsAre("c-1", "c-2", "c-3", "c-4"));
  EXPECT_EQ(dense_from(cohort->matrix), (Dense{{6, 2}, {5, 1}, {8, 4}, {7, 3}}));
  EXPECT_THAT(cohort->patients.codes(), ElementsAre(0, 0, 0, 1));
  EXPECT_EQ(cohort->metadata.at("response")[3], "PD");
}

TEST_F(CohortFiles, NamesRewrittenByRAreRepairedAndCounted) {
  folder.write("counts.csv", "gene,c.2,c.1,c.4,c.3\nB,1,2,3,4\n");
  const LoadedCohort loaded = load();
  EXPECT_EQ(loaded.cohort->samples[3], "s3");
  EXPECT_THAT(loaded.notes, Contains(HasSubstr("4 cell names matched cells.csv only after")));
}

TEST_F(CohortFiles, AnAmbiguousRepairIsNotGuessed) {
  folder.write("counts.csv", "gene,c.1\nB,1\n");
  folder.write("cells.csv", "cell,sample\nc-1,s1\nc:1,s2\n");
  EXPECT_THAT(refusal("rows: genes"), AllOf(HasSubstr("no row matches"), HasSubstr("c-1"), HasSubstr("c.1")));
}

TEST_F(CohortFiles, RowNumbersAreNotTakenForSampleNames) {
  folder.write("cells.csv", "cell,sample\nc-1,1\nc-2,1\nc-3,2\nc-4,3\n");
  folder.write("samples.csv", "\"\",sample,response\n1,3,PD\n2,1,CR\n3,2,SD\n");
  EXPECT_EQ(load().cohort->metadata.at("response")[0], "CR");
}

TEST_F(CohortFiles, RowsThatDisagreeAreRefused) {
  folder.write("samples.csv", "sample,response\ns1,CR\ns1,PD\n");
  EXPECT_THAT(refusal(), HasSubstr("the sample 's1' has two rows, and they differ in column 'response'"));
}

TEST_F(CohortFiles, RepeatedGenesAreNamedWhateverTheirOrder) {
  folder.write("counts.csv", "gene,c-1,c-2\nTBCE,1,0\nNKX2-1,1,1\nTBCE,3,4\n");
  const auto first = load().cohort;
  folder.write("counts.csv", "gene,c-2,c-1\nTBCE,4,3\nTBCE,0,1\nNKX2-1,1,1\n");
  EXPECT_THAT(first->genes, ElementsAre("NKX2-1", "TBCE", "TBCE#2"));
  EXPECT_THAT(first->matrix.dense_row(0), ElementsAre(1, 3, 1));
  EXPECT_EQ(load().cohort->digest, first->digest);
}

TEST_F(CohortFiles, GenesTurnedIntoDatesAreKeptApartWithAWarning) {
  folder.write("counts.csv", "gene,c-1,c-2\n1-Mar,1,0\n2-Sep,1,1\n1-Mar,3,4\nOct-4,1,1\n");
  const LoadedCohort loaded = load();
  EXPECT_THAT(loaded.cohort->genes, ElementsAre("1-Mar", "1-Mar#2", "2-Sep", "Oct-4"));
  EXPECT_THAT(loaded.notes, Contains(HasSubstr("3 gene names into dates (1-Mar, 2-Sep)")));
  EXPECT_THAT(match_genes({{"MARC1", "MARCH1"}}, {loaded.cohort->genes}), Each(kAbsent));
}

TEST_F(CohortFiles, LabelsMatchWhateverTheirCaseAccentsAndSpaces) {
  folder.write("cells.csv", "cell,sample\nc-1,S\u00E91\nc-2,S\u00E91\nc-3,s2\nc-4,s3\n");
  folder.write("samples.csv",
               "sample,response\nse\u03011,E\u0301LEV\u00C9\u00A0\ns2,trop\u00A0bas\n S3,Trop bas\n");
  EXPECT_THAT(load().notes, Contains(HasSubstr("2 sample names matched samples.csv only after ignoring")));
  EXPECT_THAT(select("outcome: {column: response, positive: \u00E9lev\u00E9}").outcomes->values,
              ElementsAre(1, 1, 0, 0));
}

TEST_F(CohortFiles, ASecondColumnOfSymbolsNamesTheGenes) {
  folder.write("counts.csv", "gene_id,Gene Symbol,c-1,c-2\nENSG2,IL7R,1,2\nENSG1,CCR7,3,4\n");
  const auto cohort = load().cohort;
  EXPECT_THAT(cohort->other_names, ElementsAre("CCR7", "IL7R"));
  EXPECT_EQ(dense_from(cohort->matrix), (Dense{{3, 1}, {4, 2}}));
}

TEST_F(CohortFiles, PatientsThatDifferOnlyInCaseAreNoted) {
  folder.write("samples.csv", "sample,donor\ns1,P1\ns2,p1\ns3,P2\n");
  EXPECT_THAT(load("patient: donor").notes, Contains(HasSubstr("has both 'P1' and 'p1'")));
}

TEST_F(CohortFiles, OneFileASampleMayRepeatBarcodes) {
  folder.write("s1.tsv", "AAC-1\tAAG-1\nA\t1\t2\nB\t3\t4\n");
  folder.write("se\u03012.tsv", "gene;AAC-1\nB;5\nA;6\n");
  folder.write("sheet.csv", "File,sample\ns1.tsv,x\nse\u03012.tsv,y\n");
  for (const std::string files : {"{sheet: sheet.csv}, sample: sample", "'s*.tsv', sample: file"}) {
    InputFiles inputs(folder.path());
    const CohortSpec several(parse_yaml("{rows: genes, files: " + files + "}", "study").renamed("test"));
    const auto cohort = load_cohort(several, inputs).cohort;
    EXPECT_EQ(dense_from(cohort->matrix), (Dense{{1, 3}, {2, 4}, {6, 5}}));
    EXPECT_EQ(cohort->cells[2], cohort->samples[2] + "_AAC-1");
    EXPECT_THAT(cohort->samples.codes(), ElementsAre(0, 0, 1));
  }
}

TEST_F(CohortFiles, PencilsOwnInputsLoadAsRWritesThem) {
  folder.write("counts.csv", "\"\",\"c-1\",\"c-2\",\"c-3\"\n\"A\",-0.5,-0.5,1\n\"B\",1.25,-0.625,-0.625\n");
  folder.write("labels.csv", "\"\",\"x\"\n\"c-3\",\"R\"\n\"c-1\",\"NR\"\n\"c-2\",\"R\"\n");
  const std::string keys = "{metadata: labels.csv, sample: none, outcome: {column: x, positive: R}}";
  EXPECT_EQ(load(keys).cohort->scale, Scale::scaled);
  EXPECT_THAT(select(keys).outcomes->values, ElementsAre(0, 1, 1));
}

TEST_F(CohortFiles, LogsDeclaredAsCountsAreRefused) {
  folder.write("counts.csv", "gene,c-1,c-2\nA,11.3,0\n");
  EXPECT_THAT(refusal("values: counts"), HasSubstr("decimals from 0 to 11.3, which look like 'log'"));
}

TEST_F(CohortFiles, ASampleCannotSpanPatients) {
  folder.write("cells.csv", "cell,visit,donor\nc-1,pre,p1\nc-2,pre,p2\n");
  EXPECT_THAT(refusal("{metadata: cells.csv, sample: visit, patient: donor}"),
              HasSubstr("the sample 'pre' has cells of two patients"));
}

TEST_F(CohortFiles, AThirdValueNeedsBothSidesNamed) {
  EXPECT_THAT(refusal("outcome: {column: response, positive: CR}"), HasSubstr("more than one value: PD, SD"));
  const Selection selection = select("outcome: {column: response, positive: [CR, PR], negative: PD}");
  EXPECT_THAT(selection.outcomes->type.classes, ElementsAre("PD", "CR/PR"));
  EXPECT_THAT(selection.cells.rows, ElementsAre(0, 1, 3));
  EXPECT_THAT(selection.notes, Contains(HasSubstr("(SD): 1 cell, in s2")));
}

TEST_F(CohortFiles, OrderIsDeclaredNotAlphabetical) {
  EXPECT_THAT(select("outcome: {column: dose, order: [2, 12, 24]}").outcomes->values,
              ElementsAre(1, 1, 2, 3));
  EXPECT_THAT(select("outcome: {column: dose, continuous: true}").outcomes->values,
              ElementsAre(2, 2, 12, 24));
  EXPECT_THAT(select("outcome: {column: dose, positive: {min: 10}}").outcomes->values,
              ElementsAre(0, 0, 1, 1));
  EXPECT_THAT(refusal("outcome: {column: response, continuous: true}"),
              HasSubstr("expected numbers, found 'CR'"));
}

TEST_F(CohortFiles, KeepTakesValuesPatternsAndRanges) {
  EXPECT_THAT(select("keep: {response: [cr, PD]}").cells.rows, ElementsAre(0, 1, 3));
  EXPECT_THAT(select("keep: {response: {matches: D$, not: [SD]}}").cells.rows, ElementsAre(3));
  EXPECT_THAT(select("keep: {dose: {max: 12}, sample: s2}").cells.rows, ElementsAre(2));
  EXPECT_THAT(refusal("keep: {dose: {min: 100}}"), HasSubstr("no cell of cohort 'test' is left"));
}

TEST_F(CohortFiles, AMissingFileSaysWhereItWasSought) {
  EXPECT_THAT(refusal("path: absent.h5ad"),
              AllOf(HasSubstr("data missing"), HasSubstr(folder.path().string())));
}

}  // namespace
}  // namespace phenoproof
