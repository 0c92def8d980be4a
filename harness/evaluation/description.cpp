#include "harness/evaluation/description.hpp"

#include <cmath>
#include <ranges>
#include <set>

#include "harness/evaluation/association_tests.hpp"
#include "harness/expression/enrichment.hpp"
#include "harness/expression/gene_matching.hpp"
#include "harness/expression/normalise.hpp"
#include "harness/expression/pseudobulk.hpp"
#include "harness/numerics/rank_tests.hpp"
#include "harness/study/signature_options.hpp"

namespace phenoproof {
namespace {

constexpr size_t kProfiledMarkers = 5;
constexpr size_t kListedGenes = 20;

// Some cells in groups, the last of which may be the rejected.
struct Labelling {
  std::string method;
  Cells cells;
  Names labels;
  Indices groups;
  /// Positions among the cells.
  Indices embedded = {};
  /// If clones take the place of cells: the cells of each, among `members`.
  std::vector<Indices> clones = {};
  Cells members = {};

  bool is_rejected(size_t group) const { return group == labels.size() - 1; }
};

// Over the cells of a labelling.
struct Feature {
  std::string name;
  std::string kind;
  Numbers values;
};

Labelling with_groups(std::string method, const Selection& selection, const Indices& rows,
                      const OutcomeType& type, Indices groups) {
  Labelling labelling{
      std::move(method),
      selection.cells.select(pick(invert(selection.cells.rows, selection.cells.cohort->cells.size()), rows)),
      type.labels(), std::move(groups)};
  labelling.labels.push_back(kRejectedLabel);
  labelling.embedded = pick(invert(rows, selection.cells.cohort->cells.size()),
                            pick(selection.cells.rows, embedded_among(selection.cells.size())));
  std::erase(labelling.embedded, kAbsent);
  return labelling;
}

Labelling by_method(const SplitResult& split) {
  Indices groups;
  for (const int16_t label : split.cells.labels)
    groups.push_back(static_cast<uint32_t>(label == kRejected ? split.plan->type.labels().size()
                                                              : static_cast<size_t>(label)));
  return with_groups(split.plan->key.method, *split.plan->selection, split.rows, split.plan->type, groups);
}

Labelling by_outcome(const Selection& selection) {
  const Numbers values = pick(selection.outcomes->values, selection.rows_with_outcome());
  return with_groups(kOutcomeLabels, selection, selection.rows_with_outcome(), selection.outcomes->type,
                     {values.begin(), values.end()});
}

// Each clone takes its cells' summed counts, and their commonest label.
Labelling by_clone(Labelling labelling, size_t least_size) {
  const Cells& cells = labelling.members = labelling.cells;
  const Column clones = cells.cohort->clones.select(cells.rows);
  labelling.clones = group_positions(clones.codes(), clones.levels().size());
  std::erase_if(labelling.clones, [&](const Indices& clone) { return clone.size() < least_size; });
  Indices rows;
  Indices groups;
  for (const Indices& clone : labelling.clones) {
    Indices votes(labelling.labels.size());
    for (const uint32_t cell : clone) ++votes[labelling.groups[cell]];
    groups.push_back(static_cast<uint32_t>(std::ranges::max_element(votes) - votes.begin()));
    rows.push_back(cells.rows[clone[0]]);
  }
  labelling.cells = {cells.cohort, rows, pooled_rows(cells, labelling.clones), Scale::log, cells.genes};
  labelling.groups = groups;
  labelling.embedded.clear();
  return labelling;
}

class Describer {
 public:
  Describer(const Labelling& labelling, const Study& study, const DescriptionInputs& inputs, Results& results)
      : labelling_(labelling),
        cells_(labelling.cells),
        study_(study),
        inputs_(inputs),
        results_(results),
        genes_(cells_.gene_names()),
        markers_(labelling.labels.size()) {}

  void add_markers() {
    const MarkerOptions chosen = parse_markers(study_.describe.markers);
    const auto tested = test_genes({.min_share = chosen.min_share,
                                    .min_fold_change = 0,
                                    .positive_only = false,
                                    .formula = chosen.formula});
    for (size_t group = 0; group < tested.size(); ++group) {
      for (const Marker& marker : tested[group]) {
        const bool is_marker =
            marker.fold_change >= chosen.min_fold_change && chosen.is_significant(marker.p_adjusted);
        if (is_marker) markers_[group].push_back(marker.gene);
        results_.markers.push_back({key(group), genes_.symbol(marker.gene),
                                    is_marker ? static_cast<double>(markers_[group].size()) : kMissing,
                                    marker.fold_change, marker.share_in, marker.share_out, marker.p,
                                    marker.p_adjusted});
      }
    }
  }

