#include "harness/study/embedding.hpp"

#include <cmath>

#include "harness/numerics/layout.hpp"
#include "harness/study/codec.hpp"
#include "harness/study/prepare_spec.hpp"

namespace phenoproof {

Indices embedded_among(size_t cells) { return Random(hash_of("embedded")).subset(cells, 20'000); }

Step<Embedding> add_embedding(Graph& graph, const Selection& selection) {
  const Cohort& cohort = *selection.cells.cohort;
  const Setting* const given = selection.spec->find("embedding");
  const Cells cells = selection.cells.select(embedded_among(selection.cells.size()));
  const bool named = given != nullptr && given->kind == Setting::Kind::scalar;
  if (named && cohort.embedding.empty()) given->fail("only a single h5ad file has an embedding to name.");
  if (!cohort.embedding.empty() && (named || given == nullptr)) {
    Indices rows = cells.rows;
    std::erase_if(rows, [&](uint32_t row) {
      return !std::isfinite(cohort.embedding[row][0] + cohort.embedding[row][1]);
    });
    return graph.add<Embedding>({hash_of("embedding of", cohort.name)}, [&cohort, rows] {
      return Embedding{rows, pick(cohort.embedding, rows), cohort.embedding_name};
    });
  }
  const Setting options =
      resolve_options(neighbourhood_options(30, 15), given != nullptr ? *given : Setting{});
  const NeighbourhoodOptions parsed = parse_neighbourhood(options, cells);
  const auto lay_out = [cells, parsed, random = Random(hash_of(options.at("seed").as_count(), "layout"))] {
    const Neighbourhood near = find_neighbourhood(cells, parsed, random);
    return Embedding{cells.rows, umap_layout(near.graph, near.components, random.child("umap"))};
  };
  return graph.add<Embedding>({.identity = hash_of("umap", cohort.digest, cells.rows, cells.genes,
                                                   options.canonical(), parsed.batches),
                               .stored = true},
                              lay_out);
}

std::string encode(const Embedding& embedding) {
  return to_bytes(std::pair(embedding.rows, embedding.places));
}

void decode(const std::string& bytes, Embedding& embedding) {
  std::pair<Indices, Layout> parts;
  from_bytes(bytes, parts);
  embedding = {std::move(parts.first), std::move(parts.second)};
}

}  // namespace phenoproof
