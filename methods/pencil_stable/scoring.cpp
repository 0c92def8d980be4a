#include "methods/pencil_stable/scoring.hpp"

#include <cmath>

#include "harness/core/parallel.hpp"

namespace phenoproof::stable {
namespace {

// The ratio of signal to noise. No reading is quite without weight, so that there is always a score.
double weight_of(const Reading& reading) {
  const double r = std::clamp(reading.correlation, 0.05, 0.97);
  return r * r / (1 - r * r);
}

class SampleReader {
 public:
  SampleReader(const StableModel& model, FloatMatrix readings, const Places& places,
               const Prediction& by_abundance)
      : model_(model), labels_(by_abundance.labels), by_cell_(std::move(readings)) {
    for (const Indices& partition : model.partitions)
      clusters_.push_back(regions_of_cells(partition, places));
  }

  double read(const Reading& reading, size_t column, const Indices& cells, uint32_t trained_as) const {
    if (cells.empty() || reading.slopes.empty()) return kMissing;
    if (trained_as != kAbsent) return reading.held_out.at(trained_as);
    double sum = 0;
    for (const uint32_t cell : cells) sum += by_cell_.row(cell)[column];
    return reading.intercept + sum / static_cast<double>(cells.size());
  }

  // Gives each region's reading of a sample, and adds it to the votes on its cells there.
  Numbers read_regions(const Indices& sample, uint32_t trained_as,
                       std::vector<std::vector<float>>& votes) const {
    Numbers readings;
    for (const Region& region : model_.regions) {
      Indices cells = sample;
      std::erase_if(cells, [&](uint32_t cell) {
        return labels_[cell] != kRejected || clusters_[region.partition][cell] != region.cluster;
      });
      const double value = read(region.reading, model_.scorers.size() + readings.size(), cells, trained_as);
      // A few cells say little about their sample.
      readings.push_back(
          value * std::sqrt(static_cast<double>(cells.size()) / static_cast<double>(cells.size() + 2)));
      if (std::isnan(value)) continue;
      for (const uint32_t cell : cells)
        votes[region.output * model_.partitions.size() + region.partition][cell] =
            static_cast<float>(std::clamp(readings.back() * region.reading.correlation, -1.0, 1.0));
    }
    return readings;
  }

