#include "methods/state_axis/state_axis.hpp"

#include "harness/core/error.hpp"
#include "harness/expression/cell_map.hpp"
#include "harness/numerics/diffusion.hpp"
#include "harness/study/method_parts.hpp"

namespace phenoproof {
namespace {

// As many as scanpy's dpt uses beside the constant one.
constexpr size_t kDiffusionModes = 9;

std::vector<Indices> connected_parts(const WeightedGraph& graph) {
  std::vector<Indices> parts;
  std::vector<bool> reached(graph.nodes());
  for (uint32_t start = 0; start < graph.nodes(); ++start) {
    if (reached[start]) continue;
    reached[start] = true;
    Indices& part = parts.emplace_back(1, start);
    for (size_t k = 0; k < part.size(); ++k) {
      for (const Edge& edge : graph.edges_of(part[k])) {
        if (!reached[edge.to]) part.push_back(edge.to);
        reached[edge.to] = true;
      }
    }
  }
  return parts;
}

// Links each part to the nearest landmark outside it until one is left (Borůvka), and says how many there
// were.
size_t join_parts(CellMap& map) {
  std::vector<Indices> parts = connected_parts(map.graph());
  const size_t count = parts.size();
  for (; parts.size() > 1; parts = connected_parts(map.graph())) {
    for (const Indices& part : parts) {
      const Indices within = invert(part, map.links.size());
      const Indices outside = indices_where(within.size(), [&](size_t i) { return within[i] == kAbsent; });
      const Neighbours nearest =
          nearest_among(map.landmarks.select_rows(part), map.landmarks.select_rows(outside), 1);
      const auto closest = std::ranges::min_element(nearest);
      map.links[part[static_cast<size_t>(closest - nearest.begin())]].push_back(
          outside[closest->front().point]);
    }
  }
  return count;
}

Numbers landmark_times(const CellMap& map, const Indices& sources, const Random& random) {
  const DiffusionModes modes = diffusion_modes(map.graph(), kDiffusionModes, random);
  Numbers times = average_ranks(diffusion_distances(modes, deepest_source(modes, sources)));
  for (double& time : times) time = (time - 1) / static_cast<double>(times.size() - 1);
  return times;
}

class Pseudotime : public Method {
 public:
  MethodInfo info() const override {
    return {
        .name = "pseudotime",
        .summary =
            "diffusion distance over the neighbour graph, from a root that is all it takes from the outcome",
        .options = {variable_genes_option(),
                    {"root",
                     OptionKind::count,
                     "lowest",
                     "the rank, from 1, of the state where time starts",
                     1,
                     1e15,
                     {"lowest"}}},
        .outcomes = {OutcomeKind::ordered},
        .emits = {.figures = {"graph_parts"}, .raw_scores = true}};
  }

  InputNeeds needs(const Setting& options) const override {
    return {PreprocessingOptions{.variable_genes = options.at("variable_genes").as_count()}};
  }

  Estimate estimate(const ProblemSize& size, const Setting& /*options*/) const override {
    return {0.05 + 1e-7 * size.stored + 6e-9 * size.cells * std::min(size.cells, 1e4),
            5e7 + 30 * size.stored + 300 * size.cells};
  }

  Model fit(const MethodInput& input, const Outcomes& outcomes, const Setting& options,
            const FitContext& context) const override {
    const Numbers& ranks = outcomes.values;
    const double root =
        options.at("root").is_word("lowest") ? quantile(ranks, 0) : options.at("root").as_number();
    const Indices root_cells = indices_where(ranks.size(), [&](size_t cell) { return ranks[cell] == root; });
    if (root_cells.empty()) return {.status = "no_root_cells"};

    auto [map, places] = draw_map(stored(by_gene_name(input)), context.random.child("map"));
    const auto parts = static_cast<double>(join_parts(map));
    Indices sources;
    for (const uint32_t cell : root_cells) sources.push_back(places[cell][0]);
    return {
        .arrays = {{"axes", {{map.axes.rows(), map.axes.columns()}, map.axes.values()}},
                   {"landmarks", {{map.landmarks.rows(), map.landmarks.columns()}, map.landmarks.values()}},
                   {"graph_parts", {{}, {parts}}},
                   {"times", {{}, landmark_times(map, sources, context.random.child("modes"))}}},
        .figures = {{"graph_parts", parts}}};
  }

  Prediction predict(const Model& model, const MethodInput& input,
                     const OutcomeType& /*type*/) const override {
    const Numbers& times = model.arrays.at("times").values;
    const size_t coordinates = model.arrays.at("axes").shape.at(1);
    const auto matrix = [&](const char* name, size_t rows) {
      const Numbers& values = model.arrays.at(name).values;
      if (values.empty() || values.size() != rows * coordinates) throw InputError("the model is damaged.");
      return FloatMatrix(rows, coordinates, values);
    };
    const CellMap map{matrix("axes", input.genes.size()), matrix("landmarks", times.size())};
    Numbers scores;
    for (const Indices& nearest : place_cells(map, by_gene_name(input)))
      scores.push_back(mean(pick(times, nearest)));

    Prediction prediction;
    add_cell_scores(scores, input, prediction);
    if (model.arrays.at("graph_parts").values.at(0) > 1) {
      prediction.notes = {
          "The neighbour graph fell into parts, which were joined at their nearest cells. No cells lie "
          "between the parts to support their order."};
    }
    return prediction;
  }
};

}  // namespace

std::shared_ptr<const Method> pseudotime_method() { return std::make_shared<Pseudotime>(); }

}  // namespace phenoproof
