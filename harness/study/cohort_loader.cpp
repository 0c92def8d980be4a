#include "harness/study/cohort_loader.hpp"

#include <numeric>
#include "harness/core/parallel.hpp"
#include "harness/expression/moments.hpp"
#include "harness/expression/normalise.hpp"
#include "harness/expression/scale_check.hpp"
#include "harness/io/gene_files.hpp"
#include "harness/numerics/ranks.hpp"
#include "harness/study/canonical_order.hpp"
#include "harness/study/dataset_reader.hpp"
#include "harness/study/linked_data.hpp"
#include "harness/study/metadata_join.hpp"

namespace phenoproof {
namespace {

Scale settle_scale(const Matrix& matrix, const CohortSpec& spec, const Names& other_matrices,
                   double log_base) {
  const ValueProfile profile = profile_values(matrix);
  const std::optional<Scale> evident = evident_scale(profile);
  const std::string others =
      other_matrices.empty() ? ""
                             : fmt::format(" Or set 'matrix' to one of: {}.", list_some(other_matrices, 10));
  if (spec.scale && contradicts(profile, *spec.scale)) {
    spec.setting.at("values").fail(
        "found '{}', but the matrix of cohort '{}' holds {}{}. Correct 'values'.{}", name_of(*spec.scale),
        spec.name(), profile.describe(),
        evident ? fmt::format(", which look like '{}'", name_of(*evident)) : "", others);
  }
  if (!spec.scale && !evident) {
    spec.setting.fail(
        "the matrix holds {}, and their scale is not plain to see. Set 'values' to one of: {}.{}",
        profile.describe(), list_some(kScaleNames, 10), others);
  }
  if (spec.scale) return *spec.scale;
  return evident == Scale::log ? scale_of_logs(log_base, spec.setting.where) : *evident;
}

Matrix with_means_for_missing(const Matrix& matrix, Names& notes, bool kept) {
  const Numbers sums = summarise_columns<double>(
      matrix, [](double& sum, uint32_t, float value) { sum += std::isnan(value) ? 0 : value; });
  const std::vector<size_t> gaps = summarise_columns<size_t>(
      matrix, [](size_t& count, uint32_t, float value) { count += std::isnan(value) ? 1U : 0U; });
  notes.push_back(fmt::format("{} {}.", count_of(std::reduce(gaps.begin(), gaps.end()), "missing value"),
                              kept ? "left missing" : "took their gene's mean"));
  return stored(matrix.transform([&](size_t, SparseRow& row) {
    for (size_t k = 0; k < row.size(); ++k) {
      const uint32_t gene = row.columns[k];
      if (std::isnan(row.values[k]))
        row.values[k] = static_cast<float>(
            sums[gene] / static_cast<double>(std::max<size_t>(matrix.rows() - gaps[gene], 1)));
    }
  }));
}

void assign_samples(const CohortSpec& spec, Cohort& cohort) {
  const Setting* const sample = spec.find("sample");
  const Setting* const patient = spec.find("patient");
  cohort.samples = sample != nullptr ? find_column(cohort, *sample) : Column(cohort.cells);
  cohort.patients = patient != nullptr ? find_column(cohort, *patient) : cohort.samples;
  Indices first_cell(cohort.samples.levels().size(), kAbsent);
  for (uint32_t cell = 0; cell < cohort.cells.size(); ++cell) {
    if (cohort.samples.missing(cell) || cohort.patients.missing(cell)) continue;
    uint32_t& first = first_cell[cohort.samples.codes()[cell]];
    if (first == kAbsent) first = cell;
    if (cohort.patients.codes()[first] != cohort.patients.codes()[cell]) {
      spec.setting.at("patient").fail(
          "the sample '{}' has cells of two patients, '{}' and '{}'. Name a sample column whose values "
          "belong to one patient each.",
          cohort.samples[cell], cohort.patients[first], cohort.patients[cell]);
    }
  }
}

Digest digest_of(const Cohort& cohort) {
  constexpr size_t block_size = 1024;
  std::vector<Digest> blocks(block_count(cohort.cells.size(), block_size));
  parallel_blocks(cohort.cells.size(), block_size, [&](const Block& block) {
    Hasher hasher;
    SparseRow row;
    for (size_t cell = block.begin; cell < block.end; ++cell) {
      cohort.matrix.read(cell, row);
      hasher.add(row.columns).add(row.values);
    }
    blocks[block.index] = hasher.digest();
  });
  Hasher renames;
  for (const auto& [former, present] : cohort.renames) renames.add(former).add(present);
  Hasher views;
  for (const auto& [name, view] : cohort.views) views.add(name).add(view.names).add(view.values);
  return hash_of(blocks, views.digest(), cohort.clones.codes(), cohort.other_names, renames.digest(),
                 cohort.matrix.background(), cohort.scale, cohort.cells, cohort.genes,
                 cohort.samples.levels(), cohort.samples.codes(), cohort.patients.levels(),
                 cohort.patients.codes());
}

}  // namespace

LoadedCohort load_cohort(const CohortSpec& spec, InputFiles& files) {
  std::vector<MetadataFile> metadata;
  for (const MetadataSpec& file : spec.metadata)
    metadata.push_back({file, read_text_table(files.find(file.path))});
  auto [dataset, source] = read_dataset(spec, metadata, files);
  LoadedCohort loaded{.notes = dataset.notes};
  const Names other_matrices = dataset.other_matrices;
  const double log_base = dataset.log_base;
  Cohort cohort = in_canonical_order(std::move(dataset), source, loaded.notes);
  if (const Setting* table = spec.find("former_symbols")) cohort.renames = read_renames(files.find(*table));
  cohort.name = spec.name();
  for (const MetadataFile& file : metadata) join_metadata(file, spec, cohort, loaded.notes);
  assign_samples(spec, cohort);
  const Matrix whole = spec.find("missing") != nullptr
                           ? with_means_for_missing(cohort.matrix, loaded.notes, spec.keeps_missing)
                           : cohort.matrix;
  cohort.scale = settle_scale(whole, spec, other_matrices, log_base);
  if (!spec.keeps_missing) cohort.matrix = whole;
  if (cohort.scale == Scale::scaled) cohort.matrix = with_minima_as_background(cohort.matrix);
  for (const CohortSpec& view : view_specs(spec)) cohort.views[view.name()] = read_view(view, cohort, files);
  if (const Setting* clones = spec.find("clones"))
    cohort.clones = read_clones(*clones, cohort, files, loaded.notes);
  cohort.digest = digest_of(cohort);

  const Setting* const matrix = spec.find("matrix");
  loaded.notes.insert(
      loaded.notes.begin(),
      fmt::format("{} by {} from {}{}; values taken as {}{}.", count_of(cohort.cells.size(), "row"),
                  count_of(cohort.genes.size(), cohort.scale == Scale::features ? "feature" : "gene"),
                  Path(source).filename().string(),
                  matrix != nullptr        ? " (" + matrix->text + ")"
                  : other_matrices.empty() ? ""
                                           : " (X)",
                  name_of(cohort.scale), spec.scale ? "" : " by their look"));
  if (spec.find("sample") == nullptr) loaded.notes.push_back(kEveryRowIsASample);
  loaded.cohort = std::make_shared<const Cohort>(std::move(cohort));
  return loaded;
}

}  // namespace phenoproof
