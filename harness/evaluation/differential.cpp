#include "harness/evaluation/differential.hpp"

#include <cmath>
#include <map>

#include "harness/expression/normalise.hpp"
#include "harness/expression/pseudobulk.hpp"
#include "harness/numerics/canonical_correlation.hpp"
#include "harness/numerics/combat.hpp"
#include "harness/numerics/count_model.hpp"
#include "harness/numerics/loess.hpp"
#include "harness/numerics/multiplicity.hpp"
#include "harness/study/differential_spec.hpp"

namespace phenoproof {
namespace {

constexpr double kLeastGeneCount = 10;
constexpr size_t kLeastUnitsWithGene = 3;
constexpr size_t kComponentPermutations = 10'000;
constexpr double kDeviationTrendSpan = 0.75;

// A unit is all of a patient's cells with one outcome, so that repeated samples do not count twice.
struct Units {
  std::vector<Indices> cells;
  Indices patients;
  Numbers outcomes;

  size_t size() const { return cells.size(); }
  Units select(const Indices& chosen) const {
    return {pick(cells, chosen), pick(patients, chosen), pick(outcomes, chosen)};
  }
};

Units units_of(const Selection& selection, const Column& types) {
  const Cells& cells = selection.cells;
  const Outcomes& outcomes = *selection.outcomes;
  std::map<std::pair<uint32_t, double>, Indices> groups;
  for (uint32_t i = 0; i < cells.size(); ++i) {
    const double value = outcomes.values[cells.rows[i]];
    if (std::isnan(value) || types.missing(i)) continue;
    groups[{cells.patient(i), outcomes.type.has_classes()
                                  ? static_cast<double>(value == static_cast<double>(outcomes.type.positive))
                                  : value}]
        .push_back(i);
  }
  Units units;
  for (const auto& [key, members] : groups) {
    units.cells.push_back(members);
    units.patients.push_back(key.first);
    units.outcomes.push_back(key.second);
  }
  return units;
}

Units of_type(Units units, const Column& types, uint32_t type) {
  for (Indices& cells : units.cells)
    std::erase_if(cells, [&](uint32_t cell) { return types.codes()[cell] != type; });
  return units;
}

Numbers sizes_of(const Units& units) {
  Numbers sizes;
  for (const Indices& cells : units.cells) sizes.push_back(static_cast<double>(cells.size()));
  return sizes;
}

// With p adjusted among them.
std::vector<Finding> test_counts(const std::vector<Numbers>& counts, const Numbers& library_sizes,
                                 const Units& units, bool paired) {
  std::vector<Numbers> predictors{units.outcomes};
  for (const uint32_t patient : paired ? distinct(units.patients) : Indices{}) {
    Numbers& flags = predictors.emplace_back();
    for (const uint32_t own : units.patients) flags.push_back(own == patient ? 1 : 0);
  }
  const std::vector<CountTest> tests = quasi_likelihood_test(counts, library_sizes, predictors);
  Numbers p;
  for (const CountTest& test : tests) p.push_back(test.p);
  const Numbers adjusted = adjust_p_values(p, Adjustment::benjamini_hochberg);
  std::vector<Finding> findings;
  for (size_t i = 0; i < p.size(); ++i)
    findings.push_back({.value = tests[i].log2_fold_change,
                        .p = p[i],
                        .p_adjusted = adjusted[i],
                        .n = units.size(),
                        .status = std::isnan(p[i]) ? "undefined" : kOk});
  return findings;
}

void add_expression(const Cells& cells, const Units& units, bool paired, DifferentialRow row,
                    std::vector<DifferentialRow>& rows) {
  const Profiles sums = pooled(widened(cells.matrix), units.cells, Pooling::sum);
  std::vector<Numbers> counts(sums.columns(), Numbers(units.size()));
  for (size_t unit = 0; unit < units.size(); ++unit) {
    const Numbers own = sums.dense_row(unit);
    for (size_t gene = 0; gene < own.size(); ++gene) counts[gene][unit] = own[gene];
  }
  const Indices genes = indices_where(counts.size(), [&](size_t gene) {
    return indices_where(units.size(), [&](size_t unit) {
             return counts[gene][unit] >= kLeastGeneCount;
           }).size() >= kLeastUnitsWithGene;
  });
  counts = pick(counts, genes);
  Numbers sizes(units.size());
  for (const Numbers& gene : counts)
    std::transform(gene.begin(), gene.end(), sizes.begin(), sizes.begin(), std::plus());
  if (genes.empty() || std::ranges::contains(sizes, 0) || distinct(units.outcomes).size() < 2) {
    row.finding = {.n = units.size(), .status = "few_patients"};
    rows.push_back(row);
    return;
  }
  const Numbers factors = tmm_factors(counts, sizes);
  std::transform(factors.begin(), factors.end(), sizes.begin(), sizes.begin(), std::multiplies());
  const std::vector<Finding> findings = test_counts(counts, sizes, units, paired);
  const GeneNames names = cells.gene_names();
  for (const uint32_t k :
       order_by(genes.size(), [&](uint32_t i) { return std::isnan(findings[i].p) ? 2 : findings[i].p; })) {
    row.gene = names.symbol(genes[k]);
    row.finding = findings[k];
    rows.push_back(row);
  }
}

// The genes whose deviation, with batches removed, lies above its trend with the mean.
std::vector<Numbers> varying_levels(const Cells& cells, const Units& units, const Indices& batches) {
  std::vector<Numbers> levels = FeatureTable::of(pooled_rows(cells, units.cells), {}).values;
  std::erase_if(levels, [](const Numbers& gene) { return !(variance(gene) > 0); });
  levels = combat(levels, batches);
  Numbers means;
  Numbers deviations;
  for (const Numbers& gene : levels) {
    means.push_back(mean(gene));
    deviations.push_back(std::sqrt(variance(gene)));
  }
  constexpr size_t fewest_for_a_trend = 10;
  if (levels.size() < fewest_for_a_trend) return levels;
  const Numbers trend = loess(means, deviations, kDeviationTrendSpan);
  return pick(levels,
              indices_where(levels.size(), [&](size_t gene) { return deviations[gene] > trend[gene]; }));
}

Indices batches_of(const Selection& selection, const Units& units) {
  const Setting* const batch = selection.spec->find("batch");
  Indices rows;
  for (const Indices& cells : units.cells) rows.push_back(selection.cells.rows[cells[0]]);
  return batch != nullptr ? find_column(*selection.cells.cohort, *batch).select(rows).codes()
                          : Indices(rows.size());
}

// Shuffling units would take a patient's several as independent, so then there is no p.
Finding test_components(const std::vector<Numbers>& levels, const Units& units, const Random& random) {
  if (levels.empty() || units.size() < 4) return {.n = units.size(), .status = "undefined"};
  const CanonicalTest test =
      canonical_correlation(leading_two_components(levels), units.outcomes, kComponentPermutations, random);
  if (distinct(units.patients).size() < units.size())
    return {.value = test.correlation, .n = units.size(), .status = "not_independent"};
  return {.value = test.correlation,
          .p = test.p,
          .n = units.size(),
          .status = std::isnan(test.p) ? "undefined" : kOk};
}

}  // namespace

Selection cells_to_test(Selection selection, const std::vector<const SplitResult*>& runs) {
  const Setting* const given = selection.spec->find("differential");
  const Setting* const among = given != nullptr ? given->find("among") : nullptr;
  if (among == nullptr || among->is_word("all")) return selection;
  Indices rows;
  for (const SplitResult* run : runs) {
    if (run->plan->selection->spec == selection.spec && among->is_word(run->plan->key.method) &&
        run->has_labels())
      rows = pick(run->rows, indices_where(run->rows.size(), [&](size_t i) {
                    return run->cells.labels[i] == static_cast<int16_t>(run->plan->type.positive);
                  }));
  }
  selection.cells =
      selection.cells.select(pick(invert(selection.cells.rows, selection.cells.cohort->cells.size()), rows));
  return selection;
}

std::vector<DifferentialRow> test_cell_types(const Selection& selection, const Random& random) {
  if (selection.spec->find("differential") == nullptr) return {};
  const Setting options = resolve_differential(*selection.spec->find("differential"));
  const Cells& cells = selection.cells;
  const Column types = find_column(*cells.cohort, options.at("of")).select(cells.rows);
  const Units units = units_of(selection, types);
  if (units.size() == 0) return {};
  const bool paired = options.at("paired").is_word("auto")
                          ? 2 * units.size() > 3 * distinct(units.patients).size()
                          : options.at("paired").as_flag();
  const std::string design = paired ? "paired" : "unpaired";
  const Indices batches = batches_of(selection, units);
  const double min_cells = options.at("min_cells").as_number();
  std::vector<DifferentialRow> of_genes;
  std::vector<Numbers> counts;
  std::vector<Numbers> levels;
  for (uint32_t type = 0; type < types.levels().size(); ++type) {
    const Units own = of_type(units, types, type);
    const Numbers& sizes = counts.emplace_back(sizes_of(own));
    const Units large =
        own.select(indices_where(own.size(), [&](size_t unit) { return sizes[unit] >= min_cells; }));
    if (cells.scale == Scale::counts)
      add_expression(cells, large, paired, {cells.cohort->name, "expression", design, types.levels()[type]},
                     of_genes);
    if (large.size() == units.size()) append(levels, varying_levels(cells, own, batches));
  }
  std::vector<DifferentialRow> rows;
  for (const Finding& finding : test_counts(counts, sizes_of(units), units, paired))
    rows.push_back({cells.cohort->name, "abundance", design, types.levels()[rows.size()], "", finding});
  rows.push_back(
      {cells.cohort->name, "components", "unpaired", "", "", test_components(levels, units, random)});
  append(rows, of_genes);
  return rows;
}

}  // namespace phenoproof
