#include "harness/study/study.hpp"
#include "harness/study/download_spec.hpp"
#include "harness/study/method_genes.hpp"
#include "harness/study/study_keys.hpp"

namespace phenoproof {
namespace {

// An entry with the keys that it lacks taken from the one it is `like`.
Setting inherit(const Setting& siblings, const Setting& entry, size_t depth = 0) {
  const Setting* const like = entry.find("like");
  if (like == nullptr) return entry;
  if (depth > siblings.items.size()) like->fail("'like' goes round in a circle.");
  Setting merged = inherit(siblings, siblings.items[like->as_choice(siblings.keys())], depth + 1);
  // Without `use`, a method is named by its key, which the heir does not share.
  if (siblings.key == "methods" && merged.find("use") == nullptr) {
    merged.set({.kind = Setting::Kind::scalar, .key = "use", .text = merged.key, .where = like->where});
  }
  for (const std::string& given : kSourceKeys) {
    for (const std::string& other : kSourceKeys) {
      if (entry.find(given) != nullptr) merged.erase(other);
    }
  }
  for (const Setting& own : entry.entries()) merged.set(own);
  merged.erase("like");
  merged.key = entry.key;
  merged.where = entry.where;
  return merged;
}

Setting inherit_all(const Setting& siblings) {
  if (siblings.entries().empty()) siblings.fail("expected at least one entry.");
  Setting resolved = siblings;
  for (Setting& entry : resolved.items) entry = inherit(siblings, entry);
  return resolved;
}

Design parse_design(const Setting& root, const Setting& method) {
  const auto find = [&](std::string_view key) {
    return method.find(key) != nullptr ? method.find(key) : root.find(key);
  };
  const Names cohorts = root.at("cohorts").keys();
  Design design;
  if (const Setting* train = find("train")) {
    design.untrained = train->is_word("none") && !position_of(cohorts, "none");
    design.train = design.untrained ? cohorts.size() : train->as_choice(cohorts);
  } else if (cohorts.size() > 1) {
    root.at("cohorts").fail("with several cohorts, 'train' must name one of: {}.", list_some(cohorts, 20));
  }
  if (const Setting* test = find("test"); test != nullptr && !test->is_word("none")) {
    for (const Setting& item : test->as_list()) {
      const size_t cohort = item.as_choice(cohorts);
      if (cohort == design.train)
        item.fail("'{}' is the training cohort, so it cannot be a test cohort.", item.text);
      if (std::ranges::contains(design.test, cohort)) item.fail("'{}' is listed twice.", item.text);
      design.test.push_back(cohort);
    }
  }
  if (const Setting* own = method.find("permutations")) design.permuted = own->as_choice({"none"}) != 0;
  if (design.untrained) {
    if (design.test.empty()) find("train")->fail("with no training cohort, 'test' must name some.");
    design.train = design.test[0];
  } else if (const Setting* folds = find("cross_validation")) {
    design.cross_validation = parse_cross_validation(*folds);
  } else if (design.test.empty()) {
    design.cross_validation = CrossValidation{};
  }
  return design;
}

const Method* find_method(const Setting& entry, const Registry& registry) {
  Names names;
  for (const auto& method : registry.methods) names.push_back(method->info().name);
  if (const Setting* use = entry.find("use")) return registry.methods[use->as_choice(names)].get();
  const std::optional<size_t> position = position_of(names, entry.key);
  if (!position)
    entry.fail("unknown method '{}'. {} To give a method a name of your own, add 'use'.", entry.key,
               suggest(entry.key, names));
  return registry.methods[*position].get();
}

void check_outcomes(const MethodSpec& spec, const Setting& entry, const std::vector<CohortSpec>& cohorts) {
  const MethodInfo info = spec.method->info();
  if (spec.design.untrained && info.learns)
    entry.fail("{} learns from an outcome, so it needs a training cohort.", info.name);
  const CohortSpec& train = cohorts[spec.design.train];
  if (!train.outcome && !spec.design.untrained) train.setting.fail("a training cohort needs an 'outcome'.");
  const auto kind_name = [](const CohortSpec& cohort) {
    return kOutcomeKindNames[static_cast<size_t>(cohort.outcome->kind())];
  };
  const auto accepts = [](const std::vector<OutcomeKind>& kinds, const CohortSpec& cohort) {
    return std::ranges::contains(kinds, cohort.outcome->kind());
  };
  const auto has_profile = [](const CohortSpec& cohort) {
    return cohort.outcome->kind() == OutcomeKind::profile;
  };
  if (!spec.design.untrained && !accepts(info.outcomes, train) && (info.learns || !has_profile(train)))
    entry.fail("{} does not accept the outcome of cohort '{}' ({}).", info.name, train.name(),
               kind_name(train));
  for (const size_t position : spec.design.test) {
    const CohortSpec& test = cohorts[position];
    if (!test.outcome || has_profile(test) || info.emits.profiles) continue;
    // One score on a scale of its own can be set against any single outcome.
    if (info.emits.raw_scores && accepts(kOneScoreKinds, test) &&
        (spec.design.untrained || train.outcome->kind() != OutcomeKind::several_classes))
      continue;
    if (spec.design.untrained) test.outcome->setting().fail("one score cannot follow several classes.");
    if (test.outcome->kind() != train.outcome->kind())
      test.outcome->setting().fail(
          "this outcome ({}) is of another kind than the training cohort's ({}). List it under 'endpoints'.",
          kind_name(test), kind_name(train));
  }
}

MethodSpec parse_method(const Setting& root, const Setting& entry, const Registry& registry) {
  const Method* const method = find_method(entry, registry);
  const OptionSpecs specs = method->info().options;
  const Names harness_keys = names_of(kMethodKeys);
  Names allowed;
  for (const OptionSpec& spec : specs) allowed.push_back(spec.name);
  allowed.append_range(harness_keys);
  entry.allow_keys(allowed);
  Setting given = entry;
  for (const std::string& key : harness_keys) given.erase(key);
  const Setting options = resolve_options(specs, given);
  // A method refuses options that do not go together when it is asked what it needs.
  method->needs(options);
  return {entry.key, method, options, parse_design(root, entry), method->emits(options)};
}

void link_sources(MethodSpec& method, const Setting& entry, const std::vector<MethodSpec>& methods,
                  const Names& names) {
  const auto link = [&](const Setting& name) -> const MethodSpec& {
    return methods[method.sources.emplace_back(name.as_choice(names))];
  };
  const OptionSpecs specs = method.method->info().options;
  for (const OptionSpec& spec : specs) {
    const Setting& value = method.options.at(spec.name);
    if (spec.kind != OptionKind::method || position_of(spec.words, value.text)) continue;
    if (!link(value).emits.cell_labels) value.fail("'{}' does not label cells.", value.text);
    method.labels_from = value.text;
  }
  for (const Setting& name : gene_sources(specs, method.options)) {
    const MethodSpec& source = link(name);
    if (!source.emits.genes) name.fail("'{}' chooses no genes.", name.text);
    if (std::ranges::contains(method.design.test, source.design.train))
      name.fail("'{}' is trained on a cohort that this method is tested on.", name.text);
  }
  if (const Setting* name = entry.find("features_from"); name != nullptr && !name->is_word("none"))
    method.features_from = link(*name).name;
  method.sources = distinct(method.sources);
}

// Cells chosen by a method that saw this cohort's outcome would differ with it for that reason alone.
void check_tested_cells(const Study& study, size_t cohort, const Names& names) {
  const Setting* const tests = study.cohorts[cohort].find("differential");
  const Setting* const among = tests != nullptr ? tests->find("among") : nullptr;
  if (among == nullptr || among->is_word("all")) return;
  const MethodSpec& method = study.methods[among->as_choice(names)];
  if (!method.emits.cell_labels || !std::ranges::contains(method.design.test, cohort))
    among->fail("expected a method that labels cells, and has this as a test cohort.");
}

void refuse_circles(const MethodSpec& method, const std::vector<MethodSpec>& methods, size_t depth = 0) {
  if (depth > methods.size()) method.options.fail("the methods learn from each other in a circle.");
  for (const size_t source : method.sources) refuse_circles(methods[source], methods, depth + 1);
}

bool parse_calibrate(const Setting& flag, const Study& study) {
  if (!flag.as_flag()) return false;
  for (const MethodSpec& method : study.methods) {
    if (!method.design.cross_validation || method.design.cross_validation->holdout ||
        method.design.cross_validation->repeated ||
        study.cohorts[method.design.train].outcome->kind() != OutcomeKind::two_classes) {
      flag.fail(
          "probabilities are calibrated on the cross-validated scores of a two-class outcome, and '{}' has "
          "none.",
          method.name);
    }
  }
  return true;
}

// Reads a count of the study's root, and writes its default there if it has none.
void settle_count(Setting& root, const std::string& key, size_t& count, size_t least, size_t most) {
  if (root.find(key) == nullptr)
    root.set({.kind = Setting::Kind::scalar, .key = key, .text = std::to_string(count)});
  count = root.at(key).as_count(least, most);
}

}  // namespace

Study parse_study(Setting root, const Path& file, const Registry& registry) {
  gather_downloads(root);
  root.allow_keys(names_of(kStudyKeys));
  Study study{.name = root.find("study") != nullptr ? root.at("study").as_text() : file.stem().string(),
              .folder = file.parent_path()};
  settle_count(root, "seed", study.seed, 0, size_t{1} << 53U);
  settle_count(root, "replicates", study.replicates, 1, 10'000);
  settle_count(root, "bootstrap", study.bootstrap, 0, 10'000'000);
  settle_count(root, "permutations", study.permutations, 0, 100'000);
  Setting cohorts = inherit_all(root.at("cohorts"));
  for (Setting& entry : cohorts.items) {
    if (root.find("prepare") != nullptr && entry.find("prepare") == nullptr) entry.set(root.at("prepare"));
  }
  root.set(cohorts);
  for (const Setting& entry : root.at("cohorts").entries()) study.cohorts.emplace_back(entry);
  Setting methods = inherit_all(root.at("methods"));
  for (Setting& entry : methods.items) {
    const MethodSpec& spec = study.methods.emplace_back(parse_method(root, entry, registry));
    check_outcomes(spec, entry, study.cohorts);
    for (const Setting& option : spec.options.entries()) entry.set(option);
  }
  root.set(methods);
  for (size_t k = 0; k < study.methods.size(); ++k)
    link_sources(study.methods[k], methods.items[k], study.methods, methods.keys());
  for (const MethodSpec& method : study.methods) refuse_circles(method, study.methods);
  for (size_t k = 0; k < study.cohorts.size(); ++k) check_tested_cells(study, k, methods.keys());
  study.describe = parse_description(root.find("describe"));
  if (const Setting* perturbations = root.find("perturbations"))
    study.perturbations = parse_perturbations(*perturbations, methods, registry);
  if (const Setting* calibrate = root.find("calibrate")) study.calibrate = parse_calibrate(*calibrate, study);
  study.resolved = std::move(root);
  if (const Setting* expect = study.resolved.find("expect")) {
    for (const Setting& entry : expect->as_list())
      study.expectations.push_back(parse_expectation(entry, study));
  }
  return study;
}

Study load_study(const Path& file, const Names& overrides, const Registry& registry,
                 const std::string& text) {
  Setting root = parse_yaml(text.empty() ? read_file(file) : text, file.string());
  for (const std::string& assignment : overrides) override_setting(root, assignment);
  return parse_study(std::move(root), file, registry);
}

}  // namespace phenoproof
