#include "harness/study/data_warnings.hpp"

#include <cmath>

#include "harness/core/parallel.hpp"
#include "harness/expression/preprocessing.hpp"
#include "harness/numerics/ranks.hpp"
#include "harness/study/outcome_shuffler.hpp"

namespace phenoproof {
namespace {

// Cells with fewer values can be equal by chance.
constexpr size_t kFewestValuesToCompare = 8;
constexpr size_t kBatchPermutations = 399;

Names common(const Names& first, const Names& second) {
  Names both;
  std::ranges::set_intersection(first, second, std::back_inserter(both));
  return both;
}

// A hash of each cell's values over the given genes; all zero for a cell with too few.
std::vector<Digest> fingerprints(const Cells& cells, const Names& genes) {
  const Names& own = cells.cohort->genes;
  const Matrix matrix =
      cells.cohort->matrix.select_rows(cells.rows).select_columns(indices_where(own.size(), [&](size_t j) {
        return std::ranges::binary_search(genes, own[j]);
      }));
  std::vector<Digest> digests(cells.size());
  parallel_blocks(cells.size(), 1024, [&](const Block& block) {
    SparseRow row;
    for (size_t cell = block.begin; cell < block.end; ++cell) {
      matrix.read(cell, row);
      if (row.size() >= kFewestValuesToCompare) digests[cell] = hash_of(row.columns, row.values);
    }
  });
  return digests;
}

// The share of the outcome's variance that lies between batches. Classes count as one indicator each.
double explained_share(const Indices& batches, const Numbers& values, const OutcomeType& type) {
  double between = 0;
  double total = 0;
  for (size_t k = 0; k < type.labels().size(); ++k) {
    Numbers response = values;
    for (double& value : response)
      value = type.has_classes()   ? static_cast<double>(value == static_cast<double>(k))
              : type.is_survival() ? static_cast<double>(had_event(value))
                                   : value;
    std::map<uint32_t, Numbers> groups;
    for (size_t i = 0; i < response.size(); ++i) groups[batches[i]].push_back(response[i]);
    const double centre = mean(response);
    for (const auto& [batch, members] : groups)
      between += static_cast<double>(members.size()) * (mean(members) - centre) * (mean(members) - centre);
    total += variance(response) * static_cast<double>(response.size() - 1);
  }
  return total > 0 ? between / total : 0;
}

bool is_named_like(const std::string& column, const Names& words) {
  return position_of(words, lower_case(column.substr(0, column.find_first_of(" _.")))).has_value();
}

double share_of_class(const Selection& selection, size_t position) {
  const Indices rows = selection.rows_with_outcome();
  const Indices members = indices_where(rows.size(), [&](size_t i) {
    return selection.outcomes->values[rows[i]] == static_cast<double>(position);
  });
  return static_cast<double>(members.size()) / static_cast<double>(rows.size());
}

}  // namespace

Names unit_warnings(const Selection& selection) {
  const CohortSpec& spec = *selection.spec;
  if (spec.setting.find("patient") != nullptr) return {};
  const Cohort& cohort = *selection.cells.cohort;

  Names warnings;
  for (const auto& [name, column] : cohort.metadata) {
    const size_t groups = column.levels().size();
    const bool person = is_named_like(name, {"patient", "donor", "subject", "individual", "indiv"});
    if (groups < 3 ||
        !(person || (spec.find("sample") == nullptr && is_named_like(name, {"sample", "orig"}))))
      continue;
    // The metadata may cover only some of the matrix.
    const size_t samples =
        cohort.samples
            .select(indices_where(column.size(), [&own = column](size_t row) { return !own.missing(row); }))
            .levels()
            .size();
    if (groups >= samples) continue;
    if (spec.setting.find("sample") == nullptr && groups * 10 <= samples && groups > 5) {
      spec.setting.fail(
          "no 'sample' is named, so every row would count as a patient, but column '{0}' puts the rows in "
          "{1} groups. "
          "Add 'sample: {0}', or 'sample: none' if each row really is a sample.",
          name, groups);
    }
    warnings.push_back(
        fmt::format("In {0}, each sample counts as its own patient. If column '{1}' names the patients, add "
                    "'patient: {1}', "
                    "or held-out figures will be too good; if not, add 'patient: none'.",
                    cohort.name, name));
  }
  return warnings;
}

Names class_warnings(const Selection& selection) {
  if (!selection.spec->outcome) return {};
  const Names suspects = selection.spec->outcome->suspect_values(*selection.cells.cohort);
  if (suspects.empty()) return {};
  return {
      fmt::format("In {}, the outcome lists {}, which no cell has, while other values are in no class. Check "
                  "the spelling.",
                  selection.cells.cohort->name, list_some(suspects))};
}

Names balance_warnings(const Selection& train, const Selection& test) {
  if (!test.outcomes || test.outcomes->type.kind != train.outcomes->type.kind ||
      test.cells.count_patients() < kFewestToScaleAlone)
    return {};
  const Names& classes = train.outcomes->type.classes;
  for (size_t k = 0; k < classes.size(); ++k) {
    const double trained = share_of_class(train, k);
    const double tested = share_of_class(test, k);
    if (std::abs(trained - tested) <= 0.3) continue;
    return {
        fmt::format("{} is standardised on its own cells, of which {:.0f}% are {} against {:.0f}% in "
                    "training. That shifts its "
                    "scores, so trust its AUC more than its accuracy.",
                    test.cells.cohort->name, 100 * tested, classes[k], 100 * trained)};
  }
  return {};
}

Names leak_warnings(const Selection& train, const Selection& test) {
  const Cohort& from = *train.cells.cohort;
  const Cohort& to = *test.cells.cohort;
  Names warnings;
  const Names patients =
      common(from.patients.select(train.cells.rows).levels(), to.patients.select(test.cells.rows).levels());
  if (!patients.empty()) {
    warnings.push_back(
        fmt::format("{} and {} share {} by name ({}). If they are the same people, {} is not held out.",
                    from.name, to.name, count_of(patients.size(), "patient"), list_some(patients), to.name));
  }
  const Names genes = common(from.genes, to.genes);
  const std::vector<Digest> seen = distinct(fingerprints(train.cells, genes));
  const std::vector<Digest> tested = fingerprints(test.cells, genes);
  const Names named = test.spec->drop_seen ? distinct(pick(from.cells, train.cells.rows)) : Names{};
  const Indices copies = indices_where(tested.size(), [&](size_t i) {
    const bool dropped = std::ranges::binary_search(named, to.cells[test.cells.rows[i]]);
    return !dropped && tested[i] != Digest{} && std::ranges::binary_search(seen, tested[i]);
  });
  if (!copies.empty()) {
    warnings.push_back(fmt::format("{} has {} identical to training cells of {} ({}), so it is not held out.",
                                   to.name, count_of(copies.size(), "cell"), from.name,
                                   list_some(pick(to.cells, pick(test.cells.rows, copies)), 3)));
  }
  return warnings;
}

Names batch_warnings(const Selection& selection) {
  const Setting* const name = selection.spec->find("batch");
  if (name == nullptr || !selection.outcomes || selection.outcomes->type.is_profile()) return {};
  const Cohort& cohort = *selection.cells.cohort;
  const Column& batch = find_column(cohort, *name);
  // One row for each combination of sample, batch and outcome, so that large samples do not count for more.
  std::map<std::tuple<uint32_t, uint32_t, double>, uint32_t> units;
  for (const uint32_t row : selection.rows_with_outcome()) {
    if (!batch.missing(row))
      units.try_emplace({cohort.samples.codes()[row], batch.codes()[row], selection.outcomes->values[row]},
                        row);
  }
  Indices rows;
  for (const auto& [unit, row] : units) rows.push_back(row);
  const auto share = [&](const Numbers& values) {
    return explained_share(pick(batch.codes(), rows), pick(values, rows), selection.outcomes->type);
  };
  const double observed = share(selection.outcomes->values);
  const OutcomeShuffler shuffler(selection);
  double as_large = 1;
  for (size_t draw = 0; draw < kBatchPermutations; ++draw)
    as_large += share(shuffler.shuffled(Random(hash_of("batch", draw)))) >= observed - 1e-12 ? 1 : 0;
  const double p = as_large / (kBatchPermutations + 1);
  if (observed < 0.999 && p > 0.05) return {};
  return {
      fmt::format("In {}, the batch '{}' is confounded with the outcome: it explains {:.0f}% of it (p = "
                  "{:.2g}). A method may learn the batch.",
                  cohort.name, name->text, 100 * observed, p)};
}

}  // namespace phenoproof
