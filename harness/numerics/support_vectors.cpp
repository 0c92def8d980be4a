#include "harness/numerics/support_vectors.hpp"

#include <svm.h>

#include <memory>
#include <mutex>

namespace phenoproof {

LinearFit fit_support_vectors(const std::vector<Numbers>& predictors, const Numbers& response, double nu) {
  // The printer is the only global that libsvm's regression uses.
  static std::once_flag silenced;
  std::call_once(silenced, [] { svm_set_print_string_function([](const char*) {}); });

  std::vector<std::vector<svm_node>> observations(response.size());
  std::vector<svm_node*> starts;
  for (size_t i = 0; i < response.size(); ++i) {
    for (size_t j = 0; j < predictors.size(); ++j)
      observations[i].push_back({static_cast<int>(j + 1), predictors[j][i]});
    observations[i].push_back({-1, 0});
    starts.push_back(observations[i].data());
  }
  Numbers targets = response;
  const svm_problem problem{static_cast<int>(targets.size()), targets.data(), starts.data()};
  const svm_parameter settings{.svm_type = NU_SVR,
                               .kernel_type = LINEAR,
                               .cache_size = 100,
                               .eps = 1e-3,
                               .C = 1,
                               .nu = nu,
                               .shrinking = 1};
  const auto destroy = [](svm_model* trained) { svm_free_and_destroy_model(&trained); };
  const std::unique_ptr<svm_model, decltype(destroy)> model(svm_train(&problem, &settings), destroy);

  LinearFit fit{-model->rho[0], Numbers(predictors.size())};
  for (int k = 0; k < model->l; ++k) {
    for (size_t j = 0; j < predictors.size(); ++j)
      fit.slopes[j] += model->sv_coef[0][k] * model->SV[k][j].value;
  }
  return fit;
}

}  // namespace phenoproof
