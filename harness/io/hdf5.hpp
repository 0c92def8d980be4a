#pragma once

#include <cstdint>
#include <memory>
#include <span>

#include "harness/core/files.hpp"
#include "harness/core/text.hpp"

namespace phenoproof {

/// A group or dataset of an HDF5 file, which stays open while any of its objects lives. The library is not
/// thread-safe: use these from one thread. A failed read is an InputError that names the object.
class Hdf5Object {
 public:
  static Hdf5Object open(const Path& path);
  static Hdf5Object create(const Path& path);

  /// "file.h5ad: /obs/sample".
  std::string where() const;

  bool is_group() const;
  /// `name` may be a path.
  bool has(const std::string& name) const;
  Hdf5Object child(const std::string& name) const;
  Names children() const;

  bool has_attribute(const std::string& name) const;
  /// An attribute's values as text; none if it is absent.
  Names attribute(const std::string& name) const;

  enum class Type { integer, real, text, boolean, other };
  Type type() const;
  std::vector<size_t> shape() const;
  /// The rows that one stored chunk spans, or 1.
  size_t chunk_rows() const;

  /// Rows `first` to `first + count` of a dataset, flattened. For float, double and int64_t.
  template <class Number>
  std::vector<Number> read(size_t first, size_t count) const;
  template <class Number>
  std::vector<Number> read() const {
    return shape().empty() ? read<Number>(0, 1) : read<Number>(0, shape()[0]);
  }
  /// Any dataset as text: numbers in their shortest form, NaN as empty, booleans as true and false.
  Names read_text() const;

  Hdf5Object add_group(const std::string& name) const;
  /// For float, double, int32_t and int64_t. Without a shape it is a vector.
  template <class Number>
  Hdf5Object add_dataset(const std::string& name, const std::vector<Number>& values,
                         std::vector<size_t> shape = {}) const;
  Hdf5Object add_dataset(const std::string& name, const Names& values) const;
  void set_attribute(const std::string& name, const std::string& value) const;
  void set_attribute(const std::string& name, const Names& values) const;
  void set_attribute(const std::string& name, const std::vector<int64_t>& values) const;
  void set_flag(const std::string& name, bool value) const;

  /// Writes the whole file to its path. Until then a created file exists only in memory.
  void save() const;

 private:
  class Handle;
  Hdf5Object(int64_t id, Path file, std::string name);
  int64_t id() const;
  Handle checked(int64_t id) const;
  void check(int64_t status) const;
  void write_attribute(const std::string& name, int64_t type, const std::vector<size_t>& shape,
                       const void* values) const;
  Hdf5Object write_dataset(const std::string& name, int64_t type, const std::vector<size_t>& shape,
                           const void* values) const;
  template <class Read>
  Names as_text(int64_t type, int64_t space, Read read) const;

  std::shared_ptr<const Handle> handle_;
  Path file_;
  std::string name_;
};

}  // namespace phenoproof
