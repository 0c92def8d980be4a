#include "harness/study/repeated_splits.hpp"

#include <cmath>
#include <map>

#include "harness/io/delimited.hpp"

namespace phenoproof {
namespace {

// The first column names a split, and all the others patients. A split may take several rows.
std::vector<Indices> listed_splits(const Setting& place, const Cohort& cohort, InputFiles& files) {
  const TextTable table = read_text_table(files.find(place));
  const Names& patients = cohort.patients.levels();
  std::map<std::string, size_t> numbers;
  std::vector<Indices> splits;
  for (size_t row = 0; row < table.columns[0].size(); ++row) {
    const size_t split = numbers.try_emplace(table.columns[0][row], numbers.size()).first->second;
    splits.resize(numbers.size());
    for (size_t k = 1; k < table.columns.size(); ++k) {
      if (table.columns[k].missing(row)) continue;
      const std::optional<size_t> patient = position_of(patients, table.columns[k][row]);
      if (!patient)
        place.fail("'{}' is no patient of cohort '{}'. {}", table.columns[k][row], cohort.name,
                   suggest(table.columns[k][row], patients));
      splits[split].push_back(static_cast<uint32_t>(*patient));
    }
  }
  if (splits.empty() || std::ranges::contains(splits, Indices{}))
    place.fail(
        "expected a table with a split's name in the first column, and its held-out patients in the others.");
  for (Indices& split : splits) split = distinct(split);
  return splits;
}

// Evenly spaced among the shuffled strata, which gives each its share.
Indices draw_test_patients(const PatientStrata& strata, size_t count, Random& random) {
  Indices all;
  for (Indices group : strata.groups) {
    random.shuffle(group);
    append(all, group);
  }
  const size_t offset = random.below(all.size());
  Indices drawn;
  for (size_t k = 0; k < count; ++k) drawn.push_back(all[(k * all.size() + offset) / count]);
  return distinct(drawn);
}

// Patients of mixed outcomes, the last stratum, are always tested.
Indices leave_training_patients(const PatientStrata& strata, size_t each, Random& random) {
  Indices tested = strata.groups.back();
  for (size_t k = 0; k + 1 < strata.groups.size(); ++k) {
    const Indices& group = strata.groups[k];
    append(tested, pick(group, random.subset(group.size(), group.size() - each)));
  }
  return distinct(tested);
}

size_t checked_size(const Setting& design, const PatientStrata& strata, const OutcomeType& type) {
  if (const Setting* each = design.find("train_size")) {
    if (!type.has_classes()) each->fail("this counts the patients of each class, and the outcome has none.");
    for (size_t k = 0; k < type.classes.size(); ++k) {
      if (strata.groups[k].size() <= each->as_count())
        each->fail("the class '{}' has only {}, and some must be left to test.", type.classes[k],
                   count_of(strata.groups[k].size(), "patient"));
    }
    return each->as_count();
  }
  const double size = design.find("test_size") != nullptr ? design.at("test_size").as_number() : 0.2;
  const auto count =
      static_cast<size_t>(std::ceil(size < 1 ? size * static_cast<double>(strata.patients()) - 1e-9 : size));
  if (count + 2 > strata.patients())
    design.fail("testing {} of {} leaves too few to train on.", count,
                count_of(strata.patients(), "patient"));
  return count;
}

}  // namespace

bool is_repeated_design(const Setting& design) {
  const Names keys = design.keys();
  return std::ranges::any_of(keys, [](const std::string& key) {
    return key == "repeats" || key == "splits" || key.ends_with("_size");
  });
}

void check_repeated_design(const Setting& design) {
  if (design.find("splits") != nullptr) return design.allow_keys({"splits"});
  design.allow_keys({"repeats", design.find("train_size") != nullptr ? "train_size" : "test_size"});
  design.at("repeats").as_count(1, 100'000);
  if (const Setting* each = design.find("train_size")) each->as_count(1);
  if (const Setting* size = design.find("test_size"); size != nullptr && size->as_number(1e-6) >= 1)
    size->as_count();
}

std::vector<Indices> repeated_splits(const Setting& design, const Cohort& cohort, const PatientStrata& strata,
                                     const OutcomeType& type, InputFiles& files, const Random& random) {
  if (const Setting* listed = design.find("splits")) return listed_splits(*listed, cohort, files);
  const size_t size = checked_size(design, strata, type);
  std::vector<Indices> splits;
  for (size_t repeat = 0; repeat < design.at("repeats").as_count(); ++repeat) {
    Random own = random.child(repeat);
    splits.push_back((design.find("train_size") != nullptr ? leave_training_patients : draw_test_patients)(
        strata, size, own));
  }
  return splits;
}

}  // namespace phenoproof
