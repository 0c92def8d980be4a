#pragma once

#include <cstdint>
#include <memory>
#include <mutex>
#include <span>

#include "harness/core/files.hpp"
#include "harness/core/text.hpp"

namespace phenoproof {

/// How R stores a missing integer.
inline constexpr int64_t kMissingInR = INT32_MIN;

/// The library is not thread-safe. In a parallel loop, hold this while using or dropping an Hdf5Object.
[[nodiscard]] std::unique_lock<std::mutex> lock_hdf5();

/// A group or dataset of an HDF5 file, which stays open while any of its objects lives. A compound dataset
/// acts as a group of its fields. A failed read is an InputError that names the object, and so is one that
/// would reach into another file or pass the limits of input_limits.hpp.
class Hdf5Object {
 public:
  static Hdf5Object open(const Path& path);
  /// For small files: it exists only in memory until it is saved.
  static Hdf5Object create(const Path& path);
  /// Changes a file in place, and leaves it broken on failure.
  static Hdf5Object edit(const Path& path);

  /// "file.h5ad: /obs/sample".
  std::string where() const;

  bool is_group() const;
  bool is_compound() const;
  /// `name` may be a path.
  bool has(const std::string& name) const;
  Hdf5Object child(const std::string& name) const;
  Names children() const;
  /// GROUP/NAME for each child of a group, which may be absent.
  Names paths_in(const std::string& group) const;

  bool has_attribute(const std::string& name) const;
  /// An attribute's values as text; none if it is absent.
  Names attribute(const std::string& name) const;

  /// Empty for a group or a single value.
  std::vector<size_t> shape() const;

  /// A dataset, flattened. For float, double and int64_t.
  template <class Number>
  std::vector<Number> read() const;
  /// Any dataset as text: numbers in their shortest form, NaN and R's NA as empty, booleans as true and
  /// false.
  Names read_text() const;

  Hdf5Object add_group(const std::string& name) const;
  /// For float, double, int32_t and int64_t. Without a shape it is a vector.
  template <class Number>
  Hdf5Object add_dataset(const std::string& name, const std::vector<Number>& values,
                         std::vector<size_t> shape = {}) const;
  /// A vector of float, int32_t or int64_t, to be filled by `write` with float or int32_t.
  template <class Number>
  Hdf5Object add_vector(const std::string& name, size_t size) const;
  template <class Number>
  void write(size_t first, const std::vector<Number>& values) const;
  Hdf5Object add_dataset(const std::string& name, const Names& values) const;
  /// Booleans, as 0 and 1.
  Hdf5Object add_flags(const std::string& name, const std::vector<int8_t>& values) const;
  void remove(const std::string& name) const;
  void set_attribute(const std::string& name, const std::string& value) const;
  void set_attribute(const std::string& name, const Names& values) const;
  void set_attribute(const std::string& name, const std::vector<int64_t>& values) const;
  void set_flag(const std::string& name, bool value) const;

  /// Finishes a file that was created or edited.
  void save() const;

 private:
  friend class Hdf5Tiles;
  class Handle;
  enum class Mode { reading, creating, editing };

  Hdf5Object(int64_t id, Path file, std::string name, Mode mode);
  Hdf5Object member(int64_t id, const std::string& name) const {
    return {id, file_, name_ + "/" + name, mode_};
  }
  Hdf5Object step(const std::string& name) const;
  bool is_dataset() const;
  int64_t id() const;
  Handle checked(int64_t id) const;
  void check(int64_t status) const;

  Handle stored_type() const;
  /// Of one value, even where a field holds an array of them.
  Handle value_type() const;
  /// The number of values, once they are known to be readable and, at this size each, within the limits.
  size_t checked_count(size_t value_bytes) const;
  void check_size(double bytes) const;
  /// The values of a box, or all of them without one. A field's box spans whole rows.
  void read_into(int64_t type, void* values, const std::vector<size_t>& start = {},
                 const std::vector<size_t>& sizes = {}) const;
  template <class Read>
  Names as_text(int64_t type, size_t count, Read read) const;

  void write_attribute(const std::string& name, int64_t type, const std::vector<size_t>& shape,
                       const void* values) const;
  Hdf5Object write_dataset(const std::string& name, int64_t type, const std::vector<size_t>& shape,
                           const void* values) const;

  std::shared_ptr<const Handle> handle_;
  Path file_;
  std::string name_;
  Mode mode_;
  /// Its position in a compound dataset, or -1.
  int field_ = -1;
};

}  // namespace phenoproof
