#pragma once

#include "harness/core/text.hpp"

// The keys of a study's main maps, declared once for the parser and the schema. docs/studies.md explains
// them.

namespace phenoproof {

struct StudyKey {
  std::string name;
  std::string help;
};

using StudyKeys = std::vector<StudyKey>;

inline Names names_of(const StudyKeys& keys) {
  Names names;
  for (const StudyKey& key : keys) names.emplace_back(key.name);
  return names;
}

inline const StudyKeys kStudyKeys{
    {"study", "its name; by default the file's"},
    {"seed", "of every random stream"},
    {"cohorts", "the data, by name"},
    {"train", "the training cohort; optional with one cohort"},
    {"test", "the cohorts that are held out"},
    {"cross_validation", "by patient; the default without a test cohort; none turns it off"},
    {"methods", "by a method's name, or by your own with 'use'"},
    {"perturbations", "each level is set against the unperturbed run"},
    {"replicates", "how many seeds"},
    {"bootstrap", "draws for each interval"},
    {"permutations", "refits of the whole pipeline on shuffled outcomes"},
    {"calibrate", "true adds probabilities, calibrated on the cross-validated scores"},
    {"expect", "what must hold, and published claims"},
    {"prepare", "steps for the cohorts that have none of their own"},
    {"describe", "markers, pathways and signatures of the labelled cells"},
    {"figures", "panels arranged for a paper"},
    {"downloads", "files to fetch, each as {path, url, sha256}"}};

inline const StudyKeys kCohortKeys{
    {"path", "an h5ad, 10x or loom file, a matrix folder or a text table"},
    {"simulate", "the simulator's options, in place of a path"},
    {"like", "a cohort that gives the keys this one lacks"},
    {"matrix", "such as raw, layers/NAME or obsm/NAME"},
    {"rows", "what the rows of a text table are"},
    {"features", "the columns of values, in a table that also has metadata"},
    {"values", "their scale; optional when it is plain to see"},
    {"metadata", "tables to join, each a path or {path, key, by}"},
    {"sample", "a column; left out, every row is a sample"},
    {"patient", "a column; name it whenever a patient has several samples"},
    {"outcome", "what is predicted"},
    {"keep", "for each of some columns, the values to keep"},
    {"min_cells", "smaller samples are trained on but not scored"},
    {"endpoints", "further outcomes, which are judged but never trained on"},
    {"covariates", "columns to set the scores against"},
    {"paired", "{column, levels: [before, after]} tests the change within patients"},
    {"batch", "a column that should not be confounded with the outcome"},
    {"cell_type", "a column; each type's share is set against the outcome"},
    {"truth", "a column with each cell's right label"},
    {"files", "one file a sample: a pattern, a list or {sheet}"},
    {"symbols", "the column of var with the genes' symbols"},
    {"former_symbols", "a table of symbol and prev_symbol"},
    {"prepare", "steps that run before 'keep'"},
    {"embedding", "obsm/NAME, none, or the options of a computed one"},
    {"order", "file hands the genes over in the file's order"},
    {"views", "other measurements of the same cells"},
    {"clones", "a column of T-cell clones, or {contigs}"},
    {"drop_seen", "true: as a test cohort, it loses the cells that were trained on"},
    {"differential", "tests of each cell type's abundance and expression"},
    {"missing", "mean or keep, for the missing values of a text table"},
    {"context", "gene sets to set the scores against"}};

/// Beside a method's own options.
inline const StudyKeys kMethodKeys{{"train", "in place of the study's"},
                                   {"test", "in place of the study's"},
                                   {"cross_validation", "in place of the study's"},
                                   {"features_from", "a method whose scores are this one's features"},
                                   {"permutations", "none spares it the study's"},
                                   {"use", "the method, where the entry has a name of your own"},
                                   {"like", "an entry that gives the keys this one lacks"}};

inline const StudyKeys kOutcomeKeys{
    {"column", "of the metadata"},
    {"positive", "the values of the positive class"},
    {"negative", "the values of the other class; any others are then dropped"},
    {"classes", "three or more, without an order"},
    {"order", "the values from lowest to highest"},
    {"continuous", "true for a number"},
    {"one_sided", "true also tests whether the positive class scores higher"},
    {"time", "the column of survival times"},
    {"event", "the column that marks an event, or {column, is}"},
    {"view", "a view whose features are predicted"},
    {"cohort", "a cohort whose features are predicted"}};

inline const StudyKeys kSurvivalKeys{{"time", "the column of survival times"},
                                     {"event", "the column that marks an event, or {column, is}"},
                                     {"horizons", "the times of the time-dependent AUC"},
                                     {"adjust", "columns that the hazard ratio is adjusted for"},
                                     {"cut", "the quantile of the scores above which the risk is high"},
                                     {"ties", "efron or breslow"}};

inline const StudyKeys kCrossValidationKeys{{"folds", "how many, or each_patient"},
                                            {"holdout", "one given split"},
                                            {"unit", "cell lets a holdout part a patient's cells"},
                                            {"repeats", "how many random splits"},
                                            {"test_size", "of each random split"},
                                            {"train_size", "of each random split"},
                                            {"splits", "a table of given splits"}};

/// Of all kinds of expectation.
inline const StudyKeys kExpectationKeys{{"name", "in the report"},
                                        {"source", "makes it a published claim"},
                                        {"method", "an entry of the study"},
                                        {"versus", "another method: the figure is the difference from it"},
                                        {"perturbation", "by default none"},
                                        {"level", "of the perturbation"},
                                        {"cohort", "by default those held out"},
                                        {"split", "train, cv or test"},
                                        {"endpoint", "by default the main outcome"},
                                        {"output", "a label, class or gene"},
                                        {"replicate", "by default the median one"},
                                        {"label", "a described label"},
                                        {"metric", "such as auc"},
                                        {"min", "the least allowed"},
                                        {"max", "the most allowed"},
                                        {"value", "with a tolerance"},
                                        {"tolerance", "around the value"},
                                        {"verdict", "those allowed, in place of a metric"},
                                        {"aspect", "what the verdict is on"}};

inline const StudyKeys kDescribeKeys{{"markers", "options of the marker test"},
                                     {"pathways", "GMT files"},
                                     {"signatures", "published names, or your own genes"},
                                     {"genes", "a gene list to profile"},
                                     {"cohort", "a test cohort that is described as well"},
                                     {"clones", "clones of so many cells take the place of the cells"}};

}  // namespace phenoproof
