#pragma once

#include "harness/core/random.hpp"
#include "harness/core/text.hpp"
#include "harness/expression/gene_reference.hpp"
#include "harness/expression/gene_sets.hpp"

namespace phenoproof {

// Gene-set scores that need one pass over each cell or sample. The profiles' background must be zero.

/// The area under the enrichment walk with weights of rank^0.25 (Barbie et al.), as the GSVA package gives it
/// before it divides by the range of all the scores.
SetScores ssgsea(const Profiles& profiles, const GeneSets& sets, Ties ties);

inline constexpr size_t kUcellRankCap = 1500;

/// UCell 2.7.6 and later (Andreatta and Carmona). A member that is kAbsent counts as ranked last. No set may
/// be as long as the cap, which is at most the number of genes.
SetScores ucell(const Profiles& profiles, const GeneSets& sets, size_t rank_cap = kUcellRankCap);

SetScores set_means(const Profiles& profiles, const GeneSets& sets);

/// The sum of the members' z-scores over the root of their number (Lee et al.). Constant genes are left out.
SetScores combined_z_scores(const Profiles& profiles, const GeneSets& sets, const GeneReference& reference);

/// Seurat's AddModuleScore: the set's mean less that of 100 controls a member, drawn from its bin of 24 by
/// the reference's mean. They are drawn by name, so the order of the genes does not matter.
SetScores module_scores(const Profiles& profiles, const GeneSets& sets, const GeneReference& reference,
                        const Names& genes, const Random& random);

/// 1 where every member is above zero, otherwise 0.
SetScores all_detected(const Profiles& profiles, const GeneSets& sets);

}  // namespace phenoproof
