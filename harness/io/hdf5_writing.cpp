#include "harness/io/hdf5_library.hpp"

namespace phenoproof {
namespace {

hid_t text_type() {
  const hid_t type = H5Tcopy(H5T_C_S1);
  H5Tset_size(type, H5T_VARIABLE);
  H5Tset_cset(type, H5T_CSET_UTF8);
  return type;
}

// The enumeration that h5py reads as a boolean.
hid_t flag_type() {
  const hid_t type = H5Tenum_create(H5T_NATIVE_INT8);
  const int8_t no = 0;
  const int8_t yes = 1;
  H5Tenum_insert(type, "FALSE", &no);
  H5Tenum_insert(type, "TRUE", &yes);
  return type;
}

std::vector<const char*> c_strings(const Names& values) {
  std::vector<const char*> pointers;
  for (const std::string& value : values) pointers.push_back(value.c_str());
  return pointers;
}

}  // namespace

Hdf5Object Hdf5Object::create(const Path& path) {
  const Handle access(file_access());
  H5Pset_fapl_core(access, size_t{1} << 22U, false);
  return {H5Fcreate(path.c_str(), H5F_ACC_TRUNC, H5P_DEFAULT, access), path, "", Mode::creating};
}

Hdf5Object Hdf5Object::edit(const Path& path) {
  const Handle access(file_access());
  // Buffered values would be written when their dataset closes, where a failure goes unseen.
  H5Pset_sieve_buf_size(access, 0);
  // The first format cannot list the names of more than about 4,000 columns.
  H5Pset_libver_bounds(access, H5F_LIBVER_V18, H5F_LIBVER_LATEST);
  return {H5Fopen(path.c_str(), H5F_ACC_RDWR, access), path, "", Mode::editing};
}

void Hdf5Object::save() const {
  check(H5Fflush(id(), H5F_SCOPE_GLOBAL));
  if (mode_ == Mode::editing) return;
  const ssize_t size = H5Fget_file_image(id(), nullptr, 0);
  check(size);
  std::string image(static_cast<size_t>(size), '\0');
  check(H5Fget_file_image(id(), image.data(), image.size()));
  write_file(file_, image);
}

Hdf5Object Hdf5Object::add_group(const std::string& name) const {
  const Handle creation = checked(H5Pcreate(H5P_GROUP_CREATE));
  H5Pset_obj_track_times(creation, false);
  return member(H5Gcreate2(id(), name.c_str(), H5P_DEFAULT, creation, H5P_DEFAULT), name);
}

void Hdf5Object::remove(const std::string& name) const { check(H5Ldelete(id(), name.c_str(), H5P_DEFAULT)); }

Hdf5Object Hdf5Object::write_dataset(const std::string& name, int64_t type, const std::vector<size_t>& shape,
                                     const void* values) const {
  const Handle creation = checked(H5Pcreate(H5P_DATASET_CREATE));
  H5Pset_obj_track_times(creation, false);  // the same content gives the same bytes
  Hdf5Object dataset = member(
      H5Dcreate2(id(), name.c_str(), type, checked(space_of(shape)), H5P_DEFAULT, creation, H5P_DEFAULT),
      name);
  if (values != nullptr) check(H5Dwrite(dataset.id(), type, H5S_ALL, H5S_ALL, H5P_DEFAULT, values));
  return dataset;
}

template <class Number>
Hdf5Object Hdf5Object::add_dataset(const std::string& name, const std::vector<Number>& values,
                                   std::vector<size_t> shape) const {
  if (shape.empty()) shape = {values.size()};
  return write_dataset(name, native_type<Number>(), shape, values.data());
}

template <class Number>
Hdf5Object Hdf5Object::add_vector(const std::string& name, size_t size) const {
  return write_dataset(name, native_type<Number>(), {size}, nullptr);
}

template <class Number>
void Hdf5Object::write(size_t first, const std::vector<Number>& values) const {
  if (values.empty()) return;
  const Handle in_file = checked(H5Dget_space(id()));
  const hsize_t start = first;
  const hsize_t count = values.size();
  check(H5Sselect_hyperslab(in_file, H5S_SELECT_SET, &start, nullptr, &count, nullptr));
  check(H5Dwrite(id(), native_type<Number>(), checked(space_of({values.size()})), in_file, H5P_DEFAULT,
                 values.data()));
}

template Hdf5Object Hdf5Object::add_vector<float>(const std::string&, size_t) const;
template Hdf5Object Hdf5Object::add_vector<int32_t>(const std::string&, size_t) const;
template Hdf5Object Hdf5Object::add_vector<int64_t>(const std::string&, size_t) const;
template void Hdf5Object::write(size_t, const std::vector<float>&) const;
template void Hdf5Object::write(size_t, const std::vector<int32_t>&) const;
template Hdf5Object Hdf5Object::add_dataset(const std::string&, const std::vector<float>&,
                                            std::vector<size_t>) const;
template Hdf5Object Hdf5Object::add_dataset(const std::string&, const std::vector<double>&,
                                            std::vector<size_t>) const;
template Hdf5Object Hdf5Object::add_dataset(const std::string&, const std::vector<int32_t>&,
                                            std::vector<size_t>) const;
template Hdf5Object Hdf5Object::add_dataset(const std::string&, const std::vector<int64_t>&,
                                            std::vector<size_t>) const;

Hdf5Object Hdf5Object::add_dataset(const std::string& name, const Names& values) const {
  return write_dataset(name, checked(text_type()), {values.size()}, c_strings(values).data());
}

void Hdf5Object::write_attribute(const std::string& name, int64_t type, const std::vector<size_t>& shape,
                                 const void* values) const {
  if (has_attribute(name)) check(H5Adelete(id(), name.c_str()));
  const Handle attribute =
      checked(H5Acreate2(id(), name.c_str(), type, checked(space_of(shape)), H5P_DEFAULT, H5P_DEFAULT));
  if (values != nullptr) check(H5Awrite(attribute, type, values));
}

void Hdf5Object::set_attribute(const std::string& name, const std::string& value) const {
  write_attribute(name, checked(text_type()), {}, c_strings({value}).data());
}

void Hdf5Object::set_attribute(const std::string& name, const Names& values) const {
  write_attribute(name, checked(text_type()), {values.size()}, c_strings(values).data());
}

void Hdf5Object::set_attribute(const std::string& name, const std::vector<int64_t>& values) const {
  write_attribute(name, H5T_NATIVE_INT64, {values.size()}, values.data());
}

void Hdf5Object::set_flag(const std::string& name, bool value) const {
  const int8_t flag = value ? 1 : 0;
  write_attribute(name, checked(flag_type()), {}, &flag);
}

Hdf5Object Hdf5Object::add_flags(const std::string& name, const std::vector<int8_t>& values) const {
  return write_dataset(name, checked(flag_type()), {values.size()}, values.data());
}

}  // namespace phenoproof
