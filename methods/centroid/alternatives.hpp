#pragma once

#include "harness/study/method.hpp"
#include "methods/centroid/classifier.hpp"

// Other classifiers of two classes. `genes` is as in classifier.hpp. Scores are high for the positive class,
// and scoring throws an InputError if the arrays do not fit the genes.

namespace phenoproof::centroid {

/// As Model::arrays. Scoring ignores any others.
using Arrays = std::map<std::string, Array>;

/// A support vector machine with e1071's defaults: standardised genes, a radial kernel whose gamma is one
/// over their number, and cost 1. A constant gene is left out, where e1071 would stop standardising any.
Arrays fit_svm(const std::vector<Numbers>& genes, const std::vector<bool>& positive);
/// Decision values: above 0 is positive.
Numbers svm_scores(const Arrays& model, const std::vector<Numbers>& genes);

/// Gaussian naive Bayes as in e1071, with the classes' shares as the prior. A constant gene is left out, and
/// a class's variance is at least 1e-9 of the gene's.
Arrays fit_naive_bayes(const std::vector<Numbers>& genes, const std::vector<bool>& positive);
/// Log odds, which stay apart where probabilities would round to 1: above 0 is positive.
Numbers naive_bayes_scores(const Arrays& model, const std::vector<Numbers>& genes);

/// The `count` nearest training samples, or all if they are fewer, by Euclidean distance on unscaled genes.
Arrays fit_nearest_neighbours(const std::vector<Numbers>& genes, const std::vector<bool>& positive,
                              size_t count);
/// Their positive share: above 0.5 is positive. Those as far as the last share the places that are left.
Numbers nearest_neighbour_scores(const Arrays& model, const std::vector<Numbers>& genes);

}  // namespace phenoproof::centroid
