#include "harness/evaluation/description.hpp"
#include "harness/expression/gene_matching.hpp"
#include "harness/io/gene_files.hpp"
#include "harness/study/gene_lists.hpp"

namespace phenoproof {
namespace {

DescriptionInputs::Pathways read_pathways(const Setting& options, const Cells& cells, InputFiles& files) {
  const GeneCollection collection = read_collection(options.at("path"), files);
  const GeneSets sets = collection.among(cells.gene_names());
  DescriptionInputs::Pathways pathways{.options = options, .known = SetMembers(sets).genes};
  for (size_t k = 0; k < sets.size(); ++k) {
    if (sets[k].size() < options.at("min_size").as_count() ||
        sets[k].size() > options.at("max_size").as_count())
      continue;
    pathways.names.push_back(collection.sets[k]);
    pathways.sets.push_back(sets[k]);
  }
  if (pathways.sets.empty()) {
    options.fail("no set has from {} to {} genes of cohort '{}'. That has {}; the sets have {}.",
                 options.at("min_size").text, options.at("max_size").text, cells.cohort->name,
                 list_some(cells.cohort->genes, 3), list_some(collection.genes, 3));
  }
  return pathways;
}

}  // namespace

DescriptionPlan plan_description(const Study& study, StudyData& data) {
  const DescriptionSpec& spec = study.describe;
  DescriptionPlan plan;
  std::vector<size_t> cohorts;
  for (const MethodSpec& method : study.methods) cohorts.push_back(method.design.train);
  if (spec.cohort) cohorts.push_back(spec.cohort->as_choice(study.resolved.at("cohorts").keys()));
  for (const size_t position : cohorts) {
    const Selection& train = data.selection(position);
    const Cohort& cohort = *train.cells.cohort;
    if (!has_gene_levels(cohort.scale) || train.spec->keeps_missing || plan.contains(&train)) continue;
    DescriptionInputs& inputs = plan[&train];
    for (const Setting& options : spec.pathways)
      inputs.pathways.push_back(read_pathways(options, train.cells, data.files()));
    for (const Setting& options : spec.signatures)
      inputs.signatures.push_back(
          with_gene_lists_read(described_signature_options(), options, cohort, data.files()));
    if (spec.genes) inputs.genes = read_gene_list(*spec.genes, cohort, data.files());
  }
  const auto has_clones = [](const auto& entry) { return entry.first->cells.cohort->clones.size() > 0; };
  if (spec.least_clone_size > 0 && std::ranges::none_of(plan, has_clones))
    study.resolved.at("describe").at("clones").fail("no cohort that is described has 'clones'.");
  if (spec.requested && plan.empty())
    study.resolved.at("describe").fail("it needs a training cohort of counts, linear values or logs.");
  return plan;
}

}  // namespace phenoproof
