#include "harness/study/signature_options.hpp"

namespace phenoproof {
namespace {

const PublishedSignature* published(const Setting& options) {
  const Setting* const name = options.find("name");
  for (const PublishedSignature& signature : published_signatures()) {
    if (name != nullptr && name->is_word(signature.name)) return &signature;
  }
  return nullptr;
}

Names with_first(const std::string& first, Names others) {
  others.insert(others.begin(), first);
  return others;
}

}  // namespace

OptionSpecs signature_options() {
  using enum OptionKind;
  Names names;
  for (const PublishedSignature& signature : published_signatures()) names.push_back(signature.name);
  return {{"name", word, "none", "a published signature, in place of up and down", 0, 0,
           with_first("none", names)},
          {"up", genes, "none", "genes that raise the score", 0, 0, {"none"}},
          {"down", genes, "none", "genes whose score is subtracted", 0, 0, {"none"}}};
}

void check_signature(const Setting& options) {
  const bool has_genes = !options.at("up").is_word("none") || !options.at("down").is_word("none");
  if (has_genes == (published(options) != nullptr))
    options.fail("a signature has a published 'name', or its own 'up' or 'down' genes{}.",
                 has_genes ? ", not both" : "");
}

Signature parse_signature(const Setting& options) {
  check_signature(options);
  if (const PublishedSignature* signature = published(options)) return signature->genes;
  const auto side = [&](std::string_view key) {
    return options.at(key).is_word("none") ? Names{} : options.at(key).as_names();
  };
  return {side("up"), side("down")};
}

OptionSpecs scoring_options() {
  using enum OptionKind;
  return {{"score", word, "auto", "auto: a published signature's own, otherwise gsva", 0, 0,
           with_first("auto", kSetScoreNames)},
          {"per",
           word,
           "auto",
           "cell: a sample's score is its cells' mean. auto: cell for ucell, module, mean and positive",
           0,
           0,
           {"auto", "sample", "cell"}},
          {"ties",
           word,
           "shared",
           "position: by the order of the genes, as the GSVA package does",
           0,
           0,
           {"shared", "position"}},
          {"rank_cap", count, std::to_string(kUcellRankCap), "of ucell", 2},
          {"min_coverage", number, "0.5", "share of up, and of down, that must be there for a score", 0, 1}};
}

SignatureScoring parse_scoring(const Setting& options, SetScore usual) {
  SignatureScoring scoring{.score = published(options) != nullptr ? published(options)->score : usual,
                           .ties = options.at("ties").is_word("position") ? Ties::position : Ties::shared,
                           .rank_cap = options.at("rank_cap").as_count(),
                           .min_coverage = options.at("min_coverage").as_number()};
  if (!options.at("score").is_word("auto"))
    scoring.score = static_cast<SetScore>(options.at("score").as_choice(kSetScoreNames));
  scoring.per_cell = options.at("per").is_word("auto") ? scoring.score >= SetScore::ucell
                                                       : options.at("per").is_word("cell");
  return scoring;
}

OptionSpecs marker_options() {
  using enum OptionKind;
  return {
      {"min_share", number, "0.25", "of the group, or of the other cells, that a gene is detected in", 0, 1},
      {"min_fold_change", number, "0.25", "in log2"},
      {"fold_change", word, "seurat4", "whose formula ranks the markers", 0, 0, kFoldChangeNames},
      {"max_p", number, "0.05", "after Bonferroni's adjustment", 0, 1}};
}

MarkerOptions parse_markers(const Setting& options) {
  return {.min_share = options.at("min_share").as_number(),
          .min_fold_change = options.at("min_fold_change").as_number(),
          .formula = static_cast<FoldChange>(options.at("fold_change").as_choice(kFoldChangeNames)),
          .max_p = options.at("max_p").as_number()};
}

}  // namespace phenoproof
