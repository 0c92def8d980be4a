#include "methods/pencil/shortcuts.hpp"

#include <algorithm>
#include <cmath>

namespace phenoproof::pencil {
namespace {

constexpr float kDeadUnitWeight = 3e-3F;
// A closed gate leaves weights around 1e-6 and an open one above 1e-3; few lie between.
constexpr float kClosedGeneWeight = 1e-4F;

bool is_open(const Branch& branch, size_t gene, float gate) {
  return std::ranges::any_of(std::span(branch.weights.row(gene), branch.weights.width()),
                             [&](float weight) { return std::abs(gate * weight) > kClosedGeneWeight; });
}

}  // namespace

// Genes with closed gates cannot be shed: some open again, and without them the search finds too high a cost.
void update_open_genes(Training& training) {
  const Network& network = training.network;
  // Dropout makes a regression's gradients noisy, and a reused one would multiply that noise.
  if (network.classes == 0) return;
  Indices genes = indices_where(network.genes(), [&](size_t j) {
    const float gate = network.gates.row(0)[j];
    return is_open(network.rejector, j, gate) ||
           is_open(network.predictor, j, gate * network.predictor_gates.row(0)[j]);
  });
  std::optional<Indices>& open = training.open_genes;
  const bool still_fits = open && genes.size() * 4 > open->size() * 3 && std::ranges::includes(*open, genes);
  if (still_fits) return;
  open.reset();
  if (genes.size() * 4 < network.genes() * 3) open = std::move(genes);
}

void shed_dead_units(const Period& period, Training& training) {
  const std::vector<float>& weights = period.output_weights;
  Indices units = order_by(weights.size(), [&](uint32_t j) { return -weights[j]; });
  const auto live = std::ranges::count_if(weights, [](float weight) { return weight > kDeadUnitWeight; });
  units.resize(pad_to_lanes(std::max<size_t>(static_cast<size_t>(live), 1)));
  if (units.size() == weights.size()) return;
  for (Network* network : {&training.network, &training.first_moments, &training.second_moments})
    network->rejector = network->rejector.with_units(units);
}

}  // namespace phenoproof::pencil
