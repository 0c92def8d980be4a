#pragma once

#include "methods/pencil_stable/model.hpp"

namespace phenoproof::stable {

/// What is known of each cell for one output.
struct CellEvidence {
  /// From -1 to 1; towards the output's class, or high outcomes, if positive.
  std::vector<float> effects;
  /// At least 1 for a cell that is kept.
  std::vector<float> margins;
};

CellEvidence abundance_evidence(const AbundanceField& field, const Places& places, double least_effect);

/// The label of each cell, and its margin less 1, at most 1.
void label_cells(const std::vector<CellEvidence>& by_output, const OutcomeType& type, Prediction& prediction);

/// The sum of a sample's readings for an output, each weighted by how well it predicted. `of_regions` follows
/// the model's regions; NaN is no reading.
double combine_readings(const StableModel& model, size_t output, double by_abundance, double by_expression,
                        const Numbers& of_regions);

/// Genes by readings: each output's of whole samples, then the regions'. A group's reading is the mean of its
/// cells' products with these.
FloatMatrix reading_slopes(const StableModel& model, size_t genes);

/// Labels and scores cells, given those products, their places and their samples. A sample for which
/// `trained_as` has a number takes that training sample's held-out readings.
Prediction score_cells(const StableModel& model, FloatMatrix readings, const Places& places,
                       const std::vector<Indices>& samples, const Indices& trained_as,
                       const OutcomeType& type);

}  // namespace phenoproof::stable
