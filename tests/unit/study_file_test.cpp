#include "harness/study/study.hpp"
#include "tests/support/studies.hpp"

namespace phenoproof {
namespace {

std::string with(const std::string& old_text, const std::string& new_text) {
  std::string study = kSmallStudy;
  return study.replace(study.find(old_text), old_text.size(), new_text);
}

TEST(StudyFile, ErrorsGiveTheLineWhatWasFoundAndTheNearestName) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {with("replicates", "replicats"),
       "study.yaml:11: replicats: unknown key 'replicats'. The nearest is 'replicates'"},
      {kSmallStudy + "replicates: 2\n", "study.yaml:13: replicates: the key 'replicates' is given twice"},
      {with("replicates: 1", "replicates: many"),
       "study.yaml:11: replicates: expected a whole number, found 'many'"},
      {with("replicates: 1", "replicates: 0"), "expected a number of at least 1, found '0'"},
      {with("steps: 60", "steps: [60]"),
       "study.yaml:9: methods.pencil.steps: expected a whole number, found a list"},
      {with("c: 0.15", "lambda_1: 0.1"),
       "study.yaml:9: methods.pencil.lambda_1: unknown key 'lambda_1'. The nearest is 'lambda_l1'"},
      {with("c: 0.15", "c: serach"), "found 'serach'. The nearest is 'search'"},
      {with("pencil:", "pensil:"),
       "study.yaml:9: methods.pensil: unknown method 'pensil'. The nearest is 'pencil'"},
      {with("patient: patient", "patient: patients"),
       "study.yaml:6: cohorts.first.patient: cohort 'first' has no column 'patients'. The nearest is "
       "'patient'"},
      {with("positive: R", "positive: Responder"),
       "study.yaml:7: cohorts.first.outcome.positive: column 'response' of cohort 'first' has no value "
       "'Responder'"},
      {with(", positive: R", ""), "say what the column holds"},
      {with("c: 0.15", "class_weights: {R: 1, NRR: 2}"), "there is no class 'NRR'. The nearest is 'NR'"},
      {with("c: 0.15", "class_weights: {R: 1}"), "the class 'NR' has no weight"},
      {kSmallStudy + "perturbations: {gene_order: [nmae]}",
       "study.yaml:13: perturbations.gene_order: found 'nmae'. The nearest is 'name'"},
      {kSmallStudy + "perturbations: {gene_order: [name, name]}", "the level 'name' is given twice"},
      {kSmallStudy + "perturbations: {annotation: {a: {keep: {cell_type: CD8}}}}",
       "has no value 'CD8'. The nearest is 'CD8 T'"},
      {kSmallStudy + "test: [first]", "'first' is the training cohort"},
      {with("cross_validation: none", "cross_validation: {folds: 11}"),
       "11 folds need as many patients, but cohort 'first' has 10"},
      {with("    sample", "    like: first\n    sample"), "'like' goes round in a circle"},
      {with("positive: R}", "positive: R"), "this is not valid YAML"},
      {kSmallStudy + "---\nstudy: other", "a second document"},
      {"", "the key 'cohorts' is missing"}};
  for (const auto& [study, message] : cases) EXPECT_THAT(refusal_of(study), HasSubstr(message));
}

TEST(StudyFile, AnAliasThatExpandsWithoutEndIsRefused) {
  std::string text = "a0: &a0 [x, x]\n";
  for (int i = 1; i < 30; ++i) text += fmt::format("a{0}: &a{0} [*a{1}, *a{1}]\n", i, i - 1);
  EXPECT_THAT(refusal_of(text), HasSubstr("Check its aliases"));
}

TEST(StudyFile, LikeInheritsAndSetOverrides) {
  const Scratch folder;
  const Registry registry = built_in_registry();
  const Study study =
      load_study(folder.write("s.yaml", with("cross_validation: none", "  v1.2: {like: pencil, steps: 7}")),
                 {"methods.v1.2.lambda_l1=1e-3", "seed=5"}, registry);
  const Setting& options = study.methods[1].options;
  EXPECT_EQ(options.at("steps").as_count(), 7U);
  EXPECT_EQ(options.at("variable_genes").as_count(), 60U);
  EXPECT_EQ(options.at("lambda_l1").as_number(), 1e-3);
  EXPECT_EQ(study.seed, 5U);
  EXPECT_EQ(study.methods[0].design.cross_validation->folds, 5U);
}

TEST(StudyFile, OptionsAreKeyedByValueNotSpelling) {
  EXPECT_EQ(parse_yaml("{b: 1.0e-4, a: 2}", "x").canonical(),
            parse_yaml("a: 2.0\nb: 0.0001", "y").canonical());
}

}  // namespace
}  // namespace phenoproof
