#include "harness/study/simulation_spec.hpp"

#include <variant>

namespace phenoproof {
namespace {

struct Field {
  std::string name;
  std::variant<size_t SimulationOptions::*, double SimulationOptions::*> member;
  double least;
  double most;
  std::string help;
};

using Options = SimulationOptions;

const std::vector<Field> kFields{
    {"seed", &Options::seed, 0, 1e15, "fixes the biology: gene levels and the states' programmes"},
    {"cohort", &Options::cohort, 1, 1e15, "another number gives other patients with the same biology"},
    {"patients", &Options::patients, 2, 1e5, "patients"},
    {"samples_per_patient", &Options::samples_per_patient, 1, 100, "samples of each patient"},
    {"cells", &Options::cells, 2, 1e8, "cells in all"},
    {"genes", &Options::genes, kFewestSimulatedGenes, 1e5, "genes"},
    {"depth", &Options::depth, 10, 1e6, "counts in a typical cell"},
    {"responder_share", &Options::responder_share, 0, 1, "share of the patients who respond"},
    {"effect", &Options::effect, -10, 10, "log ratio of the abundance of the states that follow the outcome"},
    {"expression_effect", &Options::expression_effect, -5, 5, "log ratio of the effector state's own genes"},
    {"planted_share", &Options::planted_share, 1e-3, 10,
     "multiplies the shares of the states that either effect acts on"},
    {"patient_effect", &Options::patient_effect, 0, 3,
     "deviation of a patient's log abundances; half of it for genes"},
    {"cohort_effect", &Options::cohort_effect, 0, 3, "deviation of a cohort's log bias of each gene"}};

}  // namespace

OptionSpecs simulation_options() {
  OptionSpecs specs;
  const SimulationOptions defaults;
  for (const Field& field : kFields) {
    specs.push_back(
        {field.name, field.member.index() == 0 ? OptionKind::count : OptionKind::number,
         std::visit([&](auto member) { return fmt::format("{}", defaults.*member); }, field.member),
         field.help, field.least, field.most});
  }
  specs.push_back({"bulk", OptionKind::flag, "false", "one row for each sample, in place of its cells"});
  return specs;
}

SimulationOptions parse_simulation(const Setting& given) {
  const Setting resolved = resolve_options(simulation_options(), given);
  SimulationOptions options;
  for (const Field& field : kFields) {
    const double value = resolved.at(field.name).as_number();
    std::visit([&]<class Number>(Number Options::* member) { options.*member = static_cast<Number>(value); },
               field.member);
  }
  options.bulk = resolved.at("bulk").as_flag();
  if (options.bulk) options.cells = options.patients * options.samples_per_patient;
  if (options.cells < options.patients * options.samples_per_patient) {
    given.fail("{} cannot fill {}.", count_of(options.cells, "cell"),
               count_of(options.patients * options.samples_per_patient, "sample"));
  }
  return options;
}

}  // namespace phenoproof
