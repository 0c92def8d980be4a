#include "harness/numerics/diffusion.hpp"

#include <Eigen/Eigenvalues>
#include <cmath>

namespace phenoproof {
namespace {

constexpr Eigen::Index kMostLanczosSteps = 400;
constexpr Eigen::Index kStepsBetweenChecks = 20;

Eigen::VectorXd sum_over_edges(const WeightedGraph& graph, const Eigen::VectorXd& values) {
  Eigen::VectorXd sums(values.size());
  for (Eigen::Index node = 0; node < sums.size(); ++node) {
    double sum = 0;
    for (const Edge& edge : graph.edges_of(static_cast<size_t>(node))) sum += edge.weight * values[edge.to];
    sums[node] = sum;
  }
  return sums;
}

}  // namespace

DiffusionModes diffusion_modes(const WeightedGraph& graph, size_t count, Random random) {
  const auto nodes = static_cast<Eigen::Index>(graph.nodes());
  // The walk's symmetric form is the weights with `scale` on both sides, and `steady` is its first
  // eigenvector.
  const Eigen::VectorXd sparsity = sum_over_edges(graph, Eigen::VectorXd::Ones(nodes)).cwiseInverse();
  const Eigen::VectorXd steady = sum_over_edges(graph, sparsity).cwiseProduct(sparsity).cwiseSqrt();
  const Eigen::VectorXd scale = sparsity.cwiseQuotient(steady);

  const Eigen::Index most = std::min(nodes - 1, kMostLanczosSteps);
  Eigen::MatrixXd basis(nodes, most + 1);
  basis.col(0) = steady.normalized();
  Eigen::VectorXd next(nodes);
  for (double& value : next) value = random.normal();
  next -= basis.col(0) * basis.col(0).dot(next);
  Eigen::VectorXd diagonal(most);
  Eigen::VectorXd beside(most);
  Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd> solver;
  Eigen::Index steps = 0;
  Eigen::Index found = 0;
  while (true) {
    basis.col(steps + 1) = next.normalized();
    next = scale.cwiseProduct(sum_over_edges(graph, scale.cwiseProduct(basis.col(steps + 1))));
    diagonal[steps] = next.dot(basis.col(steps + 1));
    // The recurrence, and then a sweep for what rounding has left of the whole basis.
    for (const Eigen::Index width : {Eigen::Index{2}, steps + 2}) {
      const auto earlier = basis.middleCols(steps + 2 - width, width);
      next -= earlier * (earlier.transpose() * next);
    }
    const double residual = beside[steps++] = next.norm();
    const bool is_last = steps == most || residual < 1e-10;
    if (!is_last && steps % kStepsBetweenChecks != 0) continue;
    solver.computeFromTridiagonal(diagonal.head(steps), beside.head(steps - 1));
    found = std::min(steps, static_cast<Eigen::Index>(count));
    if (is_last || residual * solver.eigenvectors().row(steps - 1).tail(found).cwiseAbs().maxCoeff() < 1e-6)
      break;
  }

  DiffusionModes modes;
  for (Eigen::Index k = steps - 1; k >= steps - found; --k) {
    const Eigen::VectorXd mode =
        (basis.middleCols(1, steps) * solver.eigenvectors().col(k)).cwiseQuotient(basis.col(0));
    modes.vectors.emplace_back(mode.begin(), mode.end());
    modes.lifetimes.push_back(solver.eigenvalues()[k] / (1 - solver.eigenvalues()[k]));
  }
  return modes;
}

uint32_t deepest_source(const DiffusionModes& modes, const Indices& sources) {
  Numbers visits(sources.size());
  for (size_t k = 0; k < modes.vectors.size(); ++k) {
    const Numbers at_sources = pick(modes.vectors[k], sources);
    const double weight = modes.lifetimes[k] * mean(at_sources);
    for (size_t i = 0; i < visits.size(); ++i) visits[i] += weight * at_sources[i];
  }
  return sources[static_cast<size_t>(std::ranges::max_element(visits) - visits.begin())];
}

Numbers diffusion_distances(const DiffusionModes& modes, uint32_t root) {
  Numbers distances(modes.vectors[0].size());
  for (size_t k = 0; k < modes.vectors.size(); ++k) {
    for (size_t node = 0; node < distances.size(); ++node)
      distances[node] += std::pow(modes.lifetimes[k] * (modes.vectors[k][node] - modes.vectors[k][root]), 2);
  }
  for (double& distance : distances) distance = std::sqrt(distance);
  return distances;
}

}  // namespace phenoproof
