#include "methods/blood_to_tumour/ratios.hpp"

namespace phenoproof::blood_to_tumour {
namespace {

std::string term_name(const RatioTerm& term, const Names& types) {
  if (term.second == kAbsent) return types[term.first];
  return "(" + types[term.first] + (term.difference ? " - " : " + ") + types[term.second] + ")";
}

double term_value(const RatioTerm& term, const std::vector<Numbers>& fractions, size_t sample) {
  const double second = term.second == kAbsent ? 0 : fractions[term.second][sample];
  return fractions[term.first][sample] + (term.difference ? -second : second);
}

}  // namespace

std::vector<Ratio> ratio_family(size_t types, RatioFamily family) {
  std::vector<RatioTerm> terms;
  for (uint32_t type = 0; type < types; ++type) {
    if (type + 1 < types || family == RatioFamily::complete) terms.push_back({type});
  }
  for (const bool difference : {false, true}) {
    for (uint32_t first = 0; first < types; ++first) {
      for (uint32_t second = first + 1; second < types; ++second)
        terms.push_back({first, second, difference});
    }
  }
  std::vector<Ratio> ratios;
  for (const RatioTerm& numerator : terms) {
    for (const RatioTerm& denominator : terms) {
      if (!denominator.difference && numerator != denominator) ratios.push_back({numerator, denominator});
    }
  }
  return ratios;
}

std::string ratio_name(const Ratio& ratio, const Names& types) {
  return term_name(ratio.numerator, types) + " / " + term_name(ratio.denominator, types);
}

std::vector<Numbers> ratio_values(const std::vector<Ratio>& ratios, const std::vector<Numbers>& fractions) {
  std::vector<Numbers> all;
  for (const auto& [numerator, denominator] : ratios) {
    Numbers& values = all.emplace_back(fractions[numerator.first].size());
    for (size_t i = 0; i < values.size(); ++i) {
      values[i] = term_value(numerator, fractions, i) / (term_value(denominator, fractions, i) + 1e-6);
    }
  }
  return all;
}

}  // namespace phenoproof::blood_to_tumour
