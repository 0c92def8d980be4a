#include "methods/blood_to_tumour/partners.hpp"

#include <cmath>

#include "harness/core/parallel.hpp"
#include "harness/numerics/correlation.hpp"
#include "methods/blood_to_tumour/missing.hpp"
#include "methods/blood_to_tumour/splits.hpp"

namespace phenoproof::blood_to_tumour {
namespace {

struct Resample {
  Indices samples;
  std::vector<Numbers> blood;
};

Partner partner_of(const Numbers& target, const std::vector<Resample>& resamples, size_t features,
                   uint32_t own, double own_share) {
  std::vector<Numbers> correlations(features);
  for (const Resample& resample : resamples) {
    const Numbers y = pick(target, resample.samples);
    Numbers r = pearson_with_each(resample.blood, y);
    for (size_t j = 0; j < features; ++j) {
      if (std::isnan(r[j])) {
        const Indices known = known_in_both(resample.blood[j], y);
        r[j] = pearson(pick(resample.blood[j], known), pick(y, known));
      }
      correlations[j].push_back(r[j]);
    }
  }
  Partner partner{.chosen = own};
  double best = -2;
  for (uint32_t j = 0; j < features; ++j) {
    partner.median_r.push_back(median(std::move(correlations[j])));
    if (partner.median_r[j] > best) {
      best = partner.median_r[j];
      partner.chosen = j;
    }
  }
  if (own != kAbsent && partner.median_r[own] > own_share * best) partner.chosen = own;
  return partner;
}

}  // namespace

std::vector<Partner> choose_partners(const std::vector<Numbers>& targets, const std::vector<Numbers>& blood,
                                     const Indices& own, const Indices& patients, Random random,
                                     const PartnerOptions& options) {
  const std::vector<Indices> samples = samples_by_patient(patients);
  std::vector<Resample> resamples(samples.empty() || options.resample_size == 0 ? 0 : options.resamples);
  for (Resample& resample : resamples) {
    for (size_t i = 0; i < options.resample_size; ++i)
      append(resample.samples, samples[random.below(samples.size())]);
    for (const Numbers& feature : blood) resample.blood.push_back(pick(feature, resample.samples));
  }
  std::vector<Partner> partners(targets.size());
  parallel_for(targets.size(), [&](size_t t) {
    partners[t] = partner_of(targets[t], resamples, blood.size(), own[t], options.own_share);
  });
  return partners;
}

}  // namespace phenoproof::blood_to_tumour
