#include "harness/numerics/pca.hpp"

#include <Eigen/Eigenvalues>
#include <Eigen/QR>

#include "harness/numerics/matrix_product.hpp"
#include "harness/numerics/tiled_matrix.hpp"

namespace phenoproof {
namespace {

constexpr size_t kMostRows = 100'000;
constexpr size_t kSpareAxes = 14;
constexpr size_t kUsualIterations = 8;

using Mapped = Eigen::Map<Eigen::Matrix<float, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>, 0,
                          Eigen::OuterStride<>>;

Mapped mapped(FloatMatrix& matrix) {
  return {matrix.row(0), static_cast<Eigen::Index>(matrix.rows()),
          static_cast<Eigen::Index>(matrix.columns()),
          Eigen::OuterStride<>(static_cast<Eigen::Index>(matrix.width()))};
}

void centre_columns(FloatMatrix& matrix) {
  Mapped values = mapped(matrix);
  Eigen::RowVectorXd sums = Eigen::RowVectorXd::Zero(values.cols());
  for (const auto& row : values.rowwise()) sums += row.cast<double>();
  values.rowwise() -= (sums / static_cast<double>(values.rows())).cast<float>().eval();
}

void orthonormalise(FloatMatrix& axes) {
  Mapped values = mapped(axes);
  const Eigen::HouseholderQR<Eigen::MatrixXf> qr(values);
  values = qr.householderQ() * Eigen::MatrixXf::Identity(values.rows(), values.cols());
}

PrincipalAxes leading_axes(const SparseRows& entries, size_t count, size_t iterations, Random& random) {
  const TiledMatrix forward(entries);
  const TiledMatrix backward(entries.transposed());
  const size_t width = std::min(count + kSpareAxes, entries.columns());
  FloatMatrix axes(entries.columns(), width);
  for (size_t j = 0; j < axes.rows(); ++j)
    std::generate_n(axes.row(j), width, [&] { return static_cast<float>(random.uniform() - 0.5); });
  FloatMatrix scores(entries.rows(), width);
  for (size_t iteration = 0; iteration <= iterations; ++iteration) {
    if (iteration > 0) backward.multiply(scores, axes);
    orthonormalise(axes);
    forward.multiply(axes, scores);
    centre_columns(scores);
  }
  FloatMatrix covariance = multiply(scores.transposed(), scores);
  const Eigen::SelfAdjointEigenSolver<Eigen::MatrixXf> solver(mapped(covariance));
  FloatMatrix rotation(width, count);
  mapped(rotation) = solver.eigenvectors().rightCols(static_cast<Eigen::Index>(count)).rowwise().reverse();
  PrincipalAxes found{multiply(axes, rotation), {}};
  for (const float squares : solver.eigenvalues().tail(static_cast<Eigen::Index>(count)).reverse().eval())
    found.variances.push_back(squares / static_cast<double>(entries.rows()));
  return found;
}

}  // namespace

PrincipalAxes principal_axes(const Matrix& matrix, size_t count, size_t iterations, Random random) {
  count = std::min({count, matrix.columns(), matrix.rows()});
  if (count == 0) return {{matrix.columns(), 0}, {}};
  // Centring removes the background, so only the differences from it matter.
  const SparseRows entries = differences_from_background(matrix, random.subset(matrix.rows(), kMostRows));
  return leading_axes(entries, count, iterations, random);
}

FloatMatrix principal_components(const Matrix& matrix, size_t count, const Random& random) {
  const FloatMatrix axes = principal_axes(matrix, count, kUsualIterations, random).axes;
  if (axes.columns() == 0) return {matrix.rows(), 0};
  FloatMatrix scores = multiply(matrix, axes);
  centre_columns(scores);
  return scores;
}

}  // namespace phenoproof
