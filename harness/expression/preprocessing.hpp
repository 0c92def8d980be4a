#pragma once

#include "harness/data/cohort.hpp"
#include "harness/expression/normalise.hpp"

namespace phenoproof {

struct PreprocessingOptions {
  /// How many genes to keep. Features and scaled data are kept whole.
  size_t variable_genes = 2000;
  /// Otherwise the result is only log-normalised. Scaled data is never standardised again.
  bool standardise = true;
};

/// How training cells were turned into a method's input, so that other cells can follow.
struct Preprocessing {
  /// In the order of the columns; as learned, the most variable first.
  Names genes;
  /// Of the log-normalised training cells.
  Scaling scaling;
  bool standardise = true;
  /// Of the training cells.
  Scale scale = Scale::counts;
  /// As GeneNames::others.
  Names other_names = {};

  Preprocessing reordered(const Indices& order) const {
    return {pick(genes, order),
            {pick(scaling.means, order), pick(scaling.deviations, order)},
            standardise,
            scale,
            other_names.empty() ? other_names : pick(other_names, order)};
  }
};

Preprocessing learn_preprocessing(const Cells& cells, const PreprocessingOptions& options);

inline constexpr size_t kFewestToScaleAlone = 4;

enum class ScaleBy {
  /// For the training cells and held-out folds.
  training,
  /// For another cohort, whose platform shifts every gene. With under kFewestToScaleAlone patients that would
  /// centre
  /// each on itself, so the training scaling is used.
  own_cells
};

/// Whether `preprocess` would standardise the cells by their own means and deviations.
bool scales_alone(const Cells& cells, const Preprocessing& preprocessing, ScaleBy scale_by);

struct Preprocessed {
  /// A gene that the cells lack is all zeros.
  Matrix matrix;
  size_t missing_genes = 0;
  /// Found only by another name.
  size_t renamed_genes = 0;
};

Preprocessed preprocess(const Cells& cells, const Preprocessing& preprocessing, ScaleBy scale_by);

}  // namespace phenoproof
