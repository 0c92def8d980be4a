#pragma once

#include "harness/data/cohort.hpp"

namespace phenoproof {

struct SimulationOptions {
  /// Fixes the biology: the genes' levels and the programmes of the cell states.
  size_t seed = 1;
  /// Another number gives other patients with the same biology, measured with another bias per gene.
  size_t cohort = 1;
  size_t patients = 24;
  size_t samples_per_patient = 2;
  /// In all; the samples differ in size.
  size_t cells = 6000;
  size_t genes = 3000;
  /// Counts in a typical cell.
  double depth = 1500;
  double responder_share = 0.4;
  /// Log ratio, between the outcomes, of the abundance of each state that follows the outcome.
  double effect = 2;
  /// Log ratio, between the outcomes, of the effector state's own genes.
  double expression_effect = 0;
  /// Multiplies the shares of the states that either effect acts on, to make them rare.
  double planted_share = 1;
  /// Deviation of a patient's log abundance of each state; half of it applies to each gene.
  double patient_effect = 0.3;
  /// Deviation of a cohort's log bias of each gene.
  double cohort_effect = 0.15;
  /// One row for each sample, of about a million counts, in place of its cells.
  bool bulk = false;
};

/// Enough for every marker and programme.
inline constexpr size_t kFewestSimulatedGenes = 100;

/// Negative binomial counts of tumour immune cells, with known truth. docs/simulator.md lists the columns.
Dataset simulate_cohort(const SimulationOptions& options);

}  // namespace phenoproof
