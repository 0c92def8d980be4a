#include "perturbations/perturbations.hpp"

namespace phenoproof::perturbations {
namespace {

// A smaller share keeps a subset of a larger one's cells.
Cells subsample(const Cells& cells, double share, const Random& random) {
  Indices kept;
  for (Indices sample : cells.by_sample()) {
    random.child(cells.cohort->samples.levels()[cells.sample(sample[0])]).shuffle(sample);
    kept.insert(kept.end(), sample.data(), sample.data() + share_of(sample.size(), share));
  }
  return cells.select(distinct(kept));
}

}  // namespace

Perturbation subsample_cells() {
  return {"subsample_cells", "trains on this share of each sample's cells", "[0.8, 0.5]",
          random_share("subsample cells", &Recipe::training_edits, subsample,
                       [](const Recipe& recipe) { return !recipe.bulk; })};
}

}  // namespace phenoproof::perturbations
