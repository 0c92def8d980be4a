#include "harness/study/description_spec.hpp"

#include "harness/study/gene_lists.hpp"
#include "harness/study/signature_options.hpp"
#include "harness/study/study_keys.hpp"

namespace phenoproof {
namespace {

// A single value stands for a map with only this key.
Setting as_map(const Setting& given, const std::string& key) {
  if (given.kind != Setting::Kind::scalar) return given;
  Setting map{.key = given.text, .where = given.where};
  map.set(given.renamed(key));
  return map;
}

// The paper scores cells by UCell, whatever it uses for samples.
Setting parse_described(Setting given) {
  if (given.find("per") == nullptr) given.set(Setting::scalar("per", "cell"));
  if (!given.at("per").is_word("cell")) given.at("per").fail("labels are described by their cells' scores.");
  Setting options = resolve_options(described_signature_options(), given).renamed(given.key);
  check_signature(options);
  if (options.at("score").is_word("auto") && parse_scoring(options).score == SetScore::gsva)
    options.set(Setting::scalar("score", "ucell"));
  return options;
}

}  // namespace

OptionSpecs pathway_options() {
  using enum OptionKind;
  return {{"path", text, "", "a GMT file"},
          {"test",
           word,
           "over_representation",
           "of each label's markers, or GSEA of all genes by their rank-sum z",
           0,
           0,
           {"over_representation", "gsea"}},
          {"min_size", count, "10", "measured genes in a set", 1},
          {"max_size", count, "500", "measured genes in a set", 1},
          {"permutations", count, "10000", "of GSEA", 1, 1e6}};
}

OptionSpecs described_signature_options() {
  OptionSpecs specs = signature_options();
  append(specs, scoring_options());
  return specs;
}

DescriptionSpec parse_description(const Setting* describe) {
  const Setting given = describe != nullptr ? *describe : Setting{};
  given.allow_keys(names_of(kDescribeKeys));
  DescriptionSpec spec{
      describe != nullptr,
      resolve_options(marker_options(), given.find("markers") != nullptr ? given.at("markers") : Setting{})};
  if (const Setting* pathways = given.find("pathways")) {
    for (const Setting& item : pathways->as_list())
      spec.pathways.push_back(resolve_options(pathway_options(), as_map(item, "path")));
  }
  if (const Setting* signatures = given.find("signatures")) {
    for (const Setting& item : signatures->is_map() ? signatures->entries() : signatures->as_list()) {
      if (!signatures->is_map()) item.as_text();
      spec.signatures.push_back(
          parse_described(as_map(item, "name").renamed(signatures->is_map() ? item.key : item.text)));
    }
  }
  if (const Setting* genes = given.find("genes")) {
    check_gene_list(*genes);
    spec.genes = *genes;
  }
  if (const Setting* cohort = given.find("cohort")) spec.cohort = *cohort;
  if (const Setting* least = given.find("clones")) spec.least_clone_size = least->as_count(1);
  return spec;
}

}  // namespace phenoproof
