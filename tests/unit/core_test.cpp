#include <atomic>
#include <latch>

#include "harness/core/name_order.hpp"
#include "harness/core/parallel.hpp"
#include "harness/core/pattern.hpp"
#include "harness/core/random.hpp"
#include "harness/numerics/ranks.hpp"
#include "tests/support/support.hpp"

namespace phenoproof {
namespace {

TEST(Parallel, NestedLoopsVisitEachIndexOnce) {
  for (const int threads : {1, 2, 7}) {
    set_thread_count(threads);
    std::vector<int> visits(3000);
    parallel_for(
        3, [&](size_t outer) { parallel_for(1000, [&](size_t inner) { ++visits[outer * 1000 + inner]; }); });
    EXPECT_THAT(visits, Each(1));
  }
}

// Each of the inner loop's two bodies waits for the other, so it ends only if the outer loop's owner joins
// it.
TEST(Parallel, AThreadThatWaitsForItsLoopJoinsTheLoopsInside) {
  set_thread_count(2);
  std::latch both_outer(2);
  std::latch both_inner(2);
  std::atomic<int> inner_bodies = 0;
  parallel_for(2, [&](size_t outer) {
    both_outer.arrive_and_wait();
    if (outer == 0) return;
    parallel_for(2, [&](size_t) {
      both_inner.arrive_and_wait();
      ++inner_bodies;
    });
  });
  EXPECT_EQ(inner_bodies, 2);
}

TEST(Parallel, RethrowsFromANestedLoop) {
  set_thread_count(3);
  const auto fail_once = [](size_t i) {
    if (i == 17) throw InputError("at {}", i);
  };
  EXPECT_EQ(error_of([&] { parallel_for(4, [&](size_t) { parallel_for(50, fail_once); }); }), "at 17");
}

TEST(Parallel, RunsTheJobsThatJobsAdd) {
  set_thread_count(4);
  std::atomic<size_t> runs{0};
  parallel_jobs(1, [&] { return ++runs <= 500 ? size_t{2} : size_t{0}; });
  EXPECT_EQ(runs, 1001U);
}

TEST(Hash, SeparatesItsParts) {
  EXPECT_NE(hash_of("ab", "c"), hash_of("a", "bc"));
  EXPECT_EQ(hash_of(uint32_t{7}), hash_of(size_t{7}));
}

TEST(Random, ChildIgnoresEarlierDraws) {
  Random used(hash_of(1));
  used.bits();
  EXPECT_EQ(used.child("x").bits(), Random(hash_of(1)).child("x").bits());
  EXPECT_NE(used.child("x").bits(), used.child("y").bits());
}

TEST(Random, NegativeBinomialHasItsMoments) {
  Random random(hash_of(2));
  for (const double expected : {0.2, 30.0}) {
    Numbers draws;
    Numbers squares;
    for (int i = 0; i < 100'000; ++i) {
      draws.push_back(random.negative_binomial(expected, 0.3));
      squares.push_back((draws.back() - expected) * (draws.back() - expected));
    }
    // Over three standard errors in either case.
    EXPECT_NEAR(mean(draws) / expected, 1, 0.025);
    EXPECT_NEAR(mean(squares) / (expected + 0.3 * expected * expected), 1, 0.04);
  }
}

TEST(Random, PermutationsAreEquallyLikely) {
  Random random(hash_of(3));
  std::map<Indices, int> seen;
  for (int i = 0; i < 6000; ++i) ++seen[random.permutation(3)];
  ASSERT_EQ(seen.size(), 6U);
  for (const auto& [order, count] : seen) EXPECT_NEAR(count, 1000, 120);  // four standard errors
}

TEST(Suggest, NamesTheNearest) {
  EXPECT_THAT(suggest("replicats", {"seed", "replicates", "methods"}), HasSubstr("nearest is 'replicates'"));
  EXPECT_THAT(suggest("celltype", {"cell", "Cell_Type"}), HasSubstr("nearest is 'Cell_Type'"));
}

TEST(Files, UserNamesStayInsideTheFolder) {
  EXPECT_EQ(file_name_for("pencil-1.0"), "pencil-1.0");
  EXPECT_THAT(file_name_for("../a/b"), AllOf(Not(HasSubstr("/")), Not(testing::StartsWith("."))));
  EXPECT_NE(file_name_for("a b"), file_name_for("a/b"));
}

TEST(Files, AnUncommittedFileLeavesNothing) {
  const Scratch folder;
  write_file(PendingFile(folder / "table.csv").path(), "half");
  EXPECT_TRUE(is_empty(folder.path()));
}

TEST(NameOrder, IsThatOfAStableSort) {
  Random random(hash_of("names"));
  Names names;
  for (size_t i = 0; i < 3000; ++i) {
    std::string& name = names.emplace_back(random.below(3) * 9, 'x');
    for (size_t length = random.below(6); length > 0; --length)
      name += std::array{'a', 'b', '\0', '\xe9'}[random.below(4)];
  }
  EXPECT_EQ(order_of_names(names), order_of(names));
  EXPECT_THAT(positions_among({"a", "b", "d"}, {"b", "c", "d"}), ElementsAre(kAbsent, 0, 2));
}

TEST(Pattern, SearchesLongValuesAndGivesUpOnEndlessOnes) {
  EXPECT_TRUE(Pattern("^(a|b)*$").is_found_in(std::string(100'000, 'a')));
  EXPECT_FALSE(Pattern("^(?!MT-)").is_found_in("MT-CO1"));
  EXPECT_THAT(error_of([] { Pattern("^(a+)+$").is_found_in(std::string(60, 'a') + 'b'); }),
              HasSubstr("takes too long"));
  EXPECT_THAT(error_of([] { const Pattern unclosed("(a"); }), HasSubstr("not a regular expression"));
}

}  // namespace
}  // namespace phenoproof
