#include "methods/centroid/alternatives.hpp"

#include <cmath>

#include "harness/core/error.hpp"
#include "harness/numerics/support_vectors.hpp"

namespace phenoproof::centroid {
namespace {

const Numbers& stored_values(const Arrays& model, const char* name, std::optional<size_t> size = {}) {
  const auto found = model.find(name);
  if (found == model.end() || (size && found->second.values.size() != *size))
    throw InputError("the model is damaged.");
  return found->second.values;
}

size_t sample_count(const std::vector<Numbers>& genes) {
  if (genes.empty()) throw InputError("a classifier needs at least one gene.");
  return genes[0].size();
}

// Samples by genes.
Array stored_samples(const std::vector<Numbers>& genes, const Indices& samples) {
  Array array{{samples.size(), genes.size()}, {}};
  for (const uint32_t sample : samples) append(array.values, profile_of(genes, sample));
  return array;
}

// `score` gets a sample's squared distance to each of the `count` that the model holds.
template <class Score>
Numbers scores_by_distance(const Arrays& model, size_t count, const std::vector<Numbers>& genes,
                           const Score& score) {
  const Numbers& held = stored_values(model, "samples", count * genes.size());
  Numbers scores(sample_count(genes));
  for (size_t i = 0; i < scores.size(); ++i) {
    const Numbers profile = profile_of(genes, i);
    Numbers squares(count);
    for (size_t k = 0; k < count; ++k) {
      for (size_t j = 0; j < profile.size(); ++j)
        squares[k] += std::pow(profile[j] - held[k * profile.size() + j], 2);
    }
    scores[i] = score(squares);
  }
  return scores;
}

std::vector<Numbers> standardised(const Arrays& model, std::vector<Numbers> genes) {
  const Numbers& centres = stored_values(model, "centres", genes.size());
  const Numbers& units = stored_values(model, "units", genes.size());
  for (size_t j = 0; j < genes.size(); ++j) {
    for (double& value : genes[j]) value = units[j] > 0 ? (value - centres[j]) / units[j] : 0;
  }
  return genes;
}

}  // namespace

Arrays fit_svm(const std::vector<Numbers>& genes, const std::vector<bool>& positive) {
  split_classes(positive);
  Arrays model{{"centres", {}}, {"units", {}}};
  double varying = 0;
  for (const Numbers& gene : genes) {
    model["centres"].values.push_back(mean(gene));
    if (model["units"].values.emplace_back(std::sqrt(variance(gene))) > 0) ++varying;
  }
  const double gamma = 1 / std::max(varying, 1.0);
  const std::vector<Numbers> scaled = standardised(model, genes);
  const RadialMachine machine = fit_radial_machine(scaled, positive, gamma);
  model["samples"] = stored_samples(scaled, machine.supports);
  model["weights"].values = machine.weights;
  model["intercept"].values = {machine.intercept};
  model["gamma"].values = {gamma};
  return model;
}

Numbers svm_scores(const Arrays& model, const std::vector<Numbers>& genes) {
  const Numbers& weights = stored_values(model, "weights");
  const double intercept = stored_values(model, "intercept", 1)[0];
  const double gamma = stored_values(model, "gamma", 1)[0];
  return scores_by_distance(model, weights.size(), standardised(model, genes), [&](const Numbers& squares) {
    double sum = intercept;
    for (size_t k = 0; k < weights.size(); ++k) sum += weights[k] * std::exp(-gamma * squares[k]);
    return sum;
  });
}

Arrays fit_naive_bayes(const std::vector<Numbers>& genes, const std::vector<bool>& positive) {
  const Classes classes = split_classes(positive);
  Arrays model{{"means", {{2, genes.size()}, {}}}, {"variances", {{2, genes.size()}, {}}}};
  for (const Indices* members : {&classes.negative, &classes.positive}) {
    model["class_sizes"].values.push_back(static_cast<double>(members->size()));
    for (const Numbers& gene : genes) {
      const Numbers values = pick(gene, *members);
      model["means"].values.push_back(mean(values));
      model["variances"].values.push_back(std::max(variance(values), 1e-9 * variance(gene)));
    }
  }
  return model;
}

Numbers naive_bayes_scores(const Arrays& model, const std::vector<Numbers>& genes) {
  const Numbers& sizes = stored_values(model, "class_sizes", 2);
  const Numbers& means = stored_values(model, "means", 2 * genes.size());
  const Numbers& variances = stored_values(model, "variances", 2 * genes.size());
  Numbers scores(sample_count(genes), std::log(sizes[1] / sizes[0]));
  for (size_t j = 0; j < genes.size(); ++j) {
    if (variances[j] == 0) continue;
    const size_t of_positive = genes.size() + j;
    const double log_ratio = std::log(variances[j] / variances[of_positive]);
    for (size_t i = 0; i < scores.size(); ++i) {
      const auto misfit = [&](size_t at) { return std::pow(genes[j][i] - means[at], 2) / variances[at]; };
      scores[i] += (log_ratio + misfit(j) - misfit(of_positive)) / 2;
    }
  }
  return scores;
}

Arrays fit_nearest_neighbours(const std::vector<Numbers>& genes, const std::vector<bool>& positive,
                              size_t count) {
  split_classes(positive);
  return {{"samples", stored_samples(genes, all_indices(positive.size()))},
          {"positive", {{}, {positive.begin(), positive.end()}}},
          {"neighbours", {{}, {static_cast<double>(std::clamp<size_t>(count, 1, positive.size()))}}}};
}

Numbers nearest_neighbour_scores(const Arrays& model, const std::vector<Numbers>& genes) {
  const Numbers& positive = stored_values(model, "positive");
  const double count = stored_values(model, "neighbours", 1)[0];
  if (!(count >= 1 && count <= static_cast<double>(positive.size())))
    throw InputError("the model is damaged.");
  return scores_by_distance(model, positive.size(), genes, [&](const Numbers& squares) {
    const double last = squares[order_of(squares)[static_cast<size_t>(count) - 1]];
    const Numbers nearer =
        pick(positive, indices_where(squares.size(), [&](size_t k) { return squares[k] < last; }));
    const Numbers tied =
        pick(positive, indices_where(squares.size(), [&](size_t k) { return squares[k] == last; }));
    return (std::accumulate(nearer.begin(), nearer.end(), 0.0) +
            (count - static_cast<double>(nearer.size())) * mean(tied)) /
           count;
  });
}

}  // namespace phenoproof::centroid
