#include "harness/expression/neighbourhood.hpp"

#include "harness/expression/preprocessing.hpp"
#include "harness/numerics/harmony.hpp"
#include "harness/numerics/pca.hpp"

namespace phenoproof {

Neighbourhood find_neighbourhood(const Cells& cells, const NeighbourhoodOptions& options,
                                 const Random& random) {
  const Preprocessing preprocessing = learn_preprocessing(cells, {.variable_genes = options.variable_genes});
  FloatMatrix components =
      harmonised(principal_components(preprocess(cells, preprocessing, ScaleBy::training).matrix,
                                      options.components, random.child("components")),
                 options.batches, random.child("batches"));
  WeightedGraph graph = neighbour_graph(
      nearest_neighbours(components, {.count = options.neighbours - 1}, random.child("neighbours")));
  return {std::move(components), std::move(graph)};
}

}  // namespace phenoproof
