#pragma once

#include <map>
#include <memory>

#include "harness/core/progress.hpp"
#include "harness/study/method.hpp"
#include "harness/study/store.hpp"

namespace phenoproof {

/// A step's handle, typed by its result.
template <class Value>
struct Step {
  size_t id = 0;
};

struct StepInfo {
  /// Everything that the step depends on besides its inputs: what it does, its options, its random stream.
  Digest identity;
  /// Set for fits, which are what a run counts and waits for.
  std::optional<Estimate> fit = {};
  /// Kept in the store. The result's type needs `encode` and `decode`.
  bool stored = false;
};

struct Workload {
  size_t fits = 0;
  double seconds = 0;
  /// Of the hungriest fit.
  double bytes = 0;
};

/// Steps that are pure functions of other steps. Equal steps are added once, and so run once.
class Graph {
 public:
  /// `compute` takes its inputs' results, after a ReportShare if it wants one.
  template <class Value, class Compute, class... Inputs>
  Step<Value> add(const StepInfo& info, Compute compute, Step<Inputs>... inputs) {
    Node node{.info = info, .inputs = {inputs.id...}};
    node.compute = [compute = std::move(compute), inputs...](const Graph& graph,
                                                             const ReportShare& report) -> Result {
      if constexpr (std::is_invocable_v<Compute, const ReportShare&, const Inputs&...>) {
        return std::make_shared<const Value>(compute(report, *graph.result(inputs)...));
      } else {
        return std::make_shared<const Value>(compute(*graph.result(inputs)...));
      }
    };
    return insert_typed<Value>(std::move(node));
  }

  /// For any number of inputs of one type: `compute` takes a vector of pointers to their results.
  template <class Value, class Compute, class Input>
  Step<Value> add_over(const StepInfo& info, Compute compute, const std::vector<Step<Input>>& inputs) {
    Node node{.info = info};
    for (const Step<Input> input : inputs) node.inputs.push_back(input.id);
    node.compute = [compute = std::move(compute), inputs](const Graph& graph, const ReportShare&) -> Result {
      std::vector<const Input*> results;
      for (const Step<Input> input : inputs) results.push_back(graph.result(input));
      return std::make_shared<const Value>(compute(results));
    };
    return insert_typed<Value>(std::move(node));
  }

  /// Only wanted steps, and what they need, are run. Other results are freed once used.
  template <class Value>
  Step<Value> want(Step<Value> step) {
    nodes_[step.id].wanted = true;
    return step;
  }

  /// Wants only one of `count` shares, from 0, of the wanted steps that are stored. They are balanced by
  /// cost, and do not depend on what the store has. A share does all that its steps need.
  void keep_shard(size_t shard, size_t count);
  /// Loads what the store has, and says what is left to do. Call it once, before `run`.
  Workload prepare(const Store* store);
  /// A step that fails takes with it only the steps that need it. Fits run side by side only while their
  /// estimates fit in `memory`.
  void run(const Store* store, Progress& progress, double memory = std::numeric_limits<double>::infinity());

  /// Null if the step failed.
  template <class Value>
  const Value* result(Step<Value> step) const {
    return static_cast<const Value*>(nodes_[step.id].result.get());
  }
  Names failures() const;
  /// Of the steps that failed with one.
  Names failure_logs() const;
  template <class Value>
  const std::string& failure(Step<Value> step) const {
    return nodes_[step.id].failure;
  }

 private:
  using Result = std::shared_ptr<const void>;

  struct Node {
    StepInfo info;
    std::vector<size_t> inputs;
    std::function<Result(const Graph&, const ReportShare&)> compute = {};
    std::function<std::string(const Result&)> encode = {};
    std::function<Result(const std::string&)> decode = {};
    Digest key = {};
    bool wanted = false;
    bool to_run = false;
    /// The steps to be run that take this one's result.
    std::vector<size_t> consumers = {};
    size_t inputs_pending = 0;
    size_t consumers_pending = 0;
    Result result = {};
    std::string failure = {};
    std::string log = {};
  };

  template <class Value>
  Step<Value> insert_typed(Node node) {
    if constexpr (requires(const Value& value) { encode(value); }) {
      node.encode = [](const Result& result) { return encode(*static_cast<const Value*>(result.get())); };
      node.decode = [](const std::string& bytes) -> Result {
        auto value = std::make_shared<Value>();
        decode(bytes, *value);
        return value;
      };
    }
    return {insert(std::move(node))};
  }

  size_t insert(Node node);
  /// The step and all that it needs.
  std::vector<size_t> steps_behind(size_t id) const;
  void execute(Node& node, const Store* store, Progress& progress) const;

  /// Inputs come before the steps that take them.
  std::vector<Node> nodes_;
  std::map<Digest, size_t> by_key_;
};

}  // namespace phenoproof
