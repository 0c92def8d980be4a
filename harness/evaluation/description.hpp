#pragma once

#include "harness/evaluation/split_result.hpp"
#include "harness/expression/gene_sets.hpp"
#include "harness/expression/signature.hpp"

namespace phenoproof {

/// What `describe` needs from files, read before any fit so that a fault in them costs nothing.
struct DescriptionInputs {
  struct Pathways {
    Setting options;
    Names names;
    GeneSets sets;
    /// The columns that are in some set of the file, and so could have been found.
    Indices known;
  };

  std::vector<Pathways> pathways;
  /// With their gene lists read.
  std::vector<Setting> signatures;
  Names genes;
};

/// By cohort; those with no gene levels are left out.
using DescriptionPlan = std::map<const Selection*, DescriptionInputs>;

DescriptionPlan plan_description(const Study& study, StudyData& data);

/// Adds the markers, enriched pathways and profiles of the labels that each method's first unperturbed fit
/// gives its training cells and, if the study has `describe`, of those cells' own outcomes.
void describe_labels(const Study& study, const DescriptionPlan& plan, const std::vector<SplitResult>& splits,
                     Results& results);

}  // namespace phenoproof
