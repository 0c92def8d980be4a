#include "harness/study/graph.hpp"

#include <atomic>
#include <thread>

#include "harness/core/parallel.hpp"
#include "harness/study/fitting.hpp"
#include "tests/support/support.hpp"

namespace phenoproof {
namespace {

void run(Graph& graph, const Store* store = nullptr) {
  graph.prepare(store);
  Progress silent(nullptr, 0, 0);
  graph.run(store, silent);
}

TEST(Graph, RunsEqualStepsOnceAndUnwantedOnesNever) {
  Graph graph;
  std::atomic<int> calls{0};
  const auto source = [&] { return graph.add<int>({hash_of("source")}, [&] { return ++calls + 2; }); };
  const auto sum = graph.want(graph.add<int>({hash_of("sum")}, std::plus(), source(), source()));
  graph.add<int>({hash_of("unwanted")}, [&] { return ++calls; });
  run(graph);
  EXPECT_EQ(*graph.result(sum), 6);
  EXPECT_EQ(calls, 1);
  EXPECT_EQ(graph.result(source()), nullptr) << "a result that nothing needs any more is freed";
}

TEST(Graph, FitsRunTogetherOnlyWhileTheyFitInMemory) {
  set_thread_count(4);
  Graph graph;
  std::atomic<int> running{0};
  std::atomic<int> started{0};
  std::vector<Step<int>> fits;
  for (size_t k = 0; k < 12; ++k) {
    const auto fit = [&] {
      const int together = ++running;
      // The first two wait for each other, and every fit lingers for a third.
      for (++started; started < 2;) std::this_thread::yield();
      std::this_thread::sleep_for(std::chrono::milliseconds(2));
      --running;
      return together;
    };
    fits.push_back(graph.want(graph.add<int>({hash_of("fit", k), Estimate{1, k == 7 ? 500.0 : 40.0}}, fit)));
  }
  graph.prepare(nullptr);
  Progress silent(nullptr, 0, 0);
  graph.run(nullptr, silent, 100);
  set_thread_count(0);
  std::vector<int> together;
  for (const Step<int> fit : fits) together.push_back(*graph.result(fit));
  EXPECT_EQ(std::ranges::max(together), 2);
  EXPECT_EQ(together[7], 1) << "one that is too large runs alone";
}

TEST(Graph, AFailureReachesOnlyWhatNeedsIt) {
  Graph graph;
  const auto broken =
      graph.add<int>({hash_of("broken")}, []() -> int { throw std::runtime_error("no luck"); });
  const auto dependent = graph.want(graph.add<int>({hash_of("negate")}, std::negate(), broken));
  const auto other = graph.want(graph.add<int>({hash_of("other")}, [] { return 1; }));
  run(graph);
  EXPECT_EQ(graph.result(dependent), nullptr);
  EXPECT_EQ(graph.failure(dependent), "no luck");
  EXPECT_EQ(*graph.result(other), 1);
}

TEST(Graph, TheStoreServesOnlyWholeEntriesOfTheSameBuildAndInputs) {
  const Scratch folder;
  const auto computes = [&](const std::string& build, size_t input, bool reuse = true) {
    Graph graph;
    bool computed = false;
    const auto source = graph.add<size_t>({hash_of(input)}, [&] {
      computed = true;
      return input;
    });
    const auto step = graph.want(graph.add<Scored>(
        {.identity = hash_of("stored"), .stored = true},
        [](size_t value) { return Scored{.model_genes = value}; }, source));
    const Store store(folder.path(), build, reuse);
    run(graph, &store);
    EXPECT_EQ(graph.result(step)->model_genes, input);
    return computed;
  };
  EXPECT_TRUE(computes("a", 1));
  EXPECT_FALSE(computes("a", 1));
  EXPECT_TRUE(computes("a", 1, false));
  EXPECT_TRUE(computes("a", 2));
  EXPECT_TRUE(computes("b", 1));
  for (const auto& entry : std::filesystem::directory_iterator(folder.path())) resize_file(entry.path(), 40);
  EXPECT_TRUE(computes("a", 1));
}

}  // namespace
}  // namespace phenoproof
