#include "harness/io/hdf5.hpp"
#include "methods/pencil/parameters.hpp"
#include "methods/pencil/trainer.hpp"
#include "tests/support/support.hpp"

namespace phenoproof::pencil {
namespace {

Dense rows_of_dataset(const Hdf5Object& dataset) {
  const std::vector<float> values = dataset.read<float>();
  const size_t width = values.size() / dataset.shape()[0];
  Dense rows;
  for (size_t start = 0; start < values.size(); start += width)
    rows.emplace_back(values.data() + start, values.data() + start + width);
  return rows;
}

struct Trajectory {
  std::string problem;
  size_t warm_up_steps;
  size_t main_steps;
  /// Rounding alone parts two long runs, so only their calls are compared.
  bool calls_only = false;
};

std::ostream& operator<<(std::ostream& stream, const Trajectory& run) {
  return stream << run.problem << "/pre" << run.warm_up_steps << "_main" << run.main_steps;
}

Outputs retrace(const Hdf5Object& file, const Trajectory& run) {
  const Hdf5Object problem = file.child(run.problem);
  const Matrix cells(sparse_from(rows_of_dataset(file.child("X"))));
  Trainer trainer(cells);
  const auto weights =
      problem.has("class_weights") ? problem.child("class_weights").read<double>() : std::vector<double>{};
  const Targets targets = weigh_targets(problem.child("y").read<float>(), weights);
  const auto number = [&](const std::string& name) { return *parse_number(problem.attribute(name).at(0)); };
  const TrainingOptions options{number("lr"), number("lambda_l1"), number("lambda_l2"), 0, number("c")};

  std::map<std::string, Array> initial;
  for (const std::string& name : problem.child("initial").children())
    initial[name].values = problem.child("initial/" + name).read<double>();
  Network network = from_arrays(initial, cells.columns(), weights.size());
  for (const auto& [phase, steps] :
       {std::pair(Phase::warm_up, run.warm_up_steps), std::pair(Phase::main, run.main_steps)}) {
    Training training(targets, network, phase, options, Random(Digest{}));
    trainer.advance(training, steps);
    network = training.network;
  }
  return evaluate(network, cells);
}

// three_class/pre250_main20 is sensitive to the order of rounding: in its warm-up a gate passes within
// rounding of zero, and on the other side of it r ends 0.01 away. PyTorch does the same from a start moved by
// one part in 1e7.
class RecordedPencil : public testing::TestWithParam<Trajectory> {};

TEST_P(RecordedPencil, IsRetracedFromItsInitialParameters) {
  REQUIRE_REAL_DATA();
  const Hdf5Object file = Hdf5Object::open(expected_outputs() / "pencil/trajectories.h5");
  const Hdf5Object recorded = file.child(testing::PrintToString(GetParam()));
  const Outputs outputs = retrace(file, GetParam());
  const Dense heads = rows_of_dataset(recorded.child("h"));
  const std::vector<float> r = recorded.child("r").read<float>();
  float worst = 0;
  size_t same_calls = 0;
  for (size_t i = 0; i < r.size(); ++i) {
    const std::vector<float>& h = heads[i];
    const float* const ours = outputs.predictions.row(i);
    worst = std::max(worst, std::abs(outputs.confidences[i] - r[i]));
    for (size_t k = 0; k < h.size(); ++k) worst = std::max(worst, std::abs(ours[k] - h[k]));
    const bool same_class =
        std::max_element(ours, ours + h.size()) - ours == std::max_element(h.begin(), h.end()) - h.begin();
    same_calls += (outputs.confidences[i] < 0) == (r[i] < 0) && (r[i] < 0 || same_class) ? 1U : 0U;
  }
  std::cout << "largest difference " << worst << "; same calls " << same_calls << " of " << r.size() << '\n';
  EXPECT_GE(same_calls * 100, r.size() * 99);
  if (!GetParam().calls_only) {
    EXPECT_LT(worst, 1e-3);
  }
}

INSTANTIATE_TEST_SUITE_P(All, RecordedPencil,
                         testing::ValuesIn(std::vector<Trajectory>{{"two_class", 0, 1},
                                                                   {"two_class", 0, 20},
                                                                   {"two_class", 250, 0},
                                                                   {"two_class", 250, 20},
                                                                   {"two_class", 500, 500},
                                                                   {"three_class", 0, 1},
                                                                   {"three_class", 0, 20},
                                                                   {"three_class", 250, 0},
                                                                   {"three_class", 250, 20},
                                                                   {"three_class", 500, 500, true},
                                                                   {"regression", 0, 1},
                                                                   {"regression", 0, 20},
                                                                   {"regression", 0, 500, true}}));

}  // namespace
}  // namespace phenoproof::pencil
