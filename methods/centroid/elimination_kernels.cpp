#include "methods/centroid/elimination_kernels.hpp"

#include <cmath>
#include <compare>
#include <span>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "methods/centroid/elimination_kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace phenoproof::centroid::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

using Doubles = hn::CappedTag<double, kLaneGroup>;
using Lanes = hn::Vec<Doubles>;
constexpr size_t kLanes = hn::MaxLanes(Doubles());

// A squared length under this share of the squares that it was worked out from is rounding, and counts as 0.
constexpr double kRounding = 1e-13;

HWY_INLINE Lanes all(double value) { return hn::Set(Doubles(), value); }

// Throughout, x is a sample, a the centroid of its class and b the other. These are sums over genes.
struct CentroidSums {
  double a, b, aa, bb, ab;

  CentroidSums plus(const CentroidSums& other) const {
    return {a + other.a, b + other.b, aa + other.aa, bb + other.bb, ab + other.ab};
  }
};

struct SampleSums {
  Lanes x, xx, xa, xb;

  HWY_INLINE SampleSums plus(const SampleSums& other) const {
    return {x + other.x, xx + other.xx, xa + other.xa, xb + other.xb};
  }
};

// What a list's samples share.
struct ListTerms {
  // One over the number of genes if profiles are centred, and otherwise 0.
  double centring;
  // Here a and b are the means that are removed, and the products are of what is left.
  CentroidSums centred;
  double rounding;
  double inverse_b;
};

ListTerms list_terms(const CentroidSums& sums, size_t genes, Distance distance) {
  const double centring = is_centred(distance) ? 1 / static_cast<double>(genes) : 0;
  const double bb = sums.bb - sums.b * sums.b * centring;
  const double rounding = kRounding * (sums.aa + sums.bb);
  return {centring,
          {sums.a * centring, sums.b * centring, sums.aa - sums.a * sums.a * centring, bb,
           sums.ab - sums.a * sums.b * centring},
          rounding,
          bb > rounding ? 1 / std::sqrt(bb) : kMissing};
}

HWY_INLINE Lanes root_above(Lanes square, Lanes rounding) {
  return hn::Sqrt(hn::IfThenElse(square > rounding, square, all(kMissing)));
}

HWY_INLINE Lanes distance_from(Lanes square) { return hn::Sqrt(hn::IfThenZeroElse(square < all(0), square)); }

// How much nearer the sample is to its own class. Leaving it out moves a to a + pull * (a - x). With no pull,
// a and b are treated alike to the last bit, so equal samples of different classes tie.
HWY_INLINE Lanes nearness(const SampleSums& sums, const ListTerms& list, double pull, bool scaled) {
  const CentroidSums& shared = list.centred;
  const Lanes xx = sums.xx - sums.x * sums.x * all(list.centring);
  const Lanes xb = sums.xb - sums.x * all(shared.b);
  const Lanes with_own = sums.xa - sums.x * all(shared.a);
  const double push = 1 + pull;
  const Lanes xa = all(push) * with_own - all(pull) * xx;
  const Lanes aa = all(push * push * shared.aa) - all(pull) * (all(push) * with_own + xa);
  const Lanes ab = all(push * shared.ab) - all(pull) * xb;
  if (!scaled) {
    const Lanes bb = all(shared.bb);
    return (distance_from(xx + bb - (xb + xb)) - distance_from(xx + aa - (xa + xa))) /
           root_above(aa + bb - (ab + ab), all(list.rounding));
  }
  const Lanes inverse_x = all(1) / root_above(xx, all(kRounding) * sums.xx);
  const Lanes inverse_a = all(1) / root_above(aa, all(list.rounding));
  const Lanes inverse_b = all(list.inverse_b);
  return (distance_from(all(1) - xb * (inverse_x * inverse_b)) -
          distance_from(all(1) - xa * (inverse_x * inverse_a))) /
         root_above(all(1) - ab * (inverse_a * inverse_b), all(kRounding));
}

// Hands `use` the sum of the terms but each in turn, and then of them all. Adding those before to those after
// leaves no trace of the missing term, as subtracting it would.
template <class Sums, class Term, class Use>
HWY_INLINE void sum_without_each(AlignedVector<Sums>& after, Sums zero, const Term& term, const Use& use) {
  Sums running = zero;
  for (size_t k = after.size(); k-- > 0;) {
    after[k] = running;
    running = running.plus(term(k));
  }
  running = zero;
  for (size_t k = 0; k < after.size(); ++k) {
    use(k, running.plus(after[k]));
    running = running.plus(term(k));
  }
  use(after.size(), running);
}

