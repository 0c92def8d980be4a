#include "harness/expression/simulator.hpp"

#include <fmt/format.h>

#include <cmath>

#include "harness/core/parallel.hpp"
#include "harness/core/random.hpp"

namespace phenoproof {
namespace {

struct State {
  std::string name;
  std::string cell_type;
  double share;
  /// +1 if more abundant in responders, -1 in non-responders.
  int follows;
  Names markers;
};

const std::vector<State> kStates{
    {"memory",
     "CD8 T",
     0.14,
     1,
     {"CD3D", "CD3E", "CD8A", "CD8B", "IL7R", "CCR7", "TCF7", "GPR183", "SELL", "LEF1"}},
    {"exhausted",
     "CD8 T",
     0.14,
     -1,
     {"CD3D", "CD3E", "CD8A", "CD8B", "PDCD1", "HAVCR2", "LAG3", "TIGIT", "CTLA4", "ENTPD1", "CXCL13", "TOX",
      "GZMB", "CCL3"}},
    {"effector",
     "CD8 T",
     0.24,
     0,
     {"CD3D", "CD3E", "CD8A", "CD8B", "GZMK", "GZMA", "CCL5", "NKG7", "PRF1", "IFNG"}},
    {"cycling", "CD8 T", 0.06, 0, {"CD3D", "CD3E", "CD8A", "CD8B", "MKI67", "TOP2A", "STMN1", "TYMS"}},
    {"helper", "CD4 T", 0.16, 0, {"CD3D", "CD3E", "CD4", "IL7R", "CD40LG", "LTB"}},
    {"natural killer", "NK", 0.09, 0, {"NKG7", "GNLY", "KLRD1", "KLRF1", "NCAM1", "FCGR3A", "PRF1", "GZMB"}},
    {"b cell", "B", 0.08, 0, {"MS4A1", "CD79A", "CD79B", "CD19", "BANK1", "HLA-DRA"}},
    {"monocyte", "Monocyte", 0.09, 0, {"CD14", "LYZ", "S100A8", "S100A9", "FCN1", "CD68", "HLA-DRA"}}};
constexpr size_t kEffector = 2;
constexpr double kDispersion = 0.3;

using Weights = std::vector<double>;

void normalise(Weights& weights) {
  const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
  for (double& weight : weights) weight /= total;
}

Weights log_normal(size_t count, double deviation, Random random) {
  Weights factors(count);
  for (double& factor : factors) factor = std::exp(deviation * random.normal());
  return factors;
}

size_t draw(const Weights& shares, Random& random) {
  double left = random.uniform();
  size_t chosen = 0;
  while (chosen + 1 < shares.size() && (left -= shares[chosen]) >= 0) ++chosen;
  return chosen;
}

struct Biology {
  Names genes;
  /// For each state, each gene's relative level.
  std::vector<Weights> levels;
  /// The genes that `expression_effect` moves.
  Indices effector_programme;
};

Biology make_biology(const SimulationOptions& options, const Random& root) {
  Biology biology;
  for (const State& state : kStates) biology.genes.append_range(state.markers);
  biology.genes = distinct(biology.genes);
  const size_t marker_count = biology.genes.size();
  while (biology.genes.size() < options.genes)
    biology.genes.push_back(fmt::format("SIM{:05}", biology.genes.size() - marker_count + 1));

  Weights base = log_normal(options.genes, 1.6, root.child("levels"));
  std::fill_n(base.begin(), marker_count, 0.3);
  for (const State& state : kStates) {
    Weights levels = base;
    for (const std::string& marker : state.markers) levels[*position_of(biology.genes, marker)] = 10;
    // The states of one cell type share a programme, and each adds a weaker one of its own.
    for (const auto& [owner, fold] : {std::pair(state.cell_type, 5.0), std::pair(state.name, 3.0)}) {
      Random random = root.child("programme", owner);
      for (size_t k = 0; k < 5 + options.genes / 60; ++k) {
        const auto gene = static_cast<uint32_t>(marker_count + random.below(options.genes - marker_count));
        levels[gene] = base[gene] * fold;
        if (owner == kStates[kEffector].name) biology.effector_programme.push_back(gene);
      }
    }
    biology.levels.push_back(levels);
  }
  biology.effector_programme = distinct(biology.effector_programme);
  return biology;
}

struct Sample {
  size_t patient;
  size_t visit;
  bool responder;
  size_t cells;
};

std::vector<Sample> make_samples(const SimulationOptions& options, const Random& cohort) {
  const Indices rank = cohort.child("responders").permutation(options.patients);
  const size_t count = options.patients * options.samples_per_patient;
  Weights sizes = log_normal(count, 0.35, cohort.child("sizes"));
  normalise(sizes);
  std::partial_sum(sizes.begin(), sizes.end(), sizes.begin());
  std::vector<Sample> samples;
  size_t placed = 0;
  for (size_t i = 0; i < count; ++i) {
    const size_t patient = i / options.samples_per_patient;
    const bool responder =
        rank[patient] + 0.5 < options.responder_share * static_cast<double>(options.patients);
    const size_t end =
        i + 1 + static_cast<size_t>(std::lround(sizes[i] * static_cast<double>(options.cells - count)));
    samples.push_back({patient, i % options.samples_per_patient, responder, end - placed});
    placed = end;
  }
  return samples;
}

using Record = std::map<std::string, std::string>;

Record describe_sample(const Sample& sample, const SimulationOptions& options, const Random& patient) {
  Random random = patient.child("covariates");
  const std::string name = fmt::format("C{}P{:03}", options.cohort, sample.patient + 1);
  return {{"patient", name},
          {"sample", fmt::format("{}S{}", name, sample.visit + 1)},
          {"visit", std::to_string(sample.visit + 1)},
          {"response", sample.responder ? "R" : "NR"},
          {"shrinkage", fmt::format("{:.3f}", (sample.responder ? 1 : -1) + 0.4 * random.normal())},
          {"age", std::to_string(35 + random.below(50))},
          {"sex", random.below(2) == 0 ? "F" : "M"}};
}

// Three annotation tools with the usual faults: one leaves cells out, one confuses neighbours, one errs
// anywhere.
void annotate(Record& record, const State& state, Random& random) {
  const bool near_cd8 = state.cell_type == "NK" || state.cell_type == "CD4 T";
  const double missed = state.name == "memory" ? 0.4 : 0.15;
  record["state"] = state.name;
  record["cell_type"] = state.cell_type;
  record["annotation_strict"] = random.uniform() < missed ? "Unknown" : state.cell_type;
  record["annotation_loose"] = near_cd8 && random.uniform() < 0.4 ? "CD8 T" : state.cell_type;
  record["annotation_noisy"] =
      (random.uniform() < 0.2 ? kStates[random.below(kStates.size())] : state).cell_type;
}

std::string true_label(size_t state, const Sample& sample, const SimulationOptions& options) {
  if (state == kEffector && options.expression_effect != 0) return sample.responder ? "R" : "NR";
  const double direction = kStates[state].follows * options.effect;
  if (direction == 0) return "rejected";
  return direction > 0 ? "R" : "NR";
}

// The hazard rises with the patient's ratio of exhausted to memory cells.
void add_follow_up(Record& record, double log_ratio, Random random) {
  const double time = -24 * std::log(1 - random.uniform()) * std::exp(-0.4 * log_ratio);
  const double followed = 12 + 60 * random.uniform();
  record["months"] = fmt::format("{:.2f}", std::min(time, followed));
  record["died"] = std::to_string(time <= followed ? 1 : 0);
}

SparseRow bulk_counts(const Weights& shares, const std::vector<Weights>& levels, Random& random) {
  SparseRow row;
  for (size_t j = 0; j < levels[0].size(); ++j) {
    double level = 0;
    for (size_t s = 0; s < shares.size(); ++s) level += shares[s] * levels[s][j];
    if (const uint32_t count = random.negative_binomial(1e6 * level, kDispersion / 10); count > 0)
      row.add(j, static_cast<float>(count));
  }
  return row;
}

struct SimulatedCells {
  SparseRows counts;
  std::map<std::string, Names> columns;
};

SimulatedCells simulate_sample(const Sample& sample, const Biology& biology, const Weights& cohort_bias,
                               const SimulationOptions& options, const Random& patient) {
  const double side = sample.responder ? 0.5 : -0.5;
  Random random = patient.child("visit", sample.visit);
  Weights shares = log_normal(kStates.size(), options.patient_effect, patient.child("states"));
  Record record = describe_sample(sample, options, patient);
  add_follow_up(record, std::log(shares[1] / shares[0]) - 2 * side * options.effect,
                patient.child("follow-up"));
  const Weights patient_bias = log_normal(options.genes, options.patient_effect / 2, patient.child("genes"));
  std::vector<Weights> levels = biology.levels;
  for (const uint32_t gene : biology.effector_programme)
    levels[kEffector][gene] *= std::exp(side * options.expression_effect);
  for (size_t s = 0; s < kStates.size(); ++s) {
    shares[s] *=
        kStates[s].share * std::exp(side * kStates[s].follows * options.effect + 0.15 * random.normal());
    if (true_label(s, sample, options) != "rejected") shares[s] *= options.planted_share;
    for (size_t j = 0; j < options.genes; ++j) levels[s][j] *= cohort_bias[j] * patient_bias[j];
    normalise(levels[s]);
  }
  normalise(shares);

  SimulatedCells cells{SparseRows(options.genes), {}};
  if (options.bulk) {
    cells.counts.append(bulk_counts(shares, levels, random));
    for (const auto& [name, value] : record) cells.columns[name] = {value};
    return cells;
  }
  SparseRow row;
  for (size_t cell = 0; cell < sample.cells; ++cell) {
    const size_t state = draw(shares, random);
    const double depth = options.depth * std::exp(0.35 * random.normal());
    row.resize(0);
    for (size_t j = 0; j < options.genes; ++j) {
      const uint32_t count = random.negative_binomial(depth * levels[state][j], kDispersion);
      if (count > 0) row.add(j, static_cast<float>(count));
    }
    cells.counts.append(row);
    annotate(record, kStates[state], random);
    record["truth"] = true_label(state, sample, options);
    for (const auto& [name, value] : record) cells.columns[name].push_back(value);
  }
  return cells;
}

}  // namespace

Dataset simulate_cohort(const SimulationOptions& options) {
  const Random root(hash_of(options.seed, "simulation"));
  const Random cohort = root.child("cohort", options.cohort);
  const Biology biology = make_biology(options, root);
  const Weights cohort_bias = log_normal(options.genes, options.cohort_effect, cohort.child("genes"));
  const std::vector<Sample> samples = make_samples(options, cohort);
  std::vector<SimulatedCells> parts(samples.size());
  parallel_for(samples.size(), [&](size_t i) {
    parts[i] = simulate_sample(samples[i], biology, cohort_bias, options,
                               cohort.child("patient", samples[i].patient));
  });

  Dataset dataset{.matrix = SparseRows(options.genes), .genes = biology.genes};
  std::map<std::string, Names> columns;
  SparseRow row;
  for (SimulatedCells& part : parts) {
    for (size_t cell = 0; cell < part.counts.rows(); ++cell) {
      part.counts.read(cell, row);
      dataset.matrix.append(row);
      dataset.cells.push_back(options.bulk ? part.columns["sample"][cell]
                                           : fmt::format("{}_{:05}", part.columns["sample"][cell], cell + 1));
    }
    for (const auto& [name, values] : part.columns) columns[name].append_range(values);
    part = {};
  }
  for (const auto& [name, values] : columns) dataset.metadata[name] = Column(values);
  return dataset;
}

}  // namespace phenoproof
