#include "methods/command/command.hpp"

#include <fmt/ranges.h>
#include <cmath>

#include "harness/core/process.hpp"
#include "harness/expression/gene_matching.hpp"
#include "harness/numerics/ranks.hpp"
#include "harness/study/gene_score.hpp"
#include "harness/study/method_parts.hpp"
#include "methods/command/exchange.hpp"

namespace phenoproof {
namespace {

constexpr double kVersionTimeout = 120;
constexpr size_t kQuotedLines = 8;
const Names kAnswerKinds{"sample_scores", "cell_scores", "cell_labels", "genes"};
// Fits run side by side, one to a thread.
const Names kOneThread{"OMP_NUM_THREADS=1", "OPENBLAS_NUM_THREADS=1", "MKL_NUM_THREADS=1"};

Setting input_options(const Setting& options) {
  using enum OptionKind;
  const Setting& given = options.at("input");
  return resolve_options({{"level", word, "cells", "", 0, 0, {"cells", "pseudobulk"}},
                          {"values", word, "log", "", 0, 0, {"log", "scaled", "given"}},
                          variable_genes_option(),
                          {"columns", any, "[]", ""}},
                         given.is_word("none") ? Setting{} : given);
}

Names answers_of(const Setting& options) {
  Names kinds;
  for (const Setting& kind : options.at("emits").as_list())
    kinds.push_back(kAnswerKinds[kind.as_choice(kAnswerKinds)]);
  return distinct(kinds);
}

[[noreturn]] void fail_with_log(const std::string& step, const std::string& reason, const std::string& log) {
  const Names lines = split_words(printable(log), "\n");
  const std::string last =
      fmt::format("{}", fmt::join(lines.end() - static_cast<ptrdiff_t>(std::min(lines.size(), kQuotedLines)),
                                  lines.end(), " | "));
  throw StepFailure(fmt::format("in {}, {}{}", step, reason, last.empty() ? "" : " Its log ends: " + last),
                    log);
}

// Runs one step, has `read` take its answer, and gives its log.
std::string call_program(const Model& model, const std::string& step, const Exchange& exchange,
                         const std::function<void()>& read) {
  Names arguments = model.names.at("run");
  append(arguments, {step, exchange.folder().string()});
  const double timeout = model.arrays.at("timeout").values.at(0);
  const ProgramResult result =
      run_program(arguments, {model.names.at("folder").at(0), timeout, kOneThread, exchange.folder()});
  if (result.timed_out)
    fail_with_log(step, fmt::format("it was ended after its timeout of {} s.", timeout), result.output);
  if (result.status != 0)
    fail_with_log(step, fmt::format("it ended with status {}.", result.status), result.output);
  try {
    read();
  } catch (const InputError& error) {
    fail_with_log(step, error.what(), result.output);
  }
  return result.output;
}

void read_prediction(const Exchange& exchange, const Names& kinds, const MethodInput& input,
                     const OutcomeType& type, Prediction& prediction) {
  if (position_of(kinds, "cell_labels")) exchange.read_row_labels(type, prediction);
  if (position_of(kinds, "cell_scores")) {
    for (const Numbers& scores : exchange.read_row_scores(type)) add_cell_scores(scores, input, prediction);
  }
  if (position_of(kinds, "sample_scores")) {
    prediction.sample_scores = exchange.read_sample_scores(type);
  } else if (!prediction.labels.empty() && (type.has_classes() || !prediction.cell_scores.empty())) {
    prediction.sample_scores = score_samples_by_kept_cells(prediction, input, type, kMissing);
  }
  if (prediction.sample_scores.empty())
    throw InputError("labels give no score of an outcome without classes. Emit cell_scores too.");
}

class Command : public Method {
 public:
  MethodInfo info() const override {
    using enum OptionKind;
    return {
        .name = "command",
        .summary = "a program of your own, which reads and writes files",
        .options = {{"run", any, "", "the program and its arguments, as a list"},
                    {"depends_on", any, "[]", "further files whose change should refit it"},
                    {"version", any, "[]", "a program whose output, if it changes, should refit it"},
                    {"input",
                     any,
                     "none",
                     "{level: cells or pseudobulk, values: log, scaled or given, variable_genes, columns}",
                     0,
                     0,
                     {"none"}},
                    {"emits", any, "[sample_scores]",
                     "any of sample_scores, cell_scores, cell_labels and genes"},
                    {"options", any, "none", "handed to it as they are", 0, 0, {"none"}},
                    {"cutoff", number, "0.5", "above it a score is called positive", -1e15},
                    {"timeout", number, "3600", "seconds for one call; 0 is none"}},
        .outcomes = kAllButProfiles,
        .emits = {.raw_scores = true}};
  }

  Emits emits(const Setting& options) const override {
    const Names kinds = answers_of(options);
    return {.cell_labels = position_of(kinds, "cell_labels").has_value(),
            .genes = position_of(kinds, "genes").has_value(),
            .figures = {"cutoff"},
            .raw_scores = true,
            .scores_need_no_kept_cells = position_of(kinds, "sample_scores").has_value()};
  }

