#include <cmath>
#include <numeric>

#include "harness/core/parallel.hpp"
#include "harness/expression/enrichment.hpp"
#include "harness/expression/gene_matching.hpp"
#include "harness/numerics/multiplicity.hpp"
#include "harness/numerics/two_groups.hpp"
#include "harness/study/gene_levels.hpp"
#include "harness/study/gene_score.hpp"
#include "harness/study/method_parts.hpp"
#include "harness/study/outcome_shuffler.hpp"
#include "methods/centroid/centroid.hpp"
#include "methods/centroid/classifier.hpp"

namespace phenoproof {
namespace {

using namespace centroid;

constexpr size_t kMostShuffles = 1999;
// Besag and Clifford's sequential test stops once this many shuffles have done as well.
constexpr size_t kEnoughRivals = 20;
constexpr double kEnrichmentRate = 0.05;

// A gene set's overlap with one list.
struct CandidateSet {
  std::string list;
  std::string name;
  Indices columns;
};

// Those of the sources, or the candidates as one list.
std::map<std::string, Indices> lists_of(const MethodInput& input, const Indices& candidates,
                                        const FitContext& context) {
  std::map<std::string, Names> named;
  for (const auto& [source, genes] : context.handed != nullptr ? *context.handed : HandedGenes{}) {
    for (const GeneWeight& gene : genes)
      named[std::string(
                trim(context.handed->size() > 1 || gene.list.empty() ? source + " " + gene.list : gene.list))]
          .push_back(gene.gene);
  }
  if (named.empty()) return {{"genes", candidates}};
  std::map<std::string, Indices> lists;
  for (const auto& [name, genes] : named) {
    const Indices columns = distinct(match_genes({genes}, input.known_as));
    std::ranges::set_intersection(columns, candidates, std::back_inserter(lists[name]));
  }
  return lists;
}

void add_enriched_sets(const std::map<std::string, Indices>& lists, const GeneCollection& collection,
                       const MethodInput& input, size_t most, std::vector<CandidateSet>& found) {
  const SetMembers known(collection.among(input.known_as));
  const Indices position = invert(known.genes, input.genes.size());
  for (const auto& [name, columns] : lists) {
    Indices list = pick(position, columns);
    std::erase(list, kAbsent);
    const std::vector<Enrichment> tests = over_representation(list, known.sets, known.genes.size());
    Indices sets = indices_where(tests.size(), [&](size_t k) {
      return tests[k].p_adjusted < kEnrichmentRate && tests[k].genes.size() >= kFewestGenes;
    });
    sets = pick(sets, order_by(sets.size(), [&](uint32_t i) {
                  return std::pair(tests[sets[i]].p, std::string_view(collection.sets[sets[i]]));
                }));
    sets.resize(std::min(sets.size(), most));
    for (const uint32_t k : sets)
      found.push_back({name, collection.sets[k], pick(known.genes, tests[k].genes)});
  }
}

// Welch's test of the fitted scores, which takes them for data.
double published_p(const std::vector<Numbers>& levels, const std::vector<bool>& positive) {
  const Numbers z = score_samples(fit_centroids(levels, positive), levels, Distance::cor).z;
  const Classes classes = split_classes(positive);
  return welch_p(pick(z, classes.positive), pick(z, classes.negative));
}

// Of the distance between the classes' means of the standardised genes. The first labelling is the true one.
double shuffled_p(std::vector<Numbers> levels, const std::vector<Indices>& labellings) {
  standardise_levels(levels);
  const size_t width = levels.size();
  Numbers rows(levels[0].size() * width);
  for (size_t j = 0; j < width; ++j) {
    for (size_t i = 0; i < levels[j].size(); ++i) rows[i * width + j] = levels[j][i];
  }
  Numbers sums(width);
  const auto distance = [&](const Indices& members) {
    std::ranges::fill(sums, 0);
    for (const uint32_t i : members) {
      for (size_t j = 0; j < width; ++j) sums[j] += rows[i * width + j];
    }
    return std::inner_product(sums.begin(), sums.end(), sums.begin(), 0.0);
  };
  const double observed = distance(labellings[0]) * (1 - 1e-12);
  size_t rivals = 0;
  for (size_t draw = 1; draw < labellings.size(); ++draw) {
    if (distance(labellings[draw]) >= observed && ++rivals == kEnoughRivals)
      return static_cast<double>(rivals) / static_cast<double>(draw);
  }
  return static_cast<double>(rivals + 1) / static_cast<double>(labellings.size());
}

Numbers test_sets(const std::vector<CandidateSet>& sets, const MethodInput& input, const Outcomes& outcomes,
                  bool published, const Random& random) {
  GeneSets columns;
  for (const CandidateSet& set : sets) columns.push_back(set.columns);
  const SetMembers members(columns);
  const std::vector<Numbers> levels = sample_levels(input, members.genes);
  const OutcomeShuffler shuffler = sample_shuffler(input, outcomes.values);
  const double smaller = mean(outcomes.values) <= 0.5 ? 1 : 0;
  std::vector<Indices> labellings;
  for (size_t draw = 0; draw <= kMostShuffles && !published; ++draw) {
    const Numbers values = draw == 0 ? outcomes.values : shuffler.shuffled(random.child(draw));
    labellings.push_back(indices_where(values.size(), [&](size_t i) { return values[i] == smaller; }));
  }
  Numbers p(sets.size());
  parallel_for(sets.size(), [&](size_t k) {
    p[k] = published ? published_p(pick(levels, members.sets[k]), outcomes.positives())
                     : shuffled_p(pick(levels, members.sets[k]), labellings);
  });
  return adjust_p_values(p, Adjustment::benjamini_hochberg);
}

// Each passing list's genes, with the difference between the classes as their weight.
std::vector<GeneWeight> weigh_genes(const std::map<std::string, Indices>& lists, const MethodInput& input,
                                    const std::vector<bool>& positive) {
  std::vector<GeneWeight> genes;
  for (const auto& [name, repeated] : lists) {
    const Indices columns = distinct(repeated);
    const Centroids centroids = fit_centroids(sample_levels(input, columns), positive);
    for (const GeneWeight& gene :
         strongest_genes(symbols_of(input, columns), differences(centroids.positive, centroids.negative), -1))
      genes.push_back({gene.gene, gene.weight, name});
  }
  return genes;
}

class SetScreen : public Method {
 public:
  MethodInfo info() const override {
    using enum OptionKind;
    return {.name = "set_screen",
            .summary =
                "a screen of the gene sets that are enriched in each of some lists, for those that tell the "
                "classes apart",
            .options = {{"genes", genes, "", "the lists, such as {from: markers}"},
                        {"sets", gene_sets, "", "the collections, each screened apart"},
                        {"top", count, "10", "enriched sets of each list and collection", 1},
                        {"protocol",
                         word,
                         "sound",
                         "sound: a permutation test. published: Welch's test of a centroid's own training "
                         "scores, which noise passes",
                         0,
                         0,
                         {"sound", "published"}},
                        {"max_p", number, "0.05", "of a set, adjusted by Benjamini-Hochberg", 0, 1},
                        {"min_share", number, "0.5", "of a list's sets that must pass", 0, 1}},
            .outcomes = {OutcomeKind::two_classes},
            .emits = {.genes = true,
                      .figures = {"gene_coverage", "cutoff", "sets_screened", "sets_passed", "lists_passed"},
                      .raw_scores = true}};
  }