  void add_pathways() {
    for (const DescriptionInputs::Pathways& pathways : inputs_.pathways) {
      const bool ranked = pathways.options.at("test").is_word("gsea");
      const auto tested = ranked ? test_genes({0, 0, false}) : std::vector<std::vector<Marker>>{};
      for (size_t group = 0; group + 1 < labelling_.labels.size(); ++group) {
        list_pathways(
            group, pathways,
            ranked ? rank_pathways(tested[group], pathways) : count_pathways(markers_[group], pathways));
      }
    }
  }

  void add_profiles() {
    for (const Feature& feature : features()) {
      list_values(feature);
      for (size_t group = 0; group < labelling_.labels.size(); ++group) add_profile(feature, group);
    }
  }

 private:
  LabelKey key(size_t group) const {
    return {labelling_.method, cells_.cohort->name, labelling_.labels[group]};
  }

  std::vector<std::vector<Marker>> test_genes(const MarkerOptions& options) const {
    return find_markers(cells_.matrix, cells_.scale, genes_.names, labelling_.groups,
                        labelling_.labels.size(), options);
  }

  // Among the measured genes that the sets know of, as clusterProfiler does.
  static std::vector<Enrichment> count_pathways(const Indices& markers,
                                                const DescriptionInputs::Pathways& pathways) {
    const Indices position =
        invert(pathways.known,
               std::max(pathways.known.back(), markers.empty() ? 0 : distinct(markers).back()) + size_t{1});
    Indices list = pick(position, markers);
    std::erase(list, kAbsent);
    if (list.empty()) return {};
    GeneSets sets;
    for (const Indices& set : pathways.sets) sets.push_back(pick(position, set));
    std::vector<Enrichment> found = over_representation(list, sets, pathways.known.size());
    for (Enrichment& result : found) result.genes = pick(pathways.known, result.genes);
    return found;
  }

  std::vector<Enrichment> rank_pathways(const std::vector<Marker>& tested,
                                        const DescriptionInputs::Pathways& pathways) const {
    if (tested.empty()) return {};
    Numbers statistics(genes_.names.size());
    for (const Marker& marker : tested) statistics[marker.gene] = marker.z;
    return preranked_gsea(statistics, pathways.sets, pathways.options.at("permutations").as_count(),
                          Random(hash_of(study_.seed, "gsea")));
  }

  // The enriched sets come first, the surest first. GSEA's least p values differ only by chance, and tie once
  // adjusted.
  void list_pathways(size_t group, const DescriptionInputs::Pathways& pathways,
                     const std::vector<Enrichment>& found) {
    const std::string& test = pathways.options.at("test").text;
    size_t rank = 0;
    for (const uint32_t set : order_by(found.size(), [&](uint32_t k) {
           return std::tuple(!(found[k].effect > 0), test == "gsea" ? found[k].p_adjusted : found[k].p,
                             -std::fmax(std::abs(found[k].effect), 0), std::string_view(pathways.names[k]));
         })) {
      Names symbols;
      for (const uint32_t gene : found[set].genes) symbols.push_back(genes_.symbol(gene));
      results_.enrichments.push_back({key(group), Path(pathways.options.at("path").text).filename().string(),
                                      test, pathways.names[set], ++rank, pathways.sets[set].size(),
                                      symbols.size(), found[set].effect, found[set].p, found[set].p_adjusted,
                                      list_some(symbols, kListedGenes)});
    }
  }

  void note(const std::string& text) {
    const std::string line = fmt::format("{}: describe: {}", cells_.cohort->name, text);
    if (!position_of(results_.notes, line)) results_.notes.push_back(line);
  }

  Numbers clone_means(Numbers by_cell) const {
    Numbers means;
    for (const Indices& clone : labelling_.clones) means.push_back(mean(pick(by_cell, clone)));
    return means.empty() ? std::move(by_cell) : means;
  }

  std::vector<Feature> features() {
    std::vector<Feature> all;
    std::vector<ScoredSignature> signatures;
    for (const Setting& options : inputs_.signatures)
      signatures.push_back({parse_signature(options), parse_scoring(options)});
    std::vector<SignatureScores> scored =
        score_own_cells(labelling_.clones.empty() ? cells_ : labelling_.members, signatures, study_.seed);
    for (const auto& [options, scores] : std::views::zip(inputs_.signatures, scored)) {
      for (const std::string& text : scores.notes)
        note(fmt::format("{}{}. {}", options.key,
                         scores.values.empty() ? " has too few genes for a score" : "", text));

      if (!scores.values.empty())
        all.push_back({options.key, "signature", clone_means(std::move(scores.values))});
    }
    const Indices named = match_genes({inputs_.genes}, genes_);
    for (size_t k = 0; k < named.size(); ++k) {
      named[k] == kAbsent ? note(fmt::format("there is no gene {}.", inputs_.genes[k]))
                          : all.push_back({inputs_.genes[k], "gene", {}});
    }
    Indices columns = named;
    std::erase(columns, kAbsent);
    for (const Indices& markers : markers_) {
      for (size_t k = 0; k < std::min(markers.size(), kProfiledMarkers); ++k) {
        if (std::ranges::contains(columns, markers[k])) continue;
        columns.push_back(markers[k]);
        all.push_back({genes_.symbol(markers[k]), "marker", {}});
      }
    }
    const Matrix levels = log_normalised(cells_.matrix, cells_.scale, columns);
    for (size_t cell = 0; cell < cells_.size(); ++cell) {
      const std::vector<float> row = levels.dense_row(cell);
      for (size_t k = 0; k < row.size(); ++k) all[all.size() - row.size() + k].values.push_back(row[k]);
    }
    return all;
  }

