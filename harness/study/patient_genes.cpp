#include "harness/study/patient_genes.hpp"

#include <map>

#include "harness/expression/moments.hpp"
#include "harness/numerics/moderated_t.hpp"
#include "harness/numerics/multiplicity.hpp"
#include "harness/study/gene_levels.hpp"
#include "harness/study/method_parts.hpp"

namespace phenoproof {
namespace {

using UnitsOfPatient = std::map<double, Indices>;

Indices detected_genes(const Matrix& matrix, const Indices& cells, const Numbers& predictor,
                       double min_share) {
  Numbers shares(matrix.columns());
  for (const double value : distinct(predictor)) {
    const Indices own =
        pick(cells, indices_where(cells.size(), [&](size_t i) { return predictor[i] == value; }));
    const std::vector<size_t> counts =
        summarise_columns<size_t>(matrix.select_rows(own), [](size_t& count, uint32_t, float) { ++count; });
    for (size_t j = 0; j < shares.size(); ++j)
      shares[j] = std::max(shares[j], static_cast<double>(counts[j]) / static_cast<double>(own.size()));
  }
  return indices_where(shares.size(), [&](size_t j) { return shares[j] > 0 && shares[j] >= min_share; });
}

}  // namespace

std::vector<GeneEffect> test_genes_by_patient(const MethodInput& input, const Indices& cells,
                                              const Numbers& predictor, const PatientTestOptions& options) {
  std::map<uint32_t, UnitsOfPatient> patients;
  for (size_t i = 0; i < cells.size(); ++i)
    patients[input.patients[cells[i]]][predictor[i]].push_back(cells[i]);
  const size_t fewest = input.samples.size() == input.sample_count ? 1 : options.min_cells;
  size_t with_several = 0;
  size_t with_any = 0;
  for (auto& [patient, units] : patients) {
    std::erase_if(units, [&](const auto& unit) { return unit.second.size() < fewest; });
    with_several += units.size() > 1 ? 1U : 0U;
    with_any += units.empty() ? 0U : 1U;
  }
  const bool blocked = 2 * with_several > with_any;

  MethodInput pools{.scale = input.scale};
  Indices rows;
  Indices blocks;
  Numbers values;
  for (const auto& [patient, units] : patients) {
    const auto commonest = std::ranges::max_element(
        units, [](const auto& a, const auto& b) { return a.second.size() < b.second.size(); });
    for (const auto& [value, members] : units) {
      if (!blocked && value != commonest->first) continue;
      append(rows, members);
      pools.samples.resize(rows.size(), static_cast<uint32_t>(pools.sample_count++));
      values.push_back(value);
      if (blocked) blocks.push_back(patient);
    }
  }
  if (distinct(values).size() < 2) return {};
  pools.matrix = input.matrix.select_rows(rows);
  const Indices columns = detected_genes(input.matrix, cells, predictor, options.min_share);
  const std::vector<ModeratedT> tests = moderated_t(sample_levels(pools, columns), values, blocks);
  Numbers p;
  for (const ModeratedT& test : tests) p.push_back(test.p);
  p = adjust_p_values(p, Adjustment::benjamini_hochberg);
  std::vector<GeneEffect> effects;
  for (size_t j = 0; j < columns.size(); ++j) effects.push_back({columns[j], tests[j].effect, p[j]});
  return effects;
}

std::vector<GeneWeight> as_gene_lists(const MethodInput& input, const std::vector<GeneEffect>& effects,
                                      const std::string& rising, const std::string& falling, size_t top) {
  Names names;
  Numbers weights;
  for (const GeneEffect& own : effects) {
    names.push_back(input.known_as.symbol(own.column));
    weights.push_back(own.effect);
  }
  std::array<std::vector<GeneWeight>, 2> lists;
  for (const GeneWeight& gene : strongest_genes(names, weights, -1)) {
    std::vector<GeneWeight>& list = lists[gene.weight < 0 ? 1 : 0];
    if (list.size() < top) list.push_back({gene.gene, gene.weight, gene.weight < 0 ? falling : rising});
  }
  append(lists[0], lists[1]);
  return lists[0];
}

}  // namespace phenoproof