 private:
  const StableModel& model_;
  const std::vector<int16_t>& labels_;
  FloatMatrix by_cell_;
  std::vector<Indices> clusters_;
};

// The median over the clusterings, so that most of them must agree.
void add_votes(std::span<const std::vector<float>> votes, double least_effect, CellEvidence& evidence) {
  std::vector<float> own(votes.size());
  for (size_t cell = 0; cell < evidence.effects.size() && !own.empty(); ++cell) {
    for (size_t k = 0; k < own.size(); ++k) own[k] = votes[k][cell];
    std::ranges::sort(own);
    const float effect = own[own.size() / 2];
    if (std::abs(effect) < least_effect) continue;
    evidence.effects[cell] = effect;
    evidence.margins[cell] = static_cast<float>(std::abs(effect) / least_effect);
  }
}

// By linear discriminant analysis for classes, and by regression otherwise.
double as_sample_score(double combined, const Scorer& scorer, const StableModel& model,
                       const OutcomeType& type) {
  const double r = std::clamp(scorer.correlation, 0.05, 0.9);
  const double expected = r * combined / scorer.deviation;
  return type.has_classes() ? 1 / (1 + std::exp(-2 * expected / (1 - r * r)))
                            : model.centre + model.spread * expected;
}

template <class Number>
void make_shares(std::vector<std::vector<Number>>& by_class) {
  for (size_t i = 0; i < by_class[0].size() && by_class.size() > 1; ++i) {
    // Sorted, so that the order of the classes cannot change the last bit.
    Numbers own;
    for (const std::vector<Number>& scores : by_class) own.push_back(scores[i] + 1e-12);
    std::ranges::sort(own);
    const double total = std::accumulate(own.begin(), own.end(), 0.0);
    for (std::vector<Number>& scores : by_class) scores[i] = static_cast<Number>((scores[i] + 1e-12) / total);
  }
}

}  // namespace

CellEvidence abundance_evidence(const AbundanceField& field, const Places& places, double least_effect) {
  CellEvidence evidence;
  for (const Indices& near : places) {
    double effect = 0;
    double strength = 0;
    for (const uint32_t landmark : near) {
      effect += field.effects[landmark] / static_cast<double>(near.size());
      strength += field.strengths[landmark] / static_cast<double>(near.size());
    }
    evidence.effects.push_back(static_cast<float>(effect));
    evidence.margins.push_back(
        static_cast<float>(std::min(std::abs(strength), std::abs(effect) / least_effect)));
  }
  return evidence;
}

void label_cells(const std::vector<CellEvidence>& by_output, const OutcomeType& type,
                 Prediction& prediction) {
  prediction.labels.clear();
  prediction.confidences.clear();
  for (size_t cell = 0; cell < by_output[0].effects.size(); ++cell) {
    // With several classes, a cell can only be for one, and not against.
    const auto standing = [&](size_t k) {
      return std::pair(by_output[k].margins[cell] >= 1 && by_output[k].effects[cell] > 0,
                       by_output[k].effects[cell]);
    };
    size_t best = 0;
    for (size_t k = 1; k < by_output.size(); ++k) best = standing(k) > standing(best) ? k : best;
    const bool against = by_output[best].effects[cell] < 0;
    const float margin = against && by_output.size() > 1 ? 0 : by_output[best].margins[cell];
    const size_t label =
        type.kind == OutcomeKind::two_classes && against ? 1 - type.positive : type.class_of_output(best);
    prediction.labels.push_back(margin >= 1 ? static_cast<int16_t>(label) : kRejected);
    prediction.confidences.push_back(std::min(margin - 1, 1.0F));
  }
}

double combine_readings(const StableModel& model, size_t output, double by_abundance, double by_expression,
                        const Numbers& of_regions) {
  const auto term = [](const Reading& reading, double value) {
    return std::isnan(value) ? 0 : weight_of(reading) * value;
  };
  double sum = term(model.scorers[output].by_abundance, by_abundance) +
               term(model.scorers[output].by_expression, by_expression);
  for (size_t k = 0; k < of_regions.size(); ++k) {
    if (model.regions[k].output == output)
      sum += term(model.regions[k].reading, of_regions[k]) / static_cast<double>(model.partitions.size());
  }
  return sum;
}

FloatMatrix reading_slopes(const StableModel& model, size_t genes) {
  std::vector<const Reading*> readings;
  for (const Scorer& scorer : model.scorers) readings.push_back(&scorer.by_expression);
  for (const Region& region : model.regions) readings.push_back(&region.reading);
  FloatMatrix slopes(genes, readings.size());
  for (size_t k = 0; k < readings.size(); ++k) {
    for (size_t gene = 0; gene < readings[k]->slopes.size(); ++gene)
      slopes.row(gene)[k] = static_cast<float>(readings[k]->slopes[gene]);
  }
  return slopes;
}

Prediction score_cells(const StableModel& model, FloatMatrix readings, const Places& places,
                       const std::vector<Indices>& samples, const Indices& trained_as,
                       const OutcomeType& type) {
  const size_t outputs = model.fields.size();
  std::vector<CellEvidence> evidence;
  for (const AbundanceField& field : model.fields)
    evidence.push_back(abundance_evidence(field, places, model.least_effect));
  Prediction prediction{.sample_scores = std::vector(outputs, Numbers(samples.size()))};
  label_cells(evidence, type, prediction);

  const FloatMatrix roots = abundances(model.map, places, samples);
  const SampleReader reader(model, std::move(readings), places, prediction);
  std::vector votes(outputs * model.partitions.size(), std::vector<float>(places.size()));
  parallel_for(samples.size(), [&](size_t sample) {
    const uint32_t seen = model.units_are_samples && !trained_as.empty() ? trained_as[sample] : kAbsent;
    const Numbers of_regions = reader.read_regions(samples[sample], seen, votes);
    for (size_t k = 0; k < outputs; ++k) {
      const Scorer& scorer = model.scorers[k];
      const double by_abundance =
          seen != kAbsent ? scorer.by_abundance.held_out.at(seen) : scorer.by_abundance.of(roots.row(sample));
      prediction.sample_scores[k][sample] = as_sample_score(
          combine_readings(model, k, by_abundance,
                           reader.read(scorer.by_expression, k, samples[sample], seen), of_regions),
          scorer, model, type);
    }
  });
  for (size_t k = 0; k < outputs; ++k) {
    add_votes(std::span(votes).subspan(k * model.partitions.size(), model.partitions.size()),
              model.least_effect, evidence[k]);
    std::vector<float>& scores = prediction.cell_scores.emplace_back(evidence[k].effects);
    for (float& score : scores)
      score = static_cast<float>(type.has_classes() ? (1 + score) / 2 : model.centre + model.spread * score);
  }
  label_cells(evidence, type, prediction);
  make_shares(prediction.sample_scores);
  make_shares(prediction.cell_scores);
  return prediction;
}

}  // namespace phenoproof::stable
