#include "harness/numerics/support_vectors.hpp"

#include <svm.h>

#include <memory>
#include <mutex>

namespace phenoproof {
namespace {

// A model of libsvm's with cost 1, and the observations that it points into.
class TrainedMachine {
 public:
  TrainedMachine(const std::vector<Numbers>& predictors, Numbers targets, svm_parameter settings)
      : observations_(targets.size()) {
    // Without probabilities, the printer is the only global that libsvm's training uses.
    static std::once_flag silenced;
    std::call_once(silenced, [] { svm_set_print_string_function([](const char*) {}); });

    std::vector<svm_node*> starts;
    for (size_t i = 0; i < targets.size(); ++i) {
      for (size_t j = 0; j < predictors.size(); ++j)
        observations_[i].push_back({static_cast<int>(j + 1), predictors[j][i]});
      observations_[i].push_back({-1, 0});
      starts.push_back(observations_[i].data());
    }
    const svm_problem problem{static_cast<int>(targets.size()), targets.data(), starts.data()};
    settings.cache_size = 100;
    settings.eps = 1e-3;
    settings.C = 1;
    settings.shrinking = 1;
    model_.reset(svm_train(&problem, &settings));
  }

  const svm_model* operator->() const { return model_.get(); }

 private:
  struct Destroy {
    void operator()(svm_model* model) const { svm_free_and_destroy_model(&model); }
  };
  std::vector<std::vector<svm_node>> observations_;
  std::unique_ptr<svm_model, Destroy> model_;
};

}  // namespace

LinearFit fit_support_vectors(const std::vector<Numbers>& predictors, const Numbers& response, double nu) {
  const TrainedMachine model(predictors, response, {.svm_type = NU_SVR, .kernel_type = LINEAR, .nu = nu});
  LinearFit fit{-model->rho[0], Numbers(predictors.size())};
  for (int k = 0; k < model->l; ++k) {
    for (size_t j = 0; j < predictors.size(); ++j)
      fit.slopes[j] += model->sv_coef[0][k] * model->SV[k][j].value;
  }
  return fit;
}

RadialMachine fit_radial_machine(const std::vector<Numbers>& predictors, const std::vector<bool>& positive,
                                 double gamma) {
  const TrainedMachine model(predictors, {positive.begin(), positive.end()},
                             {.svm_type = C_SVC, .kernel_type = RBF, .gamma = gamma});
  // libsvm's values are high for whichever class it met first.
  const double sign = model->label[0] == 1 ? 1 : -1;
  RadialMachine machine{.intercept = -sign * model->rho[0]};
  for (int k = 0; k < model->l; ++k) {
    machine.supports.push_back(static_cast<uint32_t>(model->sv_indices[k] - 1));
    machine.weights.push_back(sign * model->sv_coef[0][k]);
  }
  return machine;
}

}  // namespace phenoproof