  InputNeeds needs(const Setting& options) const override {
    return {.whole = WholeMatrix::alone, .seed = options.at("protocol").is_word("sound"), .by_sample = true};
  }

  Model fit(const MethodInput& input, const Outcomes& by_cell, const Setting& options,
            const FitContext& context) const override {
    const Outcomes outcomes = sample_outcomes(input, by_cell);
    const std::map<std::string, Indices> lists =
        lists_of(input, columns_of(input, options.at("genes")), context);
    std::vector<CandidateSet> sets;
    for (const GeneCollection& collection : *context.collections)
      add_enriched_sets(lists, collection, input, options.at("top").as_count(), sets);
    if (sets.empty()) return {.status = "no_enriched_sets"};
    const Numbers p =
        test_sets(sets, input, outcomes, options.at("protocol").is_word("published"), context.random);

    std::map<std::string, Indices> passing;
    std::map<std::string, Numbers> passes;
    double passed = 0;
    for (size_t k = 0; k < sets.size(); ++k) {
      passed += passes[sets[k].list].emplace_back(p[k] < options.at("max_p").as_number() ? 1 : 0);
      if (passes[sets[k].list].back() > 0) append(passing[sets[k].list], sets[k].columns);
    }
    std::erase_if(passing, [&](const auto& list) {
      return mean(passes[list.first]) < options.at("min_share").as_number();
    });
    Model model = model_of_chosen_genes(input, weigh_genes(passing, input, outcomes.positives()));
    model.figures = {
        {"sets_screened", sets.size()}, {"sets_passed", passed}, {"lists_passed", passing.size()}};
    for (const uint32_t k : context.detailed
                                ? order_by(p.size(), [&](uint32_t i) { return std::isnan(p[i]) ? 2 : p[i]; })
                                : Indices{}) {
      const std::string item = fmt::format("{}: {}", sets[k].list, sets[k].name);
      append(model.details, {{"sets", item, "genes", static_cast<double>(sets[k].columns.size())},
                             {"sets", item, "adjusted_p", p[k]}});
    }
    return model;
  }

  Prediction predict(const Model& model, const MethodInput& input,
                     const OutcomeType& /*type*/) const override {
    return predict_gene_score(model, input);
  }
};

}  // namespace

std::shared_ptr<const Method> set_screen_method() { return std::make_shared<SetScreen>(); }

}  // namespace phenoproof