  // Once for each feature of a cohort, whichever labelling asks first.
  void list_values(const Feature& feature) {
    const Cohort& cohort = *cells_.cohort;
    const auto is_listed = [&](const ProfileRow& row) {
      return row.feature == feature.name && row.key.cohort == cohort.name;
    };
    if (results_.cohorts.at(cohort.name).embedding.empty() ||
        std::ranges::any_of(results_.profiles, is_listed))
      return;
    for (const uint32_t cell : labelling_.embedded) {
      if (feature.values[cell] != 0)
        results_.cell_values.push_back({cohort.name, feature.name, cohort.cells[cells_.rows[cell]],
                                        static_cast<float>(feature.values[cell])});
    }
  }

  // A class is set against the other classes; the rejected, and the kept of a regression, against all other
  // cells.
  void add_profile(const Feature& feature, size_t group) {
    const bool against_all = labelling_.is_rejected(group) || labelling_.labels.size() == 2;
    Numbers flags;
    std::array<Numbers, 2> sides;
    for (size_t cell = 0; cell < cells_.size(); ++cell) {
      const bool inside = labelling_.groups[cell] == group;
      const bool compared = inside || against_all || !labelling_.is_rejected(labelling_.groups[cell]);
      flags.push_back(compared ? static_cast<double>(inside) : kMissing);
      if (compared) sides[inside ? 0 : 1].push_back(feature.values[cell]);
    }
    if (sides[0].empty()) return;
    const auto detected = std::ranges::count_if(sides[0], [](double value) { return value > 0; });
    ProfileRow row{key(group),
                   feature.name,
                   feature.kind,
                   sides[0].size(),
                   mean(sides[0]),
                   static_cast<double>(detected) / static_cast<double>(sides[0].size()),
                   mean(sides[0]) - mean(sides[1])};
    // A marker was chosen for differing, so a test of it would say nothing.
    if (feature.kind != "marker") {
      row.p_cells = rank_sum_p(sides[0], sides[1]);
      row.p_patients =
          test_groups(feature.values, flags, pick(cells_.cohort->patients.codes(), cells_.rows)).p;
    }
    results_.profiles.push_back(row);
  }

  const Labelling& labelling_;
  const Cells& cells_;
  const Study& study_;
  const DescriptionInputs& inputs_;
  Results& results_;
  GeneNames genes_;
  /// By group, the best first.
  std::vector<Indices> markers_;
};

}  // namespace

void describe_labels(const Study& study, const DescriptionPlan& plan, const std::vector<SplitResult>& splits,
                     Results& results) {
  std::set<const Selection*> seen;
  for (const SplitResult& split : splits) {
    const RunKey& key = split.plan->key;
    const Selection* const train = split.plan->selection;
    const bool wanted = key.split == kTrain || (key.split == kTest && study.describe.cohort &&
                                                study.describe.cohort->is_word(key.cohort));
    if (key.perturbation != kUnperturbed || key.replicate != 0 || !wanted || !plan.contains(train)) continue;
    std::vector<Labelling> labellings;
    if (study.describe.requested && train->outcomes && train->outcomes->type.has_classes() &&
        seen.insert(train).second)
      labellings.push_back(by_outcome(*train));
    if (split.has_labels()) labellings.push_back(by_method(split));
    for (Labelling& labelling : labellings) {
      if (study.describe.least_clone_size > 0 && split.cohort().clones.size() > 0)
        labelling = by_clone(labelling, study.describe.least_clone_size);
      if (labelling.cells.size() == 0) continue;
      Describer describer(labelling, study, plan.at(train), results);
      describer.add_markers();
      describer.add_pathways();
      describer.add_profiles();
    }
  }
  if (study.describe.least_clone_size > 0)
    results.notes.push_back(fmt::format(
        "Where a cohort has clones, its markers and profiles count clones of at least {}, not cells.",
        count_of(study.describe.least_clone_size, "cell")));
  if (!results.markers.empty())
    results.notes.push_back(fmt::format("Markers are ranked by the {} fold change.",
                                        study.describe.markers.at("fold_change").text));
}

}  // namespace phenoproof
