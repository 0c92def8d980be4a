#include "harness/expression/signature.hpp"

#include <fmt/format.h>

#include "harness/core/error.hpp"
#include "harness/core/parallel.hpp"
#include "harness/expression/gene_matching.hpp"
#include "harness/expression/gsva.hpp"
#include "harness/expression/normalise.hpp"

namespace phenoproof {
namespace {

bool is_gsva(SetScore score) { return score == SetScore::gsva || score == SetScore::gsva_poisson; }

bool reads_ranks(SetScore score) {
  return score == SetScore::ssgsea || score == SetScore::ucell || score == SetScore::positive;
}

struct Lookup {
  /// Of `up`, then `down`; kAbsent for a gene that cannot be used.
  GeneSets sides;
  Names missing = {};
  Names constant = {};
  Names renamed = {};
};

// A gene may also be listed twice under two of its names.
Names without_repeats(const Names& listed, const GeneNames& genes) {
  const Names side = distinct(listed);
  const Indices columns = match_genes({side}, genes);
  const Indices unmatched = indices_where(side.size(), [&](size_t k) { return columns[k] == kAbsent; });
  const Indices again = match_genes({pick(side, unmatched)}, genes);
  const Indices position = invert(unmatched, side.size());
  return pick(side, indices_where(side.size(), [&](size_t k) {
                return position[k] == kAbsent || again[position[k]] == kAbsent;
              }));
}

Lookup look_up(const Signature& signature, const GeneNames& genes, const Numbers& deviations) {
  Lookup lookup{};
  for (const Names& side : {without_repeats(signature.up, genes), without_repeats(signature.down, genes)}) {
    Indices& columns = lookup.sides.emplace_back(match_genes({side}, genes));
    for (size_t k = 0; k < side.size(); ++k) {
      if (columns[k] == kAbsent) {
        lookup.missing.push_back(side[k]);
      } else if (!deviations.empty() && deviations[columns[k]] == 0) {
        lookup.constant.push_back(side[k]);
        columns[k] = kAbsent;
      } else if (genes.names[columns[k]] != side[k]) {
        lookup.renamed.push_back(fmt::format("{} as {}", side[k], genes.names[columns[k]]));
      }
    }
  }
  return lookup;
}

Names describe(const Lookup& lookup, const GeneNames& genes, size_t used) {
  Names notes;
  if (!lookup.missing.empty())
    notes.push_back(fmt::format(
        "Missing: {}.{}", list_some(lookup.missing, 10),
        used == 0 ? fmt::format(" The data has such genes as {}.", list_some(genes.names, 3)) : ""));
  if (!lookup.constant.empty())
    notes.push_back(fmt::format("Left out for being constant: {}.", list_some(lookup.constant, 10)));
  if (!lookup.renamed.empty())
    notes.push_back(fmt::format("Found by another name: {}.", list_some(lookup.renamed, 10)));
  return notes;
}

SetScores score_sides(const Profiles& values, const Names& genes, GeneSets sides,
                      const SignatureScoring& scoring, const GeneReference& reference, const Random& random) {
  if (scoring.score == SetScore::ucell) return ucell(values, sides, scoring.rank_cap);
  for (Indices& side : sides) std::erase(side, kAbsent);
  if (is_gsva(scoring.score))
    return gsva(values, sides, reference, {scoring.score == SetScore::gsva_poisson, scoring.ties});
  if (scoring.score == SetScore::ssgsea) return ssgsea(values, sides, scoring.ties);
  if (scoring.score == SetScore::zscore) return combined_z_scores(values, sides, reference);
  if (scoring.score == SetScore::module) return module_scores(values, sides, reference, genes, random);
  return scoring.score == SetScore::mean ? set_means(values, sides) : all_detected(values, sides);
}

double range_of(const SetScores& scores) {
  Numbers all;
  for (const Numbers& side : scores) append(all, side);
  const double range = quantile(all, 1) - quantile(all, 0);
  return range > 0 ? range : 1;
}

// UCell's ranks end at the cap, and a walk needs genes outside the set.
size_t longest_side(const SignatureScoring& scoring, size_t genes) {
  if (scoring.score == SetScore::ucell) return std::min(scoring.rank_cap, genes) - 1;
  return scoring.score == SetScore::ssgsea || is_gsva(scoring.score) ? genes - 1
                                                                     : std::numeric_limits<size_t>::max();
}

// Counts the genes into `result`.
bool has_enough_genes(const GeneSets& sides, const SignatureScoring& scoring, size_t genes,
                      SignatureScores& result) {
  bool enough = true;
  for (const Indices& side : sides) {
    const size_t used = side.size() - static_cast<size_t>(std::ranges::count(side, kAbsent));
    const double least = scoring.score == SetScore::positive ? 1 : scoring.min_coverage;
    enough = enough && (side.empty() ||
                        (used > 0 && static_cast<double>(used) >= least * static_cast<double>(side.size())));
    if (const size_t most = longest_side(scoring, genes);
        (scoring.score == SetScore::ucell ? side.size() : used) > most) {
      throw InputError("{} can score at most {} here, but the signature has {}.",
                       kSetScoreNames[static_cast<size_t>(scoring.score)], count_of(most, "gene"),
                       side.size());
    }
    result.genes_used += used;
    result.genes_listed += side.size();
  }
  return enough;
}

void subtract_sides(const Signature& signature, SetScores sides, SetScore score, size_t genes,
                    SignatureScores& result) {
  if (score == SetScore::ssgsea) {
    // Per gene, so that cohorts with different numbers of genes share one scale.
    for (Numbers& side : sides) {
      for (double& value : side) value /= static_cast<double>(genes);
    }
    result.unit = range_of(sides);
  }
  if (signature.up.empty()) std::ranges::fill(sides[0], 0);
  if (signature.down.empty()) std::ranges::fill(sides[1], 0);
  result.values = differences(sides[0], sides[1]);
  if (score == SetScore::ucell && !signature.up.empty()) {
    for (double& value : result.values) value = std::max(value, 0.0);
  }
}

std::vector<SignatureScores> score_together(const Profiles& values, const GeneNames& genes,
                                            const std::vector<Signature>& signatures,
                                            const SignatureScoring& scoring, const GeneReference& reference,
                                            const Random& random) {
  std::vector<SignatureScores> results(signatures.size());
  std::vector<Lookup> lookups(signatures.size());
  const Numbers deviations = scoring.score == SetScore::module ? Numbers{} : reference.deviations;
  parallel_for(lookups.size(), [&](size_t k) { lookups[k] = look_up(signatures[k], genes, deviations); });
  Indices scored;
  GeneSets sets;
  for (uint32_t k = 0; k < signatures.size(); ++k) {
    const Lookup& lookup = lookups[k];
    if (has_enough_genes(lookup.sides, scoring, values.columns(), results[k])) {
      scored.push_back(k);
      append(sets, lookup.sides);
    }
    results[k].notes = describe(lookup, genes, results[k].genes_used);
  }
  if (scored.empty()) return results;
  SetScores sides = score_sides(values, genes.names, sets, scoring, reference, random);
  for (size_t k = 0; k < scored.size(); ++k)
    subtract_sides(signatures[scored[k]], {std::move(sides[2 * k]), std::move(sides[2 * k + 1])},
                   scoring.score, values.columns(), results[scored[k]]);
  return results;
}

}  // namespace

const std::vector<PublishedSignature>& published_signatures() {
  using enum SetScore;
  static const std::vector<PublishedSignature> signatures{
      {"cytir",
       gsva,
       {{"IL7R", "CCR7", "TSPYL2", "GPR183", "HSPH1"}, {"IFI6", "WARS1", "GZMB", "CCL3", "ISG15"}}},
      {"exhausted", gsva, {{"PDCD1", "CTLA4", "LAG3", "HAVCR2", "TIGIT"}}},
      {"cytotoxic", gsva, {{"GZMA", "PRF1"}}},
      {"tumour_inflammation",
       gsva,
       {{"CD276", "HLA-DQA1", "CD274", "IDO1", "HLA-DRB1", "HLA-E", "CMKLR1", "PDCD1LG2", "PSMB10", "LAG3",
         "CXCL9", "STAT1", "CD8A", "CCL5", "NKG7", "TIGIT", "CD27", "CXCR6"}}},
      {"interferon_gamma", gsva, {{"IDO1", "CXCL10", "CXCL9", "HLA-DRA", "STAT1", "IFNG"}}},
      {"cxcl13", positive, {{"CXCL13"}}},
      {"tumour_reactive", positive, {{"ENTPD1"}}},
      {"tumour_reactive_resident", positive, {{"ENTPD1", "ITGAE"}}},
      {"resident_memory",
       ucell,
       {{"IL17A", "IL10", "IL2", "IFNG", "DUSP6", "PDCD1", "CRTAM", "ITGA1", "ITGAE", "CD69", "CD101",
         "CXCR6"},
        {"SELL", "S1PR1", "S1PR5", "CX3CR1", "MKI67", "KLF2", "KLF3"}}}};
  return signatures;
}

Profiles cell_values(const Matrix& matrix, Scale scale, const SignatureScoring& scoring) {
  if (reads_ranks(scoring.score) || scoring.score == SetScore::gsva_poisson) return widened(matrix);
  return widened(log_normalised(matrix, scale, all_indices(matrix.columns())));
}

Profiles sample_values(const Profiles& profiles, bool bulk, const SignatureScoring& scoring) {
  const bool as_they_are = reads_ranks(scoring.score) || scoring.score == SetScore::gsva_poisson ||
                           (scoring.score == SetScore::gsva && !bulk);
  return as_they_are ? profiles : logged(profiles);
}

GeneReference reference_for(const Profiles& values, const SignatureScoring& scoring) {
  if (!scoring.is_relative()) return {};
  return learn_reference(values, !is_gsva(scoring.score)          ? ReferencePoints::none
                                 : scoring.ties == Ties::position ? ReferencePoints::all
                                                                  : ReferencePoints::bounded);
}

SignatureScores score_signature(const Profiles& values, const GeneNames& genes, const Signature& signature,
                                const SignatureScoring& scoring, const GeneReference& reference,
                                const Random& random) {
  return std::move(score_together(values, genes, {signature}, scoring, reference, random)[0]);
}

std::vector<SignatureScores> score_own_cells(const Cells& cells,
                                             const std::vector<ScoredSignature>& signatures, size_t seed) {
  std::vector<SignatureScores> all(signatures.size());
  for (size_t first = 0; first < signatures.size(); ++first) {
    const SignatureScoring& scoring = signatures[first].scoring;
    const Indices alike =
        indices_where(signatures.size(), [&](size_t k) { return signatures[k].scoring == scoring; });
    if (alike[0] != first) continue;
    std::vector<Signature> together;
    for (const uint32_t k : alike) together.push_back(signatures[k].signature);
    const Profiles values = cell_values(cells.matrix, cells.scale, scoring);
    std::vector<SignatureScores> scored =
        score_together(values, cells.gene_names(), together, scoring, reference_for(values, scoring),
                       Random(hash_of(seed, "controls")));
    for (size_t k = 0; k < alike.size(); ++k) {
      for (double& value : scored[k].values) value /= scored[k].unit;
      all[alike[k]] = std::move(scored[k]);
    }
  }
  return all;
}

}  // namespace phenoproof
