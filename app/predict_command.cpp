#include "app/commands.hpp"
#include "harness/core/parallel.hpp"
#include "harness/evaluation/listings.hpp"

#include <fmt/ranges.h>

#include "app/write_back.hpp"
#include "harness/io/delimited.hpp"
#include "harness/io/input_kind.hpp"
#include "harness/io/tenx_folder.hpp"
#include "harness/results/provenance.hpp"
#include "harness/results/table_files.hpp"
#include "harness/study/linked_data.hpp"
#include "harness/study/model_file.hpp"
#include "reports/document.hpp"
#include "reports/figures/wording.hpp"

namespace phenoproof {
namespace {

// A 10x file has no metadata, and holds one sample.
void make_one_sample(Setting& cohort) {
  Setting file;
  file.set(cohort.at("path"));
  file.set(Setting::scalar("sample", cohort.key));
  cohort.set({.kind = Setting::Kind::list, .key = "files", .items = {file}, .where = "the file"});
  cohort.set(Setting::scalar("sample", "sample"));
  for (const std::string_view key : {"path", "patient"}) cohort.erase(key);
}

// The new file is read as the training cohort was, so that the model meets the same kind of cell.
CohortSpec describe_file(const PredictRequest& request, InputFiles& files, const Setting& study,
                         const Setting& method) {
  const Setting* const train = method.find("train") != nullptr ? method.find("train") : study.find("train");
  const Setting* const test = method.find("test") != nullptr ? method.find("test") : study.find("test");
  const Setting& trained = train != nullptr ? study.at("cohorts").at(train->is_word("none") && test != nullptr
                                                                         ? test->as_names().at(0)
                                                                         : train->as_text())
                                            : study.at("cohorts").entries().at(0);
  const Setting path{
      .kind = Setting::Kind::scalar, .key = "path", .text = request.file.string(), .where = "the file"};
  const bool is_held = files.held(path) != nullptr;
  const Path found = is_held ? request.file : files.find(path);
  const InputKind kind = is_held ? InputKind::h5ad : kind_of_input(found);
  const std::string name =
      kind == InputKind::matrix_folder ? MatrixFolder(found).sample() : found.filename().string();
  Setting cohort{.key = name.substr(0, name.find('.', 1)), .where = name};
  const bool is_text = kind == InputKind::text;
  for (const Setting& entry : trained.entries()) {
    // Counts and linear values are plain to see, so the new file is free to hold logs instead.
    const bool inherited = position_of({"sample", "patient", "prepare", "keep", "min_cells", "order",
                                        "former_symbols", "missing"},
                                       entry.key) ||
                           (entry.key == "values" && !entry.is_word("counts") && !entry.is_word("linear")) ||
                           position_of(is_text ? Names{"features", "rows"} : Names{"matrix"}, entry.key);
    if (!inherited) continue;
    const std::string hint =
        fmt::format("the model's {0} (--set {0}=... changes it, and --set {0}=none drops it)", entry.key);
    cohort.set(entry.relocated(hint));
  }
  cohort.set(path);
  for (const std::string& assignment : request.overrides) override_setting(cohort, assignment);
  cohort.allow_keys({"path", "matrix", "rows", "features", "values", "metadata", "sample", "patient",
                     "prepare", "keep", "min_cells", "order", "symbols", "former_symbols", "views", "clones",
                     "missing"});
  if ((kind == InputKind::tenx_h5 || kind == InputKind::matrix_folder) && cohort.find("metadata") == nullptr)
    make_one_sample(cohort);
  return CohortSpec(cohort);
}

// A file of the command line is new, even if it has the name of one that the study pinned.
std::vector<PinnedFile> inherited_downloads(const Setting& study, const PredictRequest& request) {
  std::vector<PinnedFile> pinned = pinned_files(study);
  std::erase_if(pinned, [&](const PinnedFile& file) {
    const auto names_it = [&](const std::string& text) { return text.contains(file.path.string()); };
    return file.path == request.file.lexically_normal() || std::ranges::any_of(request.overrides, names_it);
  });
  return pinned;
}

// Training may have told a table's genes from its samples by metadata, which a new table need not have. The
// model knows its genes.
CohortSpec oriented(CohortSpec spec, InputFiles& files, const Fitted& fitted) {
  if (spec.genes_in_rows || spec.find("features") != nullptr || !spec.metadata.empty() ||
      spec.find("path") == nullptr || files.held(spec.setting.at("path")) != nullptr)
    return spec;
  const Path file = files.find(spec.setting.at("path"));
  if (kind_of_input(file) != InputKind::text) return spec;
  const auto listed = fitted.model.names.find("genes");
  const Names& genes = listed != fitted.model.names.end() ? listed->second : fitted.preprocessing.genes;
  const Names header = distinct(DelimitedReader(file).header());
  if (!genes.empty())
    spec.genes_in_rows = std::ranges::none_of(
        genes, [&](const std::string& gene) { return std::ranges::binary_search(header, gene); });
  return spec;
}

const Method* find_method(const std::string& name, const Registry& registry) {
  for (const auto& method : registry.methods) {
    if (method->info().name == name) return method.get();
  }
  throw InputError("the model is of the method '{}', which this program does not have.", name);
}

SavedModel read_saved_model(const PredictRequest& request, const Setting& entry) {
  const Path file = request.folder / model_path(entry.key);
  if (!exists(file))
    throw InputError("{} is absent: the fit failed, or the file was removed.", file.string());
  SavedModel saved = read_model(file);
  const auto& names = saved.fitted.model.names;
  if (names.contains("run") && !request.run_programs)
    throw InputError("this model runs {:?} in {}. If you trust that, add --run-programs.",
                     fmt::format("{}", fmt::join(names.at("run"), " ")), list_some(names.at("folder")));
  return saved;
}

OutcomeType output_type(const SavedModel& saved, const Method& method) {
  return method.info().scored_as(saved.fitted.type);
}

struct FileScorer {
  const PredictRequest& request;
  const Setting& study;
  const Registry& registry;
  const Selection& selection;
  ScaleBy scale_by;

