#include "methods/centroid/classifier.hpp"

#include <cmath>

#include "harness/core/error.hpp"
#include "harness/core/parallel.hpp"
#include "harness/numerics/two_groups.hpp"

namespace phenoproof::centroid {
namespace {

double length_of(const Numbers& profile) {
  return std::sqrt(std::inner_product(profile.begin(), profile.end(), profile.begin(), 0.0));
}

Numbers transformed(Numbers profile, Distance distance) {
  if (is_centred(distance)) {
    // Measuring from a member leaves a constant profile exactly zero, which scaling turns into NaN.
    const double origin = profile[0];
    for (double& value : profile) value -= origin;
    const double centre = mean(profile);
    for (double& value : profile) value -= centre;
  }
  if (is_scaled(distance)) {
    const double length = length_of(profile);
    for (double& value : profile) value /= length;
  }
  return profile;
}

class Scorer {
 public:
  Scorer(const Centroids& centroids, Distance distance)
      : distance_(distance),
        positive_(transformed(centroids.positive, distance)),
        negative_(transformed(centroids.negative, distance)),
        apart_(length_of(differences(positive_, negative_))) {}

  void score(Numbers profile, size_t sample, Scores& scores) const {
    if (!(apart_ > 0)) return;
    profile = transformed(std::move(profile), distance_);
    const double p = length_of(differences(profile, positive_));
    const double n = length_of(differences(profile, negative_));
    scores.z[sample] = (n - p) / apart_;
    scores.zeta[sample] = (p - n) * (p + n) / (apart_ * apart_);
    scores.ratio[sample] = std::log2(n / p);
  }

 private:
  Distance distance_;
  Numbers positive_;
  Numbers negative_;
  double apart_;
};

Scores no_scores(size_t samples) {
  const Numbers none(samples, kMissing);
  return {none, none, none};
}

Indices order_by_p(const Numbers& p) {
  return order_by(p.size(), [&](size_t gene) { return std::isnan(p[gene]) ? 2 : p[gene]; });
}

std::vector<GroupMoments> moments_by_gene(const std::vector<Numbers>& genes, const Indices& members) {
  std::vector<GroupMoments> moments;
  for (const Numbers& gene : genes) moments.push_back(moments_of_group(pick(gene, members)));
  return moments;
}

GroupMoments moments_without(const GroupMoments& all, const Numbers& gene, const Indices& members,
                             uint32_t sample) {
  const double count = all.count - 1;
  const double gap = gene[sample] - all.mean;
  const double squares = all.variance * count - gap * gap * all.count / count;
  if (squares > 1e-3 * all.variance * count) return {count, all.mean - gap / count, squares / (count - 1)};
  // The sample held nearly all the spread, so subtracting would leave mostly rounding.
  Indices others = members;
  std::erase(others, sample);
  return moments_of_group(pick(gene, others));
}

}  // namespace

Classes split_classes(const std::vector<bool>& positive, size_t fewest) {
  Classes classes;
  for (uint32_t i = 0; i < positive.size(); ++i)
    (positive[i] ? classes.positive : classes.negative).push_back(i);
  if (std::min(classes.positive.size(), classes.negative.size()) < fewest)
    throw InputError("the classes have {} and {} samples, and each needs at least {}.",
                     classes.positive.size(), classes.negative.size(), fewest);
  return classes;
}

void require_enough_genes(size_t count) {
  if (count < kFewestGenes)
    throw InputError("a centroid needs at least {} genes, but has {}.", kFewestGenes, count);
}

Numbers profile_of(const std::vector<Numbers>& genes, size_t sample) {
  Numbers profile(genes.size());
  for (size_t gene = 0; gene < genes.size(); ++gene) profile[gene] = genes[gene][sample];
  return profile;
}

Ranking rank_genes(const std::vector<Numbers>& genes, const std::vector<bool>& positive) {
  const Classes classes = split_classes(positive);
  Numbers p;
  for (const Numbers& gene : genes)
    p.push_back(welch_p(pick(gene, classes.positive), pick(gene, classes.negative)));
  return {p, order_by_p(p)};
}

Centroids fit_centroids(const std::vector<Numbers>& genes, const std::vector<bool>& positive) {
  const Classes classes = split_classes(positive);
  Centroids centroids;
  for (const Numbers& gene : genes) {
    centroids.positive.push_back(mean(pick(gene, classes.positive)));
    centroids.negative.push_back(mean(pick(gene, classes.negative)));
  }
  return centroids;
}

Scores score_samples(const Centroids& centroids, const std::vector<Numbers>& genes, Distance distance) {
  require_enough_genes(genes.size());
  if (centroids.positive.size() != genes.size() || centroids.negative.size() != genes.size())
    throw InputError("the model is damaged.");
  const Scorer scorer(centroids, distance);
  Scores scores = no_scores(genes[0].size());
  for (size_t i = 0; i < scores.z.size(); ++i) scorer.score(profile_of(genes, i), i, scores);
  return scores;
}

Scores leave_one_out_scores(const std::vector<Numbers>& genes, const std::vector<bool>& positive,
                            Distance distance, size_t top) {
  const bool chooses = top > 0 && top < genes.size();
  require_enough_genes(chooses ? top : genes.size());
  const Classes classes = split_classes(positive, chooses ? 3 : 2);
  const std::vector<GroupMoments> of_positive = moments_by_gene(genes, classes.positive);
  const std::vector<GroupMoments> of_negative = moments_by_gene(genes, classes.negative);
  Scores scores = no_scores(positive.size());
  parallel_for(positive.size(), [&](size_t sample) {
    Centroids centroids;
    Numbers p;
    for (size_t gene = 0; gene < genes.size(); ++gene) {
      GroupMoments first = of_positive[gene];
      GroupMoments second = of_negative[gene];
      GroupMoments& own = positive[sample] ? first : second;
      own = moments_without(own, genes[gene], positive[sample] ? classes.positive : classes.negative,
                            static_cast<uint32_t>(sample));
      centroids.positive.push_back(first.mean);
      centroids.negative.push_back(second.mean);
      if (chooses) p.push_back(welch_p_from_moments(first, second));
    }
    Indices kept = chooses ? order_by_p(p) : all_indices(genes.size());
    if (chooses) kept.resize(top);
    Scorer({pick(centroids.positive, kept), pick(centroids.negative, kept)}, distance)
        .score(pick(profile_of(genes, sample), kept), sample, scores);
  });
  return scores;
}

}  // namespace phenoproof::centroid
