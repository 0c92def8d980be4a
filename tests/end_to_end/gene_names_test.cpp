#include "harness/io/hdf5.hpp"
#include "tests/support/studies.hpp"

namespace phenoproof {
namespace {

TEST(GeneNames, SymbolsAreFoundBehindVersionedIdsAndFormerNames) {
  const Scratch folder;
  const Hdf5Object file = Hdf5Object::create(folder / "cells.h5ad");
  const Hdf5Object cells = file.add_group("obs");
  cells.add_dataset("_index", Names{"a", "b", "c", "d"});
  cells.add_dataset("response", Names{"R", "NR", "R", "NR"});
  const Hdf5Object genes = file.add_group("var");
  genes.add_dataset("_index", Names{"ENSG00000168685.15", "ENSG00000140105", "ENSG00000075624.2"});
  genes.add_dataset("feature_name", Names{"IL7R", "WARS1", "ACTB"});
  file.add_dataset("X", std::vector<double>{9, 1, 50, 1, 8, 50, 7, 2, 50, 2, 9, 50}, {4, 3});
  file.save();
  const StudyRun run(fmt::format(R"(cohorts:
  bulk: {{path: "{}", outcome: {{column: response, positive: R}}}}
cross_validation: none
methods:
  listed: {{use: signature, score: mean, up: [IL7R], down: [WARS]}}
  foreign: {{use: signature, score: mean, up: [FBgn0000008]}}
replicates: 1
bootstrap: 0
)",
                                 (folder / "cells.h5ad").string()));
  const auto coverage = run.rows("metrics.csv", {{"method", "listed"}, {"metric", "gene_coverage"}});
  EXPECT_THAT(numbers_of(coverage), ElementsAre(1));
  EXPECT_THAT(run.summary(), AllOf(HasSubstr("Found by another name: "), HasSubstr("WARS"),
                                   HasSubstr("Missing: FBgn0000008. The data has such genes as ENSG")));
}

}  // namespace
}  // namespace phenoproof
