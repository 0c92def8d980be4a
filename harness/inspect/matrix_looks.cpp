#include "harness/inspect/matrix_looks.hpp"

#include <cmath>

#include "harness/core/error.hpp"
#include "harness/io/hdf5_tiles.hpp"
#include "harness/io/input_kind.hpp"

namespace phenoproof {
namespace {

// Where h5ad, loom and 10x files keep the values of the matrix of that name.
std::optional<Hdf5Object> stored_values(const Hdf5Object& file, const std::string& matrix) {
  for (const std::string& place : matrix == "raw" ? Names{"raw/X", "raw.X"}
                                  : matrix == "X" ? Names{"X", "matrix"}
                                                  : Names{matrix}) {
    if (!file.has(place)) continue;
    Hdf5Object object = file.child(place);
    if (!object.is_group()) return object;
    if (object.has("data")) return object.child("data");
  }
  return {};
}

ValueProfile skim_values(const Hdf5Object& values) {
  constexpr size_t wanted = 500'000;
  const Hdf5Tiles tiles(values, Hdf5Tiles::Gaps::filled);
  Hdf5Tiles::Reader reader(tiles);
  const auto [rows, columns] = tiles.shape();
  const auto [height, width] = tiles.tile();
  SparseRows column(1);
  // The zeros of a sparse matrix are not stored.
  if (values.shape().size() == 1) column.append(SparseRow{});
  SparseRow entry{{0}, {0}};
  for (size_t top = 0, seen = 0; top < rows && seen < wanted; top += height) {
    const std::span<const float> tile = reader.values({top, 0});
    for (size_t k = 0; k < std::min(height, rows - top) * width && seen < wanted; ++k, ++seen) {
      entry.values[0] = tile[k];
      if (k % width < columns && std::isfinite(tile[k])) column.append(entry);
    }
  }
  return profile_values(Matrix(std::move(column)));
}

std::optional<ValueProfile> skim_matrix(const Hdf5Object& file, const std::string& name) {
  try {
    if (const std::optional<Hdf5Object> values = stored_values(file, name)) return skim_values(*values);
  } catch (const InputError&) {
    // A matrix that cannot be read matters only if it is chosen, and its reader then says why.
    return {};
  }
  return {};
}

}  // namespace

std::vector<MatrixLook> skim_matrices(const Path& path) {
  std::vector<MatrixLook> looks;
  const bool is_hdf5 = kind_of_input(path) != InputKind::matrix_folder;
  for (const std::string& name : list_matrices(path))
    looks.push_back({name, is_hdf5 ? skim_matrix(Hdf5Object::open(path), name) : std::nullopt});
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
