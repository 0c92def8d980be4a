
#include <cmath>
#include "harness/expression/gene_matching.hpp"
#include "harness/expression/gsva.hpp"
#include "harness/expression/normalise.hpp"
#include "harness/expression/pseudobulk.hpp"
#include "harness/expression/signature.hpp"
#include "harness/io/gene_files.hpp"
#include "harness/io/h5ad_reader.hpp"
#include "harness/study/annotator_files.hpp"
#include "tests/support/expression.hpp"

namespace phenoproof {
namespace {

Cells real_cells(const std::string& file) { return cells_of(read_h5ad(real_data() / "single-cell" / file)); }
Path recorded_scores(const std::string& name) { return expected_outputs() / "signatures" / (name + ".csv"); }

// CyTIR's two sets, then the Hallmark ones, matched by exact name as the packages do.
std::pair<Names, GeneSets> recorded_sets(const Names& genes) {
  std::vector<NamedGenes> listed{{"up", {"IL7R", "CCR7", "TSPYL2", "GPR183", "HSPH1"}},
                                 {"down", {"IFI6", "WARS", "GZMB", "CCL3", "ISG15"}}};
  append(listed, read_gmt(real_data() / "references/gene-sets/h.all.v7.0.symbols.gmt"));
  std::pair<Names, GeneSets> sets;
  for (const NamedGenes& set : listed) {
    const Names members = distinct(set.genes);
    sets.first.push_back(set.name);
    sets.second.push_back(
        indices_where(genes.size(), [&](size_t j) { return std::ranges::binary_search(members, genes[j]); }));
  }
  return sets;
}

double worst_set(const SetScores& ours, const Names& names, const std::string& file) {
  const std::vector<Record> theirs = read_records(recorded_scores(file));
  double worst = 0;
  for (size_t k = 0; k < names.size(); ++k)
    worst = std::max(worst, largest_difference(ours[k], numbers_of(theirs, names[k])));
  std::cout << file << ": within " << worst << '\n';
  return worst;
}

TEST(RealData, MarkersAreSeurats) {
  REQUIRE_REAL_DATA();
  expect_seurat_markers(real_cells("ifnb_pbmc_kang/kang.h5ad"), "cell_type",
                        recorded_scores("kang_markers_by_cell_type"), 0.01);
}

TEST(RealData, GsvaAndSsgseaAreThePackages) {
  REQUIRE_REAL_DATA();
  const Cells cells = real_cells("ifnb_pbmc_kang/kang.h5ad");
  const Profiles all = sample_profiles(cells, Pooling::mean, 1).values;
  const Numbers deviations = learn_reference(all, ReferencePoints::none).deviations;
  const Indices varying = indices_where(deviations.size(), [&](size_t j) { return deviations[j] > 0; });
  const Profiles means = all.select_columns(varying);
  const auto [names, sets] = recorded_sets(pick(cells.cohort->genes, varying));
  EXPECT_LT(
      worst_set(gsva(means, sets, learn_reference(means, ReferencePoints::all), {.ties = Ties::position}),
                names, "kang_gsva"),
      1e-6);

  // The means' last bits settle a few ranks, so these are rounded as AverageExpression rounds them.
  const std::vector<Indices> samples = cells.by_sample();
  const Profiles terms = linear_values(cells.matrix, cells.scale).transform([&](size_t cell, Profile& row) {
    for (double& value : row.values)
      value = std::expm1(std::log1p(value)) * (1.0 / static_cast<double>(samples[cells.sample(cell)].size()));
  });
  SetScores scores =
      ssgsea(pooled(terms, samples, Pooling::sum).select_columns(varying), sets, Ties::position);
  Numbers pooled_scores;
  for (const Numbers& set : scores) append(pooled_scores, set);
  const double range = quantile(pooled_scores, 1) - quantile(pooled_scores, 0);
  for (Numbers& set : scores) {
    for (double& score : set) score /= range;
  }
  EXPECT_LT(worst_set(scores, names, "kang_ssgsea"), 1e-6);
}

TEST(RealData, UcellIsThePackages) {
  REQUIRE_REAL_DATA();
  const Cells cells = real_cells("ifnb_pbmc_kang/kang.h5ad");
  SetScores scores;
  for (const size_t published : {1U, 4U, 0U}) {
    scores.push_back(score_signature(widened(cells.matrix), cells.gene_names(),
                                     published_signatures()[published].genes, {.score = SetScore::ucell}, {},
                                     Random(Digest{}))
                         .values);
  }
  EXPECT_LT(worst_set(scores, {"exhausted", "interferon", "signed"}, "kang_ucell"), 1e-6);
}

TEST(RealData, LabelsAreCellTypistsAndSingleRs) {
  REQUIRE_REAL_DATA();
  const Cells cells = real_cells("pbmc3k_labelled/pbmc3k.h5ad");
  InputFiles files(real_data() / "references");
  const LinearModel model =
      read_linear_model(find_model_tables(Setting::scalar("", "ref_celltypist/Immune_All_Low"), files));
  EXPECT_GE(share_agreeing(cells, annotate(cells, model).as_column(), recorded_scores("pbmc3k_celltypist")),
            0.99);
  const LabelledReference reference = read_reference(
      Setting::scalar("", "ref_bulk_immune/dice_60_samples.h5ad"), Setting::scalar("", "label"), files);
  EXPECT_GE(share_agreeing(cells, annotate(cells, reference).as_column(), recorded_scores("pbmc3k_singler")),
            0.99);
}

TEST(RealData, LabelsAreScTypes) {
  REQUIRE_REAL_DATA();
  const Cells cells = real_cells("pbmc3k_labelled/pbmc3k.h5ad");
  const Column& clusters = cells.cohort->metadata.at("seurat_clusters");
  const MarkerTable table = read_marker_table(real_data() / "references/ref_sctype/ScTypeDB_full.xlsx",
                                              Setting::scalar("", "Immune system"));
  const Column labels = annotate(cells, table, MarkerScore::sctype, clusters.codes()).as_column();
  const std::vector<Record> theirs = read_records(recorded_scores("pbmc3k_sctype"));
  ASSERT_EQ(theirs.size(), clusters.levels().size());
  for (const Record& row : theirs) {
    const Indices members =
        indices_where(cells.size(), [&](size_t i) { return clusters[i] == row.at("cluster"); });
    EXPECT_THAT(labels.select(members).levels(), ElementsAre(row.at("label")));
  }
}

}  // namespace
}  // namespace phenoproof
