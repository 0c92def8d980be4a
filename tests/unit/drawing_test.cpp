
#include "harness/core/random.hpp"
#include "reports/drawing/marks.hpp"
#include "tests/support/support.hpp"

namespace phenoproof {
namespace {

TEST(Drawing, TicksAreRoundAndNeverTooMany) {
  EXPECT_THAT(round_ticks({"", -0.02, 1.02}, 6).labels,
              ElementsAre("0.0", "0.2", "0.4", "0.6", "0.8", "1.0"));
  EXPECT_THAT(round_ticks({"", -1200, 2100}, 4).labels, ElementsAre("−1,000", "0", "1,000", "2,000"));
  EXPECT_THAT(round_ticks({.high = 2.1, .whole_numbers = true}, 6).labels, ElementsAre("0", "1", "2"));
  for (const Numbers& values :
       {Numbers{}, Numbers{3, 3}, Numbers{kMissing}, Numbers{1e-12, 3e-12}, Numbers{0, 1e20}}) {
    const Names labels = round_ticks(axis_around("", values), 6).labels;
    EXPECT_THAT(distinct(labels).size(), AllOf(testing::Ge(2U), testing::Le(6U), labels.size()));
  }
}

TEST(Drawing, TextWrapsAtGapsAndLosesOnlyItsMiddle) {
  // Each digit is 3.92 points wide.
  EXPECT_THAT(wrap("1111 2222_3333", 22, {}, 3), ElementsAre("1111", "2222_", "3333"));
  EXPECT_THAT(wrap("12345678901234567890", 40, {}, 1), ElementsAre("1234…7890"));
  EXPECT_THAT(wrap("日本語の名前", 30, {}, 2), ElementsAre("日本語", "の名前"));
  EXPECT_EQ(escape_markup("<a b=\"c\">&'\x01\xff"), "&lt;a b=&quot;c&quot;&gt;&amp;&#39; ");
}

TEST(Drawing, AsManyDotsAsAreEverEmbeddedStaySmall) {
  Random random(hash_of(1));
  std::vector<Dot> dots;
  while (dots.size() < 20'000)
    dots.push_back(
        {{500 * random.uniform(), 500 * random.uniform()}, amount_ramp(0, 1).at(random.uniform())});
  Canvas canvas;
  canvas.dots(dots, 1);
  EXPECT_LT(canvas.svg("").size(), 250'000U);
}

}  // namespace
}  // namespace phenoproof
