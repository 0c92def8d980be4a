#include "harness/inspect/column_names.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>

namespace phenoproof {
namespace {

// The whole name must fit, since donor_age names no donor.
std::optional<size_t> rank_as_unit(std::string_view name, const Names& units) {
  const std::string whole = squeezed(name);
  for (size_t k = 0; k < units.size(); ++k) {
    if (whole.starts_with(units[k]) &&
        position_of({"", "s", "id", "ids", "name", "number", "no", "code"}, whole.substr(units[k].size())))
      return k;
  }
  return {};
}

}  // namespace

Names words_of(std::string_view name) {
  std::string spaced;
  unsigned char previous = 0;
  for (const char byte : name) {
    const auto letter = static_cast<unsigned char>(byte);
    if (std::isupper(letter) != 0 && std::islower(previous) != 0) spaced += ' ';
    spaced += std::isalnum(letter) != 0 ? byte : ' ';
    previous = letter;
  }
  return split_words(lower_case(spaced), " ");
}

std::string squeezed(std::string_view name) { return fmt::format("{}", fmt::join(words_of(name), "")); }

std::optional<size_t> first_word_among(std::string_view name, const Names& words) {
  const Names own = words_of(name);
  const auto found = std::ranges::find_first_of(words, own);
  return found != words.end() ? std::optional(static_cast<size_t>(found - words.begin())) : std::nullopt;
}

std::optional<size_t> rank_as_sample(std::string_view name) {
  return rank_as_unit(name, {"sample", "biopsy", "biosample", "specimen", "origident", "library", "channel"});
}

std::optional<size_t> rank_as_patient(std::string_view name) {
  return rank_as_unit(name, {"patient", "donor", "subject", "individual", "indiv", "participant", "pat", "pt",
                             "ind", "mouse", "animal"});
}

std::optional<size_t> rank_as_cell_type(std::string_view name) {
  if (squeezed(name) == "celltype") return 0;
  if (squeezed(name).contains("celltype")) return first_word_among(name, {"major"}) ? 1 : 2;
  if (squeezed(name) == "bulklabels") return 2;
  const std::optional<size_t> rank = first_word_among(
      name, {"annotation", "annotations", "lineage", "cluster", "clusters", "leiden", "louvain", "snn"});
  return rank ? std::optional(*rank + 3) : rank;
}

std::optional<size_t> rank_as_outcome(std::string_view name) {
  return first_word_among(
      name, {"response",  "responder", "outcome",   "benefit",   "recist",   "relapse", "recurrence",
             "diagnosis", "disease",   "condition", "phenotype", "label",    "status",  "group",
             "class",     "severity",  "stim",      "treatment", "genotype", "tissue"});
}

bool suggests_time(std::string_view name) {
  return !suggests_event(name) && !first_word_among(name, {"age", "point"}) &&
         first_word_among(name,
                          {"os", "pfs", "rfs", "dfs", "dss", "survival", "time", "futime", "months", "days"});
}

bool suggests_event(std::string_view name) {
  return first_word_among(name, {"event", "status", "fustat", "dead", "died", "death", "deceased"})
      .has_value();
}

bool suggests_nuisance(std::string_view name) {
  return first_word_among(name, {"sex",       "gender", "age",   "batch",   "lane",      "chip",     "plate",
                                 "flowcell",  "date",   "id",    "run",     "chemistry", "platform", "race",
                                 "ethnicity", "stage",  "phase", "doublet", "umap",      "tsne"})
      .has_value();
}

bool suggests_metadata(std::string_view name) {
  return rank_as_sample(name) || rank_as_patient(name) || rank_as_cell_type(name) || rank_as_outcome(name) ||
         suggests_time(name) || suggests_event(name) || suggests_nuisance(name);
}

}  // namespace phenoproof
