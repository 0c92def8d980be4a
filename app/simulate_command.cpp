#include "app/commands.hpp"
#include "harness/io/h5ad_writer.hpp"
#include "harness/study/simulation_spec.hpp"

namespace phenoproof {

ExitStatus simulate_command(const SimulateRequest& request, const Console& console) {
  const SimulationOptions options = parse_simulation(request.options);
  if (request.out.extension() != ".h5ad")
    throw InputError("--out: expected a name that ends in .h5ad, found '{}'.", request.out.string());
  if (exists(request.out) && !request.force)
    throw InputError("{} exists. Choose another name, or replace it with --force.", request.out.string());
  PendingFile file(request.out);
  write_h5ad(file.path(), simulate_cohort(options));
  file.commit();
  console.print(fmt::format(
      "Wrote {}: {} of {}, {}.\n"
      "In a study: sample: sample, patient: patient, outcome: {{column: response, positive: R}}\n",
      request.out.string(), count_of(options.cells, "cell"), count_of(options.patients, "patient"),
      count_of(options.genes, "gene")));
  return ExitStatus::done;
}

}  // namespace phenoproof
