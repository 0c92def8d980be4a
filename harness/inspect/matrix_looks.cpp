#include "harness/inspect/matrix_looks.hpp"

#include <cmath>

#include "harness/io/hdf5.hpp"
#include "harness/io/input_kind.hpp"

namespace phenoproof {
namespace {

// Where h5ad, loom and 10x files keep the values of the matrix of that name.
std::optional<Hdf5Object> stored_values(const Hdf5Object& file, const std::string& matrix) {
  for (const std::string& place : matrix == "raw" ? Names{"raw/X", "raw.X"}
                                  : matrix == "X" ? Names{"X", "matrix"}
                                                  : Names{matrix}) {
    if (!file.has(place)) continue;
    const Hdf5Object object = file.child(place);
    if (!object.is_group()) return object;
    if (object.has("data")) return object.child("data");
  }
  return {};
}

std::optional<ValueProfile> skim_values(const Hdf5Object& values) {
  constexpr size_t wanted = 500'000;
  const std::vector<size_t> shape = values.shape();
  const bool numbers = values.type() == Hdf5Object::Type::integer || values.type() == Hdf5Object::Type::real;
  if (!numbers || shape.empty() || shape.size() > 2 || shape[0] == 0 || shape.back() == 0) return {};
  SparseRows column(1);
  // The zeros of a sparse matrix are not stored.
  if (shape.size() == 1) column.append({});
  SparseRow row{{0}, {0}};
  for (const float value :
       values.read<float>(0, std::min(shape[0], 1 + wanted / (shape.size() == 2 ? shape[1] : 1)))) {
    row.values[0] = value;
    if (std::isfinite(value)) column.append(row);
  }
  if (column.rows() == 0) return {};
  return profile_values(Matrix(std::move(column)));
}

}  // namespace

std::vector<MatrixLook> skim_matrices(const Path& path) {
  std::vector<MatrixLook> looks;
  for (const std::string& name : list_matrices(path)) {
    const std::optional<Hdf5Object> values = stored_values(Hdf5Object::open(path), name);
    looks.push_back({name, values ? skim_values(*values) : std::nullopt});
  }
  return looks;
}

size_t choose_matrix(const std::vector<MatrixLook>& looks) {
  return order_by(looks.size(), [&](uint32_t k) {
    const MatrixLook& look = looks[k];
    if (!look.profile || look.name.starts_with("obsm/")) return look.profile ? 4 : 5;
    const std::optional<Scale> scale = evident_scale(*look.profile);
    if (!scale || !has_gene_levels(*scale)) return 3;
    return k == 0 ? 0 : scale == Scale::counts ? 1 : 2;
  })[0];
}

Scale guess_scale(const ValueProfile& profile, size_t genes, bool is_bulk) {
  constexpr size_t fewest_genes = 100;
  // The natural log of a million.
  constexpr float largest_natural_log = 13.9F;
  const std::optional<Scale> evident = evident_scale(profile);
  if (evident == Scale::counts) return Scale::counts;
  if (genes < fewest_genes || (evident == Scale::scaled && is_bulk)) return Scale::features;
  if (evident && evident != Scale::log) return *evident;
  if (profile.maximum <= 1 || contradicts(profile, Scale::log)) return Scale::features;
  if (!evident && profile.minimum >= 0) return Scale::linear;
  if (!evident && !is_bulk) return Scale::scaled;
  return is_bulk || profile.maximum > largest_natural_log ? Scale::log2 : Scale::log;
}

}  // namespace phenoproof
