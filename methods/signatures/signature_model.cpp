#include "methods/signatures/signature_model.hpp"

#include <cmath>

#include "harness/expression/gene_matching.hpp"
#include "harness/study/signature_options.hpp"

namespace phenoproof {
namespace {

Profiles values_of(const MethodInput& input, const SignatureScoring& scoring) {
  return scoring.per_cell
             ? cell_values(input.matrix, input.scale, scoring)
             : sample_values(input.profiles.values, input.samples.size() == input.sample_count, scoring);
}

Numbers by_sample(const Numbers& values, const MethodInput& input, bool per_cell) {
  Numbers scores(input.sample_count, kMissing);
  for (size_t i = 0; i < values.size() && !per_cell; ++i) scores[input.profiles.samples[i]] = values[i];
  if (!per_cell) return scores;
  const std::vector<Indices> samples = group_positions(input.samples, input.sample_count);
  for (size_t sample = 0; sample < samples.size(); ++sample)
    scores[sample] = mean(pick(values, samples[sample]));
  return scores;
}

void save_scoring(const SignatureScoring& scoring, Model& model) {
  model.names["score"] = {kSetScoreNames[static_cast<size_t>(scoring.score)],
                          scoring.per_cell ? "cell" : "sample",
                          scoring.ties == Ties::position ? "position" : "shared"};
  model.arrays["rank_cap_and_min_coverage"].values = {static_cast<double>(scoring.rank_cap),
                                                      scoring.min_coverage};
}

SignatureScoring saved_scoring(const Model& model) {
  const Names& words = model.names.at("score");
  const Numbers& limits = model.arrays.at("rank_cap_and_min_coverage").values;
  return {static_cast<SetScore>(position_of(kSetScoreNames, words.at(0)).value()), words.at(1) == "cell",
          words.at(2) == "position" ? Ties::position : Ties::shared, static_cast<size_t>(limits.at(0)),
          limits.at(1)};
}

void save_reference(GeneReference reference, const GeneNames& genes, Model& model) {
  if (reference.means.empty()) return;
  model.names["reference_genes"] = genes.names;
  model.names["reference_other_names"] = genes.others;
  model.arrays["means"].values = std::move(reference.means);
  model.arrays["deviations"].values = std::move(reference.deviations);
  model.arrays["points"].values = std::move(reference.points);
  model.arrays["weights"].values = std::move(reference.weights);
  model.arrays["starts"].values.assign_range(reference.starts);
  model.arrays["ends"].values.assign_range(reference.ends);
}

// Over the given genes, in their order.
GeneReference saved_reference(const Model& model, const GeneNames& genes) {
  if (!model.names.contains("reference_genes")) return {};
  const auto array = [&](const std::string& name) -> const Numbers& { return model.arrays.at(name).values; };
  GeneReference reference{array("means"),
                          array("deviations"),
                          array("points"),
                          array("weights"),
                          {array("starts").begin(), array("starts").end()},
                          {array("ends").begin(), array("ends").end()}};
  const Names& saved = model.names.at("reference_genes");
  if (saved == genes.names) return reference;
  return std::move(reference).select(
      match_genes(genes, {saved, model.names.at("reference_other_names"), genes.renames}));
}

Random control_stream(const Model& model) { return Random(hash_of(model.names.at("stream"))); }

std::string describe_reference(const Model& model, const MethodInput& input, const SignatureScoring& scoring,
                               size_t rows) {
  if (input.other_cohort && !input.stand_alone) return "Scores are relative to the training cohort.";
  if (!input.stand_alone && model.arrays.contains("rows"))
    rows = static_cast<size_t>(model.arrays.at("rows").values.at(0));
  return fmt::format("Its {} were scored together, so each score depends on the others.",
                     count_of(rows, scoring.per_cell ? "cell" : "sample"));
}

// Of some hundreds of cells, evenly spaced.
double median_genes_detected(const Matrix& matrix) {
  Numbers counts;
  SparseRow row;
  for (size_t cell = 0; cell < matrix.rows(); cell += 1 + matrix.rows() / 500) {
    matrix.read(cell, row);
    counts.push_back(static_cast<double>(row.size()));
  }
  return median(counts);
}

// Below the cap, a cell's undetected genes share a rank that earns them a score.
void note_shallow_cells(const MethodInput& input, const SignatureScoring& scoring, Names& notes) {
  const size_t cap = std::min(scoring.rank_cap, input.genes.size());
  if (scoring.score != SetScore::ucell || !scoring.per_cell) return;
  if (const double detected = median_genes_detected(input.matrix); 4 * detected < static_cast<double>(cap))
    notes.push_back(fmt::format(
        "A typical cell has only {:.0f} detected genes, so most ranks up to the cap of {} are ties.",
        detected, cap));
  if (2 * cap <= input.genes.size()) return;
  notes.push_back(
      fmt::format("With {} and a rank cap of {}, undetected genes add to the score. Lower 'rank_cap' to the "
                  "genes detected in a cell.",
                  count_of(input.genes.size(), "gene"), cap));
}

}  // namespace

OptionSpecs signature_model_options() {
  OptionSpecs specs = scoring_options();
  specs.push_back({"cutoff",
                   OptionKind::number,
                   "auto",
                   "above it a sample is called positive. auto: 0 for gsva, zscore and module, otherwise the "
                   "training samples' median",
                   -1e15,
                   1e15,
                   {"auto", "median"}});
  return specs;
}

InputNeeds signature_needs(const Setting& options) {
  const SignatureScoring scoring = parse_scoring(options);
  for (const Setting* side : {options.find("up"), options.find("down")}) {
    if (scoring.score == SetScore::ucell && side != nullptr && !side->is_map() &&
        side->items.size() >= scoring.rank_cap)
      side->fail("it has {}, so 'rank_cap' must be above that, but is {}.",
                 count_of(side->items.size(), "gene"), scoring.rank_cap);
  }
  const bool counts = scoring.score == SetScore::gsva_poisson;
  return {.whole = scoring.per_cell ? WholeMatrix::alone
                   : counts         ? WholeMatrix::with_sample_sums
                                    : WholeMatrix::with_sample_means,
          .counts = counts,
          .seed = scoring.score == SetScore::module};
}

Model fit_signatures(const MethodInput& input, const std::vector<Signature>& signatures,
                     const Setting& options, const Random& random) {
  const SignatureScoring scoring = parse_scoring(options);
  const Profiles values = values_of(input, scoring);
  GeneReference reference = reference_for(values, scoring);
  const Setting& cutoff = options.at("cutoff");
  const bool at_median = cutoff.is_word("median") || (cutoff.is_word("auto") && !scoring.is_relative());
  Model model{.names = {{"stream", {random.name().hex()}}}};
  save_scoring(scoring, model);
  model.arrays["rows"].values = {static_cast<double>(values.rows())};
  model.arrays["cutoff"].values = {parse_number(cutoff.text).value_or(0)};
  for (size_t k = 0; k < signatures.size(); ++k) {
    model.names[fmt::format("up{}", k)] = signatures[k].up;
    model.names[fmt::format("down{}", k)] = signatures[k].down;
    double& unit = model.arrays["units"].values.emplace_back(1);
    if (!at_median && scoring.score != SetScore::ssgsea) continue;
    SignatureScores scores =
        score_signature(values, input.known_as, signatures[k], scoring, reference, control_stream(model));
    unit = scores.unit;
    for (double& value : scores.values) value /= unit;
    if (at_median && !scores.values.empty())
      model.arrays["cutoff"].values = {median(by_sample(scores.values, input, scoring.per_cell))};
  }
  model.figures["cutoff"] = model.arrays["cutoff"].values[0];
  save_reference(std::move(reference), input.known_as, model);
  return model;
}

Prediction predict_signatures(const Model& model, const MethodInput& input) {
  const SignatureScoring scoring = saved_scoring(model);
  const Profiles values = values_of(input, scoring);
  const GeneReference reference =
      input.stand_alone ? reference_for(values, scoring) : saved_reference(model, input.known_as);
  const Numbers& units = model.arrays.at("units").values;
  Prediction prediction{.cutoff = model.arrays.at("cutoff").values.at(0)};
  size_t used = 0;
  size_t listed = 0;
  for (size_t k = 0; k < units.size(); ++k) {
    const Signature signature{model.names.at(fmt::format("up{}", k)),
                              model.names.at(fmt::format("down{}", k))};
    SignatureScores scores =
        score_signature(values, input.known_as, signature, scoring, reference, control_stream(model));
    used += scores.genes_used;
    listed += scores.genes_listed;
    append(prediction.notes, scores.notes);
    if (scores.values.size() < values.rows()) prediction.status = kTooFewGenes;
    for (double& value : scores.values) value /= units[k];
    if (!prediction.status.empty()) continue;
    prediction.sample_scores.push_back(by_sample(scores.values, input, scoring.per_cell));
    if (scoring.per_cell) prediction.cell_scores.emplace_back(scores.values.begin(), scores.values.end());
  }
  prediction.figures["gene_coverage"] = static_cast<double>(used) / static_cast<double>(listed);
  prediction.notes.insert(prediction.notes.begin(),
                          fmt::format("{} of {} used.", used, count_of(listed, "gene")));
  if (!prediction.status.empty())
    return {.status = prediction.status, .figures = prediction.figures, .notes = prediction.notes};
  if (scoring.is_relative())
    prediction.notes.push_back(describe_reference(model, input, scoring, values.rows()));
  note_shallow_cells(input, scoring, prediction.notes);
  return prediction;
}

}  // namespace phenoproof