void score_lists(ClassValues& own, const Numbers& other_centroid, const Indices& list,
                 const EliminationOptions& options) {
  const Numbers a = pick(own.centroid, list);
  const Numbers b = pick(other_centroid, list);
  std::vector<ListTerms> terms;
  AlignedVector<CentroidSums> centroid_sums(list.size());
  sum_without_each(
      centroid_sums, {},
      [&](size_t k) { return CentroidSums{a[k], b[k], a[k] * a[k], b[k] * b[k], a[k] * b[k]}; },
      [&](size_t k, const CentroidSums& sums) {
        terms.push_back(list_terms(sums, k < list.size() ? list.size() - 1 : k, options.distance));
      });

  const double pull = options.leave_one_out ? 1 / static_cast<double>(own.count - 1) : 0;
  const bool scaled = is_scaled(options.distance);
  const Lanes sign = all(own.is_positive ? 1 : -1);
  AlignedVector<SampleSums> sample_sums(list.size());
  for (size_t i = 0; i < own.width; i += kLanes) {
    sum_without_each(
        sample_sums, {all(0), all(0), all(0), all(0)},
        [&](size_t k) HWY_ATTR {
          const Lanes x = hn::Load(Doubles(), &own.values[list[k] * own.width + i]);
          return SampleSums{x, x * x, x * all(a[k]), x * all(b[k])};
        },
        [&](size_t k, const SampleSums& sums) HWY_ATTR {
          hn::Store(sign * nearness(sums, terms[k], pull, scaled), Doubles(), &own.scores[k * own.width + i]);
        });
  }
}

// The pairs in which the score from `high` is the greater. NaN is in none, and pads `high` to whole vectors.
template <class Tag, class Real>
HWY_INLINE uint64_t pairs_above(Tag d, std::span<const Real> high, std::span<const Real> low) {
  uint64_t count = 0;
  for (size_t i = 0; i < high.size(); i += hn::MaxLanes(d)) {
    const auto scores = hn::Load(d, &high[i]);
#pragma GCC unroll 4
    for (const Real score : low) count += hn::CountTrue(d, scores > hn::Set(d, score));
  }
  return count;
}

// One class's scores from one list, and the same rounded to floats.
class ScoreRow {
 public:
  explicit ScoreRow(const ClassValues& own)
      : own_(own), rounded_(pad_to_lanes(own.width / 2) * 2, std::numeric_limits<float>::quiet_NaN()) {}

  // Returns how many samples have a score.
  size_t read(size_t row) {
    const hn::Rebind<float, Doubles> floats;
    exact_ = {&own_.scores[row * own_.width], own_.width};
    size_t scored = 0;
    for (size_t i = 0; i < exact_.size(); i += kLanes) {
      const Lanes scores = hn::Load(Doubles(), &exact_[i]);
      scored += kLanes - hn::CountTrue(Doubles(), hn::IsNaN(scores));
      hn::Store(hn::DemoteTo(floats, scores), floats, &rounded_[i]);
    }
    return scored;
  }
  uint64_t above(const ScoreRow& other) const {
    return pairs_above(Doubles(), exact_, other.exact_.first(other.own_.count));
  }
  // Rounding can tie two scores but not swap them, so this is never more.
  uint64_t clearly_above(const ScoreRow& other) const {
    return pairs_above(hn::CappedTag<float, 2 * kLaneGroup>(), std::span(rounded_),
                       std::span(other.rounded_).first(other.own_.count));
  }

 private:
  const ClassValues& own_;
  std::span<const double> exact_;
  AlignedVector<float> rounded_;
};

// Having no pairs is worse than any AUC.
std::strong_ordering compare_aucs(const PairCount& first, const PairCount& second) {
  if (first.pairs == 0 || second.pairs == 0) return first.pairs <=> second.pairs;
  return __uint128_t{first.half_wins} * second.pairs <=> __uint128_t{second.half_wins} * first.pairs;
}

BestList find_best(const ClassValues& positives, const ClassValues& negatives, size_t first, size_t rows) {
  ScoreRow positive(positives);
  ScoreRow negative(negatives);
  BestList best{};
  for (size_t row = first; row < first + rows; ++row) {
    const size_t scored_positives = positive.read(row);
    const size_t scored_negatives = negative.read(row);
    PairCount count{.pairs = scored_positives * scored_negatives,
                    .unscored = positives.count + negatives.count - scored_positives - scored_negatives};
    // Most lists fall short even by this bound, at a quarter of the cost.
    count.half_wins = 2 * (count.pairs - negative.clearly_above(positive));
    if (std::is_lt(compare_aucs(count, best.count))) continue;
    count.half_wins = count.pairs + positive.above(negative) - negative.above(positive);
    const std::strong_ordering order = compare_aucs(count, best.count);
    if (row == first || std::is_gt(order)) {
      best = {row, count, 1};
    } else if (std::is_eq(order)) {
      ++best.tied;
    }
  }
  return best;
}

}  // namespace phenoproof::centroid::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace phenoproof::centroid {

HWY_EXPORT(score_lists);
HWY_EXPORT(find_best);

void score_shorter_lists(ClassValues& own, const Numbers& other_centroid, const Indices& list,
                         const EliminationOptions& options) {
  HWY_DYNAMIC_DISPATCH(score_lists)(own, other_centroid, list, options);
}

BestList best_list(const ClassValues& positives, const ClassValues& negatives, size_t first, size_t rows) {
  return HWY_DYNAMIC_DISPATCH(find_best)(positives, negatives, first, rows);
}

}  // namespace phenoproof::centroid
#endif