  InputNeeds needs(const Setting& options) const override {
    const Setting& run = options.at("run");
    if (run.kind != Setting::Kind::list || run.as_names().empty())
      run.fail("expected a list, such as [Rscript, mine.R]. No shell is used.");
    const Names kinds = answers_of(options);
    const Setting input = input_options(options);
    InputNeeds needs{.columns = input.at("columns").as_names(),
                     .pseudobulk = input.at("level").is_word("pseudobulk")};
    if (kinds.empty() || kinds == Names{"genes"}) options.at("emits").fail("it must give scores or labels.");
    if (needs.pseudobulk &&
        (!needs.columns.empty() || kinds[0].starts_with("cell_") || input.at("values").is_word("given")))
      options.at("input").fail(
          "pseudobulk takes no columns and no given values, and gives nothing for cells.");
    for (const std::string& column : needs.columns) {
      if (position_of({"row", "sample", "patient", "outcome", "time", "event"}, column))
        input.at("columns").fail("rows.csv has a column '{}' of its own.", column);
    }
    if (!input.at("values").is_word("given"))
      needs.expression = {input.at("variable_genes").as_count(), input.at("values").is_word("scaled")};
    needs.whole = needs.expression ? WholeMatrix::no : WholeMatrix::alone;
    needs.takes_features = !needs.expression;
    return needs;
  }

  Setting settle(Setting options, InputFiles& files) const override {
    const Path folder = absolute(files.folder());
    Hasher contents;
    for (const std::string& argument : options.at("run").as_names()) {
      std::error_code too_long;
      if (is_regular_file(folder / argument, too_long))
        contents.add(read_file(files.find(Setting::scalar("", argument))));
    }
    for (const Setting& file : options.at("depends_on").as_list()) contents.add(read_file(files.find(file)));
    const Setting& version = options.at("version");
    try {
      const ProgramResult result = version.as_names().empty()
                                       ? ProgramResult{}
                                       : run_program(version.as_names(), {folder, kVersionTimeout});
      if (result.status != 0)
        version.fail("it ended with status {}. {}", result.status, printable(result.output));
      contents.add(result.output);
    } catch (const std::system_error& error) {
      version.fail("{}.", error.what());
    }
    options.set(Setting::scalar("folder", folder.string()));
    options.set(Setting::scalar("contents", contents.digest().hex()));
    return options;
  }

  // Nothing is known of a program but that it takes a while to start.
  Estimate estimate(const ProblemSize& size, const Setting& /*options*/) const override {
    return {1 + 1e-6 * size.stored, 2e8 + 50 * size.stored};
  }

  Model fit(const MethodInput& input, const Outcomes& outcomes, const Setting& options,
            const FitContext& context) const override {
    // R's seeds have 31 bits.
    const auto seed = static_cast<uint32_t>(Random(context.random).bits() >> 33U);
    Model model{.arrays = {{"timeout", {{}, {options.at("timeout").as_number()}}},
                           {"cutoff", {{}, {options.at("cutoff").as_number()}}},
                           {"seed", {{}, {static_cast<double>(seed)}}}},
                .names = {{"run", options.at("run").as_names()},
                          {"folder", {options.at("folder").text}},
                          {"emits", answers_of(options)},
                          {"options", {options_as_json(options.at("options"))}},
                          {"genes", input.genes}}};
    const Exchange exchange(input, input.genes, input.matrix);
    exchange.write_request(model.names["options"][0], seed, outcomes.type, &outcomes);
    model.log = call_program(model, "fit", exchange, [&] {
      exchange.save_model(model);
      if (position_of(model.names["emits"], "genes")) model.genes = exchange.read_genes();
    });
    return model;
  }

  Prediction predict(const Model& model, const MethodInput& input, const OutcomeType& type) const override {
    const Names& genes = model.names.at("genes");
    const Indices columns =
        genes == input.genes ? all_indices(genes.size()) : match_genes({genes}, input.known_as);
    Prediction prediction = genes == input.genes ? Prediction{} : with_coverage(genes, columns, 0.5);
    if (!prediction.status.empty()) return prediction;
    const Exchange exchange(input, genes, input.matrix.select_columns(columns));
    exchange.write_request(model.names.at("options").at(0),
                           static_cast<uint32_t>(model.arrays.at("seed").values.at(0)), type, nullptr);
    exchange.restore_model(model);
    call_program(model, "predict", exchange,
                 [&] { read_prediction(exchange, model.names.at("emits"), input, type, prediction); });
    prediction.figures["cutoff"] = prediction.cutoff = model.arrays.at("cutoff").values.at(0);
    return prediction;
  }
};

}  // namespace

std::shared_ptr<const Method> command_method() { return std::make_shared<Command>(); }

}  // namespace phenoproof
