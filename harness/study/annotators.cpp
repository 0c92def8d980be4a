#include "harness/study/annotators.hpp"

#include <cmath>
#include <fstream>

#include "harness/annotation/density_gate.hpp"
#include "harness/expression/gene_matching.hpp"
#include "harness/numerics/leiden.hpp"
#include "harness/study/annotator_files.hpp"
#include "harness/study/gene_lists.hpp"
#include "harness/study/prepare_spec.hpp"

namespace phenoproof {
namespace {

Digest hash_file(const Path& path) {
  std::ifstream file(path, std::ios::binary);
  return hash_stream(file);
}

Indices leiden_clusters(const Setting& step, const Cells& cells) {
  const Random random(hash_of(step.at("seed").as_count(), "clusters"));
  const Setting& resolution = step.at("resolution");
  return leiden(find_neighbourhood(cells, parse_neighbourhood(step, cells), random).graph,
                resolution.is_word("auto") ? voting_resolution(cells.size()) : resolution.as_number(),
                random.child("leiden"));
}

// A cell that is in no cluster stands alone.
Indices clusters_for(const Setting& step, const Cells& cells) {
  const Setting& clusters = step.at("clusters");
  if (clusters.is_word("leiden")) return leiden_clusters(step, cells);
  if (clusters.is_word("none")) return all_indices(cells.size());
  const Column column = find_column(*cells.cohort, clusters).select(cells.rows);
  Indices codes = column.codes();
  auto next = static_cast<uint32_t>(column.levels().size());
  for (uint32_t& code : codes) code = code == kAbsent ? next++ : code;
  return codes;
}

Annotation numbered(Indices clusters) {
  Annotation annotation{.codes = std::move(clusters)};
  annotation.types.resize(distinct(annotation.codes).size());
  for (size_t k = 0; k < annotation.types.size(); ++k) annotation.types[k] = std::to_string(k);
  return annotation;
}

void require_shared_genes(const Setting& step, const GeneNames& listed, const Cells& cells) {
  const Indices columns = match_genes(listed, cells.gene_names());
  if (std::ranges::count(columns, kAbsent) < std::ssize(columns)) return;
  step.fail("it shares no gene with cohort '{}'. That has {}; this has {}.", cells.cohort->name,
            list_some(cells.cohort->genes, 3), list_some(listed.names, 3));
}

Annotator by_linear_model(const Setting& step, const Cells& cells, InputFiles& files) {
  const std::array<Path, 3> paths = find_model_tables(step.at("model"), files);
  return {hash_of(hash_file(paths[0]), hash_file(paths[1]), hash_file(paths[2])), [&step, &cells, paths] {
            const LinearModel model = read_linear_model(paths);
            require_shared_genes(step, {model.genes}, cells);
            Annotation annotation = annotate(cells, model);
            if (step.at("majority_voting").as_flag()) vote_within(clusters_for(step, cells), annotation);
            return annotation;
          }};
}

Annotator by_reference(const Setting& step, const Cells& cells, InputFiles& files) {
  const CohortSpec spec = reference_spec(step.at("reference"));
  Hasher contents;
  contents.add(hash_file(files.find(spec.setting.at("path"))));
  for (const MetadataSpec& metadata : spec.metadata) contents.add(hash_file(files.find(metadata.path)));
  return {contents.digest(), [&step, &cells, &files] {
            const LabelledReference reference =
                read_reference(step.at("reference"), step.at("labels"), files);
            require_shared_genes(step, reference.genes, cells);
            return annotate(cells, reference);
          }};
}

Annotator by_markers(const Setting& step, const Cells& cells, InputFiles& files) {
  const Path path = step.at("markers").is_word("immune") ? Path() : files.find(step.at("markers"));
  if (path.empty() && !step.at("tissue").is_word("all"))
    step.at("tissue").fail("the built-in markers have no tissues. Name a table under 'markers'.");
  return {path.empty() ? Digest{} : hash_file(path), [&step, &cells, path] {
            const MarkerTable table =
                path.empty() ? immune_markers() : read_marker_table(path, step.at("tissue"));
            Names listed;
            for (const TypeMarkers& markers : table) append(listed, markers.positive);
            require_shared_genes(step, {distinct(listed)}, cells);
            return annotate(cells, table,
                            step.at("use").is_word("sctype") ? MarkerScore::sctype : MarkerScore::level,
                            clusters_for(step, cells));
          }};
}

Annotator by_gate(const Setting& step, const Cells& cells, InputFiles& files) {
  const Names genes = read_gene_list(step.at("genes"), *cells.cohort, files);
  return {hash_of(genes), [&step, &cells, genes] {
            const Indices columns = match_genes({genes}, cells.gene_names());
            if (genes.empty()) step.at("genes").fail("this selects no gene.");
            std::vector<double> thresholds;
            for (size_t k = 0; k < genes.size(); ++k) {
              if (columns[k] == kAbsent)
                step.at("genes").fail("cohort '{}' has no gene '{}'.", cells.cohort->name, genes[k]);
              if (std::isnan(thresholds.emplace_back(first_trough(cells, columns[k]))))
                step.at("genes").fail("in cohort '{}', the density of '{}' has no trough.",
                                      cells.cohort->name, genes[k]);
            }
            return gate(cells, columns, thresholds, step.at("label").text);
          }};
}

}  // namespace

Annotator make_annotator(const Setting& step, const Cells& cells, InputFiles& files) {
  static const std::map<std::string, decltype(&by_gate)> tools{{"celltypist", by_linear_model},
                                                               {"singler", by_reference},
                                                               {"markers", by_markers},
                                                               {"sctype", by_markers},
                                                               {"gate", by_gate}};
  Annotator annotator =
      step.key == "cluster"
          ? Annotator{{}, [&step, &cells] { return numbered(leiden_clusters(step, cells)); }}
          : tools.at(step.at("use").text)(step, cells, files);
  Hasher identity;
  identity.add(annotator.identity).add(step.key).add(step.canonical());
  for (const std::string_view key : {"clusters", "batch"}) {
    const Setting* const name = step.find(key);
    if (name != nullptr && !name->is_word("none") && !name->is_word("leiden"))
      identity.add(find_column(*cells.cohort, *name).codes());
  }
  annotator.identity = identity.digest();
  return annotator;
}

}  // namespace phenoproof
