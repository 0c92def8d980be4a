#pragma once

#include "harness/core/random.hpp"
#include "harness/data/cohort.hpp"
#include "harness/expression/gene_reference.hpp"
#include "harness/expression/set_scores.hpp"

namespace phenoproof {

enum class SetScore { gsva, gsva_poisson, ssgsea, zscore, ucell, module, mean, positive };

/// In the order of SetScore.
inline const Names kSetScoreNames{"gsva",  "gsva_poisson", "ssgsea", "zscore",
                                  "ucell", "module",       "mean",   "positive"};

/// Its score is that of `up` less that of `down`. Either may be empty.
struct Signature {
  Names up;
  Names down = {};
};

struct PublishedSignature {
  std::string name;
  SetScore score;
  Signature genes;
};

const std::vector<PublishedSignature>& published_signatures();

struct SignatureScoring {
  SetScore score = SetScore::gsva;
  bool per_cell = false;
  Ties ties = Ties::shared;
  size_t rank_cap = kUcellRankCap;
  /// The share of each side's genes that must be there. `positive` needs them all.
  double min_coverage = 0.5;

  bool operator==(const SignatureScoring&) const = default;
  /// Whether one row's score depends on a reference of others. Zero then parts high from low.
  bool is_relative() const {
    return score == SetScore::gsva || score == SetScore::gsva_poisson || score == SetScore::zscore ||
           score == SetScore::module;
  }
};

/// The values that the score reads, from cells.
Profiles cell_values(const Matrix& matrix, Scale scale, const SignatureScoring& scoring);
/// The same from samples' mean linear values, or summed counts for the Poisson kernel. GSVA reads the means
/// of cells as they are, as CyTIR's recipe does, and bulk samples as logs.
Profiles sample_values(const Profiles& profiles, bool bulk, const SignatureScoring& scoring);

/// Empty for a score that needs none.
GeneReference reference_for(const Profiles& values, const SignatureScoring& scoring);

struct SignatureScores {
  /// For each row; none if too few of the genes are there.
  Numbers values;
  /// What the values are still to be divided by: for ssGSEA the range of these rows' scores, otherwise 1.
  double unit = 1;
  size_t genes_used = 0;
  size_t genes_listed = 0;
  /// On the genes that are missing, constant, or found by another name.
  Names notes = {};
};

SignatureScores score_signature(const Profiles& values, const GeneNames& genes, const Signature& signature,
                                const SignatureScoring& scoring, const GeneReference& reference,
                                const Random& random);

struct ScoredSignature {
  Signature signature;
  SignatureScoring scoring;
};

/// The cells' scores with themselves as the reference, already divided by their unit. Signatures that are
/// scored alike share one pass.
std::vector<SignatureScores> score_own_cells(const Cells& cells,
                                             const std::vector<ScoredSignature>& signatures, size_t seed);

}  // namespace phenoproof
