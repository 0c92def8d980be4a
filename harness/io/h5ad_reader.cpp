#include "harness/io/h5ad_reader.hpp"

#include "harness/core/error.hpp"
#include "harness/io/hdf5_frame.hpp"
#include "harness/io/hdf5_matrix.hpp"
#include "harness/io/input_limits.hpp"

namespace phenoproof {
namespace {

struct StoredMatrix {
  Hdf5Object object;
  size_t rows = 0;
  size_t columns = 0;
  bool by_column = false;

  explicit StoredMatrix(Hdf5Object stored) : object(std::move(stored)) {
    std::vector<size_t> shape = object.shape();
    const bool old = object.has_attribute("h5sparse_format");
    const Names format = object.attribute(old ? "h5sparse_format" : "encoding-type");
    if (object.is_group() && format.size() == 1 &&
        (format[0].starts_with("csr") || format[0].starts_with("csc"))) {
      by_column = format[0].starts_with("csc");
      for (const std::string& side : object.attribute(old ? "h5sparse_shape" : "shape")) {
        const double value = parse_number(side).value_or(-1);
        if (value < 0 || value > kLongestSide) {
          throw InputError("{}: the file is corrupt: a side of the matrix is {}, and the limit is {}.",
                           object.where(), side, count_of(kLongestSide, "name"));
        }
        shape.push_back(static_cast<size_t>(value));
      }
    }
    if (shape.size() != 2) throw InputError("{}: it is not a dense, CSR or CSC matrix.", object.where());
    rows = shape[0];
    columns = shape[1];
  }
};

class H5adFile : public AnnData {
 public:
  explicit H5adFile(const Path& path) : path_(path), file_(Hdf5Object::open(path)) {
    if (!file_.has("obs"))
      throw InputError("{}: it has no 'obs', so it is not an AnnData file.", path.string());
  }

  double log_base() const override {
    const std::string name = "uns/log1p/base";
    // Without a base there is no entry, or a null one.
    if (!file_.has(name) || file_.child(name).is_group()) return 0;
    const Names base = file_.child(name).read_text();
    return base.size() == 1 ? parse_number(base[0]).value_or(0) : 0;
  }

 private:
  std::string where() const override { return path_.string(); }

  Names matrices() const override {
    Names names;
    if (file_.has("X")) names.emplace_back("X");
    if (file_.has(of_raw("X"))) names.emplace_back("raw");
    for (const std::string group : {"layers", "obsm"}) append(names, file_.paths_in(group));
    return names;
  }

  std::unique_ptr<DataFrame> frame(const std::string& name) const override {
    if (name == "raw") return std::make_unique<Hdf5Frame>(file_, of_raw("var"), "raw.cat");
    if (name.starts_with("obsm/") && file_.child(name).attribute("encoding-type") != Names{"dataframe"})
      return nullptr;
    return std::make_unique<Hdf5Frame>(file_, name);
  }

  std::array<size_t, 2> shape(const std::string& matrix) const override {
    const StoredMatrix found = stored(matrix);
    return {found.rows, found.columns};
  }

  SparseRows values(const std::string& matrix) const override {
    const StoredMatrix found = stored(matrix);
    if (!found.object.is_group()) return read_dense(found.object);
    return found.by_column ? read_compressed(found.object, found.columns, found.rows).transposed()
                           : read_compressed(found.object, found.rows, found.columns);
  }

  Layouts layouts(size_t cells) const override { return layouts_in(file_, "obsm", cells); }

  std::string of_raw(const std::string& part) const { return (file_.has("raw.X") ? "raw." : "raw/") + part; }
  StoredMatrix stored(const std::string& matrix) const {
    return StoredMatrix(file_.child(matrix == "raw" ? of_raw("X") : matrix));
  }

  Path path_;
  Hdf5Object file_;
};

}  // namespace

Names h5ad_matrices(const Path& path) { return H5adFile(path).choices(); }

double h5ad_log_base(const Path& path) { return H5adFile(path).log_base(); }

Dataset read_h5ad(const Path& path, const H5adOptions& options) { return H5adFile(path).read(options); }

}  // namespace phenoproof
