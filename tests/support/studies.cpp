#include "tests/support/studies.hpp"

namespace phenoproof {

const std::string kSmallStudy = R"(study: small
cohorts:
  first:
    simulate: {patients: 10, cells: 600, genes: 150, depth: 300, effect: 3, responder_share: 0.5}
    sample: sample
    patient: patient
    outcome: {column: response, positive: R}
methods:
  pencil: {variable_genes: 60, warm_up_steps: 120, steps: 60, c: 0.15}
cross_validation: none
replicates: 1
bootstrap: 200
)";

StudyRun::StudyRun(const std::string& study, const Names& overrides, const Registry& registry) {
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> sink(std::tmpfile(), std::fclose);
  status_ = run_command({.study = folder_.write("study.yaml", study), .out = out(), .overrides = overrides},
                        registry, {sink.get(), sink.get()});
}

Record StudyRun::metric(const std::string& name, const std::string& split, Record wanted) const {
  wanted.insert(
      {{"metric", name}, {"split", split}, {"perturbation", "none"}, {"replicate", "0"}, {"endpoint", ""}});
  const std::vector<Record> found = rows("metrics.csv", wanted);
  if (found.size() != 1)
    throw std::runtime_error(fmt::format("{} rows of {} in {}", found.size(), name, split));
  return found[0];
}

std::string refusal_of(const std::string& study, const Names& overrides) {
  return error_of([&] { const StudyRun run(study, overrides); });
}

void expect_same_results(const Path& first, const Path& second, const Names& also_ignored) {
  size_t compared = 0;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(first)) {
    const std::string name = entry.path().lexically_relative(first).string();
    if (!entry.is_regular_file() || name.starts_with('.') || name == "provenance.json" ||
        position_of(also_ignored, name))
      continue;
    EXPECT_TRUE(read_file(entry.path()) == read_file(second / name)) << name << " differs";
    ++compared;
  }
  EXPECT_GE(compared, 7U);
}

}  // namespace phenoproof
