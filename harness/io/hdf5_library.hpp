#pragma once

#include <hdf5.h>

#include <mutex>

#include "harness/io/hdf5.hpp"

// What the files that call the HDF5 library share.

namespace phenoproof {

/// h5py's own filter.
inline constexpr H5Z_filter_t kLzfFilter = 32000;

class Hdf5Object::Handle {
 public:
  explicit Handle(hid_t id) : id_(id) {}
  ~Handle() {
    if (id_ >= 0) H5Idec_ref(id_);
  }
  Handle(const Handle&) = delete;
  Handle& operator=(const Handle&) = delete;
  operator hid_t() const { return id_; }

 private:
  hid_t id_;
};

template <class Number>
hid_t native_type() {
  if constexpr (std::is_floating_point_v<Number>)
    return sizeof(Number) == 4 ? H5T_NATIVE_FLOAT : H5T_NATIVE_DOUBLE;
  return sizeof(Number) == 4 ? H5T_NATIVE_INT32 : H5T_NATIVE_INT64;
}

inline hid_t space_of(const std::vector<size_t>& shape) {
  const std::vector<hsize_t> sizes(shape.begin(), shape.end());
  return sizes.empty() ? H5Screate(H5S_SCALAR)
                       : H5Screate_simple(static_cast<int>(sizes.size()), sizes.data(), nullptr);
}

/// Readies the library, and gives new properties to open a file with.
hid_t file_access();

/// The cause of the library's last failure.
std::string deepest_error();

}  // namespace phenoproof
