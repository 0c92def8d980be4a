
#include "harness/study/codec.hpp"
#include "harness/study/fitting.hpp"

namespace phenoproof {

// Each binding names every member, so a member added later fails to compile here instead of going unsaved.

template <class Archive>
void serialize(Archive& archive, GeneWeight& value) {
  auto& [gene, weight, list] = value;
  archive(gene, weight, list);
}

template <class Archive>
void serialize(Archive& archive, Detail& detail) {
  auto& [table, item, measure, value, at, text] = detail;
  archive(table, item, measure, value, at, text);
}

template <class Archive>
void serialize(Archive& archive, Array& value) {
  auto& [shape, values] = value;
  archive(shape, values);
}

template <class Archive>
void serialize(Archive& archive, Fitted& value) {
  auto& [preprocessing, columns, pooled, whole, type, model, samples, patients, views] = value;
  auto& [genes, scaling, standardise, scale, other_names] = preprocessing;
  auto& [means, deviations] = scaling;
  auto& [kind, classes, positive, features] = type;
  auto& [arrays, names, figures, chosen, status, details, log] = model;
  archive(genes, means, deviations, standardise, scale, other_names, columns, pooled, whole, kind, classes,
          positive, arrays, names, figures, chosen, status, samples, patients, views, features, details, log);
}

template <class Archive>
void serialize(Archive& archive, Scored& value) {
  auto& [rows, samples, classes, prediction, model_genes, missing_genes, figures, genes] = value;
  auto& [labels, confidences, cell_scores, sample_scores, cutoff, status, own_figures, notes, thresholds] =
      prediction;
  archive(rows, samples, classes, cutoff, own_figures, notes, labels, confidences, cell_scores, sample_scores,
          model_genes, missing_genes, status, figures, genes, thresholds);
}

std::string encode(const Fitted& fitted) { return to_bytes(fitted); }
std::string encode(const NullDraw& draw) { return to_bytes(draw.values); }
void decode(const std::string& bytes, NullDraw& draw) { from_bytes(bytes, draw.values); }
std::string encode(const Scored& scored) { return to_bytes(scored); }
void decode(const std::string& bytes, Fitted& fitted) { from_bytes(bytes, fitted); }
void decode(const std::string& bytes, Scored& scored) { from_bytes(bytes, scored); }

}  // namespace phenoproof
