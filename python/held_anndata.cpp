#include "python/held_anndata.hpp"

#include <pybind11/stl.h>

#include "harness/core/parallel.hpp"
#include "harness/io/anndata.hpp"
#include "harness/io/matrix_parts.hpp"

namespace phenoproof {
namespace {

namespace py = pybind11;

// A contiguous array, which cannot move while this lives.
template <class Number>
class View {
 public:
  explicit View(const py::object& array) : buffer_(py::buffer(array).request()) {
    if (buffer_.itemsize != sizeof(Number) || PyBuffer_IsContiguous(buffer_.view(), 'C') == 0)
      throw std::logic_error("an array is not laid out as agreed");
  }

  std::span<const Number> numbers() const {
    return {static_cast<const Number*>(buffer_.ptr), static_cast<size_t>(buffer_.size)};
  }

 private:
  py::buffer_info buffer_;
};

template <class Number>
Names numbers_as_text(const py::object& array) {
  const View<Number> view(array);
  Names texts;
  for (const Number number : view.numbers()) texts.push_back(real_text(number));
  return texts;
}

class HeldFrame : public DataFrame {
 public:
  HeldFrame(py::handle parts, std::string name, std::string where)
      : parts_(parts), name_(std::move(name)), where_(std::move(where)) {}

  std::string where() const override { return where_; }
  std::string index() const override { return "_index"; }
  Names columns() const override {
    const py::gil_scoped_acquire gil;
    return parts_.attr("columns")(name_).cast<Names>();
  }

 private:
  Coded read_coded(const std::string& column) const override {
    const py::gil_scoped_acquire gil;
    const auto [levels, codes] =
        parts_.attr("column")(name_, column).cast<std::pair<py::object, py::object>>();
    Coded coded{py::isinstance<py::list>(levels)                          ? levels.cast<Names>()
                : levels.attr("itemsize").cast<size_t>() == sizeof(float) ? numbers_as_text<float>(levels)
                                                                          : numbers_as_text<double>(levels)};
    if (codes.is_none()) return coded;
    const View<uint32_t> view(codes);
    coded.codes.emplace(view.numbers().begin(), view.numbers().end());
    return coded;
  }

  py::handle parts_;
  std::string name_;
  std::string where_;
};

class HeldAnnData : public AnnData {
 public:
  HeldAnnData(py::handle parts, std::string name) : parts_(parts), name_(std::move(name)) {}

 private:
  template <class Answer, class... Arguments>
  Answer ask(const char* question, const Arguments&... arguments) const {
    const py::gil_scoped_acquire gil;
    return parts_.attr(question)(arguments...).template cast<Answer>();
  }

  std::string where() const override { return name_; }
  double log_base() const override { return ask<double>("log_base"); }
  Names matrices() const override { return ask<Names>("matrices"); }
  std::array<size_t, 2> shape(const std::string& matrix) const override {
    return ask<std::array<size_t, 2>>("shape", matrix);
  }

  std::unique_ptr<DataFrame> frame(const std::string& name) const override {
    return ask<bool>("is_frame", name) ? std::make_unique<HeldFrame>(parts_, name, name_ + ": " + name)
                                       : nullptr;
  }

  SparseRows values(const std::string& matrix) const override {
    const auto [rows, columns] = shape(matrix);
    const std::string place = name_ + ": " + matrix;
    const py::gil_scoped_acquire gil;
    const py::tuple stored = parts_.attr("values")(matrix);
    const auto format = stored[0].cast<std::string>();
    const View<float> values(stored[1]);
    if (format == "dense") {
      const py::gil_scoped_release unlocked;
      const auto make_reader = [&values, width = columns]() -> ReadTile {
        return [&values, width](size_t row, size_t) { return values.numbers().subspan(row * width, width); };
      };
      return without_zeros({{rows, columns}, {1, columns}, make_reader, place});
    }
    const View<uint32_t> indices(stored[2]);
    const View<int64_t> offsets(stored[3]);
    const py::gil_scoped_release unlocked;
    const auto [lines, width] = format == "csc" ? std::pair(columns, rows) : std::pair(rows, columns);
    SparseRows read(width,
                    checked_offsets(offsets.numbers(), lines,
                                    std::min(values.numbers().size(), indices.numbers().size()), place));
    parallel_blocks(read.stored(), size_t{1} << 16U, [&](const Block& block) {
      check_indices(indices.numbers().subspan(block.begin, block.size()), read.columns(), place);
      read.set_columns(block.begin, indices.numbers().subspan(block.begin, block.size()));
      check_finite(values.numbers().subspan(block.begin, block.size()), place);
      read.set_values(block.begin, values.numbers().subspan(block.begin, block.size()));
    });
    return format == "csc" ? read.transposed() : std::move(read);
  }

  Layouts layouts(size_t /*cells*/) const override {
    const auto read = [this](const std::string& name) {
      const py::gil_scoped_acquire gil;
      const View<float> places(parts_.attr("layout")(name));
      Layout layout;
      for (size_t i = 0; i + 1 < places.numbers().size(); i += 2)
        layout.push_back({places.numbers()[i], places.numbers()[i + 1]});
      return layout;
    };
    Names names = matrices();
    std::erase_if(names, [](const std::string& name) { return !name.starts_with("obsm/"); });
    return {name_, names, read};
  }

  py::handle parts_;
  std::string name_;
};

}  // namespace

HeldData hold(const py::dict& parts) {
  HeldData held;
  for (const auto& entry : parts) {
    const auto name = entry.first.cast<std::string>();
    held[name] = std::make_shared<HeldAnnData>(entry.second, name);
  }
  return held;
}

}  // namespace phenoproof