  // The file's cells, or their scores by the method that this one takes its features from.
  Cells input_of(const Setting& entry) const {
    const Setting* const name = entry.find("features_from");
    if (name == nullptr || name->is_word("none")) return selection.cells;
    const Setting& source = study.at("methods").at(name->text);
    const SavedModel saved = read_saved_model(request, source);
    return with_scores_as_features(selection.cells, score(saved, input_of(source)),
                                   output_type(saved, *find_method(saved.method, registry)).outputs());
  }

  Scored score(const SavedModel& saved, const Cells& cells) const {
    const Fitted& fitted = saved.fitted;
    const CohortSpec& spec = *selection.spec;
    for (const std::string& column : fitted.columns) find_column(*cells.cohort, column, spec.setting);
    check_views(fitted.views, fitted.views, selection, spec.setting);
    if (!reads_scale({.whole = fitted.whole,
                      .counts = fitted.whole == WholeMatrix::with_sample_sums,
                      .takes_features = fitted.preprocessing.scale == Scale::features},
                     cells.scale))
      spec.setting.fail("the model cannot score values that are {}.", name_of(cells.scale));
    Scored scored = score_cells(*find_method(saved.method, registry), fitted, cells,
                                as_method_input(cells, fitted.pooled, fitted.whole, spec.min_cells),
                                {fitted.type, true, scale_by});
    if (scored.model_genes > 0 && scored.missing_genes == scored.model_genes)
      spec.setting.fail("it has none of the model's genes. The model has {}; the file has {}.",
                        list_some(fitted.preprocessing.genes, 3), list_some(cells.cohort->genes, 3));
    if (scored.prediction.status == kTooFewGenes)
      spec.setting.fail("it has too few of the genes. {}", fmt::join(scored.prediction.notes, " "));
    return scored;
  }
};

Section describe_samples(const Results& results) {
  constexpr size_t most_shown = 50;
  Section section{.heading = "Sample scores", .table = {{"sample", "score"}}};
  for (const SampleRow& row : results.samples) {
    if (section.table.size() > most_shown) break;
    section.table.push_back(
        {row.sample + (row.output.empty() ? "" : ", " + row.output), describe_value("score", row.score)});
  }
  if (results.samples.size() > most_shown)
    section.table.push_back({fmt::format("and {} more", results.samples.size() - most_shown)});
  return section;
}

Names caveats(const SplitResult& split, const Scored& scored) {
  Names notes;
  if (scored.missing_genes > 0)
    notes.push_back(fmt::format("It lacks {} of the model's {}; they count as average.", scored.missing_genes,
                                count_of(scored.model_genes, "gene")));
  const auto empty =
      std::ranges::count_if(split.samples, [](const SampleResult& sample) { return sample.kept == 0; });
  if (empty > 0 && !split.plan->method->emits.scores_need_no_kept_cells)
    notes.push_back(fmt::format("Every cell was rejected in {}; their score is the neutral one.",
                                count_of(static_cast<size_t>(empty), "sample")));
  if (split.status != kOk)
    notes.push_back(fmt::format("The status of these predictions is {}.", split.status));
  return notes;
}

}  // namespace

const Setting& chosen_entry(const Setting& entries, const std::string& name, const char* option) {
  if (name.empty() && entries.entries().size() == 1) return entries.items[0];
  if (name.empty()) throw InputError("{} must name one of: {}.", option, list_some(entries.keys(), 20));
  return entries
      .items[Setting{.kind = Setting::Kind::scalar, .text = name, .where = option}.as_choice(entries.keys())];
}

ExitStatus predict_command(const PredictRequest& request, const Registry& registry, const Console& console) {
  set_thread_count(request.threads);
  if (!request.h5ad.empty()) check_h5ad_destination(request.h5ad);
  const Setting study = read_recorded_study(request.folder);
  const Setting& entry = chosen_entry(study.at("methods"), request.method, "--method");
  const SavedModel saved = read_saved_model(request, entry);
  const Fitted& fitted = saved.fitted;
  InputFiles files(".", read_recorded_study_folder(request.folder));
  files.hold(request.held);
  files.allow_downloads(inherited_downloads(study, request), {.log = console.log});
  const CohortSpec spec = oriented(describe_file(request, files, study, entry), files, fitted);
  std::optional<ResultFolder> folder;
  if (!request.take)
    folder.emplace(request.out.empty() ? Path("predictions") / file_name_for(entry.key + "-" + spec.name())
                                       : request.out);
  if (folder && exists(folder->path() / "provenance.json"))
    throw InputError("{} holds a study's results. Name another folder with --out.", folder->path().string());

  const LoadedCohort loaded = load_cohort(spec, files);
  const Prepared prepared = Preparer(files, nullptr).run(loaded.cohort, spec, spec.prepare);
  const Selection selection = select_cells(prepared.cells, spec, spec.keep);
  const Method* const method = find_method(saved.method, registry);
  const ScaleBy scale_by = request.training_scaling ? ScaleBy::training : ScaleBy::own_cells;
  const FileScorer scorer{request, study, registry, selection, scale_by};
  const Cells cells = scorer.input_of(entry);
  const Scored scored = scorer.score(saved, cells);

  MethodSpec method_spec{.name = entry.key, .method = method, .emits = method->emits(entry)};
  // A model file does not list the chosen genes.
  method_spec.emits.genes = false;
  const PlannedSplit plan{{entry.key, kUnperturbed, kBaseline, 0, spec.name(), kTest},
                          &method_spec,
                          &selection,
                          output_type(saved, *method),
                          {}};
  const SplitResult split = collect_split(plan, {&scored});
  Results results{.notes = loaded.notes};
  for (const Names* notes : {&prepared.notes, &prepared.warnings, &selection.notes, &scored.prediction.notes})
    append(results.notes, *notes);
  append(request.take ? results.warnings : results.notes, caveats(split, scored));
  if (scored.model_genes > 0 && scales_alone(cells, fitted.preprocessing, scale_by)) {
    results.notes.emplace_back(
        "It is standardised on its own cells, so each score depends on the file's other samples. "
        "If it was measured as the training cohort was, or is mostly of one class, use --training-scaling.");
  }
  for (const std::string& note : results.notes) console.note(fmt::format("{}: {}", spec.name(), note));
  list_split(split, results);
  if (!folder) {
    request.take(*loaded.cohort, results);
    return ExitStatus::done;
  }
  folder->claim();
  stage_predictions(results, *folder);
  folder->commit();
  console.print(fmt::format("{}\nWrote samples.csv and cells.csv.gz to {}\n",
                            as_terminal_text({"", {describe_samples(results)}}), folder->path().string()));
  if (!request.h5ad.empty()) console.print(write_back(request.h5ad, spec, files, *loaded.cohort, results));
  return ExitStatus::done;
}

}  // namespace phenoproof
