#pragma once

#include "harness/study/cohort_spec.hpp"
#include "harness/study/description_spec.hpp"
#include "harness/study/expectation.hpp"
#include "harness/study/input_files.hpp"
#include "harness/study/perturbation_spec.hpp"
#include "harness/study/splits.hpp"

namespace phenoproof {

/// Which cohorts a method is trained and judged on, as positions in Study::cohorts.
struct Design {
  size_t train = 0;
  std::vector<size_t> test;
  std::optional<CrossValidation> cross_validation;
  /// For a method that learns nothing: each test cohort is its own reference, and `train` is the first.
  bool untrained = false;
  /// A method that only feeds others may be spared permutations of its own.
  bool permuted = true;
};

struct MethodSpec {
  std::string name;
  const Method* method;
  Setting options;
  Design design;
  Emits emits;
  /// The positions of the methods that it takes labels, features or genes from.
  std::vector<size_t> sources = {};
  /// The names of the first two, or empty.
  std::string labels_from = {};
  std::string features_from = {};
};

struct Study {
  std::string name;
  Path folder;
  size_t seed = 1234;
  size_t replicates = 5;
  size_t bootstrap = 2000;
  size_t permutations = 0;
  bool calibrate = false;
  std::vector<CohortSpec> cohorts;
  std::vector<MethodSpec> methods;
  std::vector<PerturbationSpec> perturbations;
  std::vector<Expectation> expectations;
  DescriptionSpec describe;
  /// The study with `like`, overrides and defaults filled in.
  Setting resolved;
  HeldData held = {};
};

/// Checks everything that can be checked without the data. The registry must outlive the study.
Study parse_study(Setting root, const Path& file, const Registry& registry);

/// `overrides` are KEY=VALUE. Any `text` stands for the file's.
Study load_study(const Path& file, const Names& overrides, const Registry& registry,
                 const std::string& text = "");

}  // namespace phenoproof
