#include "harness/io/hdf5.hpp"

#include <hdf5.h>
#include <lzf.h>

#include <cmath>
#include <numeric>

#include "harness/core/error.hpp"

namespace phenoproof {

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

namespace {

std::string deepest_error() {
  std::string reason = "unknown reason";
  const auto keep = [](unsigned depth, const H5E_error2_t* error, void* kept) -> herr_t {
    if (depth == 0) *static_cast<std::string*>(kept) = error->desc;
    return 0;
  };
  H5Ewalk2(H5E_DEFAULT, H5E_WALK_UPWARD, keep, &reason);
  return reason;
}

// h5py's own filter. Its third parameter is the size of a chunk.
size_t decompress_lzf(unsigned flags, size_t parameter_count, const unsigned* parameters, size_t size,
                      size_t* capacity, void** buffer) {
  if ((flags & H5Z_FLAG_REVERSE) == 0) return 0;
  size_t room = parameter_count > 2 && parameters[2] > 0 ? parameters[2] : size;
  for (; room > 0 && room <= std::numeric_limits<unsigned>::max(); room *= 2) {
    void* output = H5allocate_memory(room, false);
    if (output == nullptr) return 0;
    const unsigned written =
        lzf_decompress(*buffer, static_cast<unsigned>(size), output, static_cast<unsigned>(room));
    const bool needs_room = written == 0 && errno == E2BIG;
    if (written > 0) {
      std::swap(*buffer, output);
      *capacity = room;
    }
    H5free_memory(output);
    if (!needs_room) return written;
  }
  return 0;
}

void set_up_library() {
  H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);
  static const H5Z_class2_t lzf{H5Z_CLASS_T_VERS, 32000, 0, 1, "lzf", nullptr, nullptr, decompress_lzf};
  H5Zregister(&lzf);
}

template <class Number>
hid_t native_type() {
  if constexpr (std::is_floating_point_v<Number>)
    return sizeof(Number) == 4 ? H5T_NATIVE_FLOAT : H5T_NATIVE_DOUBLE;
  return sizeof(Number) == 4 ? H5T_NATIVE_INT32 : H5T_NATIVE_INT64;
}

hid_t text_type() {
  const hid_t type = H5Tcopy(H5T_C_S1);
  H5Tset_size(type, H5T_VARIABLE);
  H5Tset_cset(type, H5T_CSET_UTF8);
  return type;
}

hid_t space_of(const std::vector<size_t>& shape) {
  const std::vector<hsize_t> sizes(shape.begin(), shape.end());
  return sizes.empty() ? H5Screate(H5S_SCALAR)
                       : H5Screate_simple(static_cast<int>(sizes.size()), sizes.data(), nullptr);
}

std::vector<const char*> c_strings(const Names& values) {
  std::vector<const char*> pointers;
  for (const std::string& value : values) pointers.push_back(value.c_str());
  return pointers;
}

}  // namespace

Hdf5Object::Hdf5Object(int64_t id, Path file, std::string name)
    : handle_(std::make_shared<const Handle>(id)), file_(std::move(file)), name_(std::move(name)) {
  check(id);
}

int64_t Hdf5Object::id() const { return *handle_; }

void Hdf5Object::check(int64_t status) const {
  if (status < 0) throw InputError("{}: the HDF5 library reports: {}.", where(), deepest_error());
}

Hdf5Object::Handle Hdf5Object::checked(int64_t id) const {
  check(id);
  return Handle(id);
}

Hdf5Object Hdf5Object::open(const Path& path) {
  set_up_library();
  const Handle access(H5Pcreate(H5P_FILE_ACCESS));
  // Locks fail on many cluster file systems, and we only read.
  H5Pset_file_locking(access, false, true);
  return {H5Fopen(path.c_str(), H5F_ACC_RDONLY, access), path, ""};
}

// In memory, because the library reports a full disk late and then cannot close the file.
Hdf5Object Hdf5Object::create(const Path& path) {
  set_up_library();
  const Handle access(H5Pcreate(H5P_FILE_ACCESS));
  H5Pset_fapl_core(access, size_t{1} << 22U, false);
  return {H5Fcreate(path.c_str(), H5F_ACC_TRUNC, H5P_DEFAULT, access), path, ""};
}

void Hdf5Object::save() const {
  check(H5Fflush(id(), H5F_SCOPE_GLOBAL));
  const ssize_t size = H5Fget_file_image(id(), nullptr, 0);
  check(size);
  std::string image(static_cast<size_t>(size), '\0');
  check(H5Fget_file_image(id(), image.data(), image.size()));
  write_file(file_, image);
}

std::string Hdf5Object::where() const {
  return name_.empty() ? file_.string() : file_.string() + ": " + name_;
}

bool Hdf5Object::is_group() const { return H5Iget_type(id()) != H5I_DATASET; }

bool Hdf5Object::has(const std::string& name) const {
  return is_group() && H5Lexists(id(), name.c_str(), H5P_DEFAULT) > 0;
}

Hdf5Object Hdf5Object::child(const std::string& name) const {
  if (!has(name)) throw InputError("{}: it has no '{}'. {}", where(), name, suggest(name, children()));
  return {H5Oopen(id(), name.c_str(), H5P_DEFAULT), file_, name_ + "/" + name};
}

Names Hdf5Object::children() const {
  Names names;
  const auto add = [](hid_t, const char* name, const H5L_info_t*, void* found) -> herr_t {
    static_cast<Names*>(found)->emplace_back(name);
    return 0;
  };
  if (is_group()) check(H5Literate(id(), H5_INDEX_NAME, H5_ITER_INC, nullptr, add, &names));
  return names;
}

Hdf5Object::Type Hdf5Object::type() const {
  switch (H5Tget_class(checked(H5Dget_type(id())))) {
    case H5T_INTEGER:
      return Type::integer;
    case H5T_FLOAT:
      return Type::real;
    case H5T_STRING:
      return Type::text;
    case H5T_ENUM:
      return Type::boolean;
    default:
      return Type::other;
  }
}

std::vector<size_t> Hdf5Object::shape() const {
  std::vector<hsize_t> sizes(H5S_MAX_RANK);
  const int rank = H5Sget_simple_extent_dims(checked(H5Dget_space(id())), sizes.data(), nullptr);
  check(rank);
  return {sizes.begin(), sizes.begin() + rank};
}

size_t Hdf5Object::chunk_rows() const {
  std::vector<hsize_t> sizes(H5S_MAX_RANK, 1);
  H5Pget_chunk(checked(H5Dget_create_plist(id())), H5S_MAX_RANK, sizes.data());
  return sizes[0];
}

template <class Number>
std::vector<Number> Hdf5Object::read(size_t first, size_t count) const {
  const Handle creation = checked(H5Dget_create_plist(id()));
  for (int i = 0; i < H5Pget_nfilters(creation); ++i) {
    std::string name(64, '\0');
    const H5Z_filter_t filter = H5Pget_filter2(creation, static_cast<unsigned>(i), nullptr, nullptr, nullptr,
                                               name.size(), name.data(), nullptr);
    if (H5Zfilter_avail(filter) <= 0) {
      throw InputError(
          "{}: it is compressed with '{}' (filter {}), which cannot be read here. Save it with "
          "compression='gzip'.",
          where(), name.c_str(), filter);
    }
  }
  std::vector<size_t> sizes = shape();
  const Handle in_file = checked(H5Dget_space(id()));
  if (!sizes.empty()) {
    sizes[0] = count;
    std::vector<hsize_t> start(sizes.size());
    start[0] = first;
    const std::vector<hsize_t> counts(sizes.begin(), sizes.end());
    check(H5Sselect_hyperslab(in_file, H5S_SELECT_SET, start.data(), nullptr, counts.data(), nullptr));
  }
  std::vector<Number> values(std::accumulate(sizes.begin(), sizes.end(), size_t{1}, std::multiplies()));
  if (!values.empty())
    check(
        H5Dread(id(), native_type<Number>(), checked(space_of(sizes)), in_file, H5P_DEFAULT, values.data()));
  return values;
}

template std::vector<float> Hdf5Object::read(size_t, size_t) const;
template std::vector<double> Hdf5Object::read(size_t, size_t) const;
template std::vector<int64_t> Hdf5Object::read(size_t, size_t) const;

// `read(memory type, buffer)` fills a buffer from the dataset or attribute.
template <class Read>
Names Hdf5Object::as_text(int64_t type, int64_t space, Read read) const {
  const hssize_t points = H5Sget_simple_extent_npoints(space);
  check(points);
  const auto count = static_cast<size_t>(points);
  Names texts;
  if (count == 0) return texts;
  const auto convert = [&]<class Value>(hid_t memory_type, Value /*tag*/, const auto& to_text) {
    std::vector<Value> values(count);
    check(read(memory_type, values.data()));
    for (const Value& value : values) texts.push_back(to_text(value));
  };
  const auto real_text = [](auto value) {
    return std::isnan(value) ? std::string() : fmt::format("{}", value);
  };
  const size_t width = H5Tget_size(type);
  const H5T_class_t kind = H5Tget_class(type);
  if (kind == H5T_STRING && H5Tis_variable_str(type) > 0) {
    convert(type, static_cast<char*>(nullptr), [](char* text) {
      const std::unique_ptr<char, herr_t (*)(void*)> owner(text, H5free_memory);
      return std::string(text == nullptr ? "" : text);
    });
  } else if (kind == H5T_STRING) {
    std::string packed(count * width, '\0');
    check(read(type, packed.data()));
    for (size_t i = 0; i < count; ++i) texts.emplace_back(packed.substr(i * width, width).c_str());
  } else if (kind == H5T_FLOAT) {
    width <= 4 ? convert(H5T_NATIVE_FLOAT, 0.0F, real_text) : convert(H5T_NATIVE_DOUBLE, 0.0, real_text);
  } else if (kind == H5T_INTEGER || kind == H5T_ENUM) {
    convert(H5T_NATIVE_INT64, int64_t{0}, [&](int64_t value) {
      return kind == H5T_ENUM ? fmt::format("{}", value != 0) : std::to_string(value);
    });
  } else {
    throw InputError("{}: it holds neither text nor numbers.", where());
  }
  return texts;
}

Names Hdf5Object::read_text() const {
  read<float>(0, 0);  // names a missing filter
  return as_text(checked(H5Dget_type(id())), checked(H5Dget_space(id())), [&](hid_t type, void* values) {
    return H5Dread(id(), type, H5S_ALL, H5S_ALL, H5P_DEFAULT, values);
  });
}

bool Hdf5Object::has_attribute(const std::string& name) const { return H5Aexists(id(), name.c_str()) > 0; }

Names Hdf5Object::attribute(const std::string& name) const {
  if (!has_attribute(name)) return {};
  const Handle attribute = checked(H5Aopen(id(), name.c_str(), H5P_DEFAULT));
  return as_text(checked(H5Aget_type(attribute)), checked(H5Aget_space(attribute)),
                 [&](hid_t type, void* values) { return H5Aread(attribute, type, values); });
}

Hdf5Object Hdf5Object::add_group(const std::string& name) const {
  return {H5Gcreate2(id(), name.c_str(), H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT), file_, name_ + "/" + name};
}

Hdf5Object Hdf5Object::write_dataset(const std::string& name, int64_t type, const std::vector<size_t>& shape,
                                     const void* values) const {
  const Handle creation = checked(H5Pcreate(H5P_DATASET_CREATE));
  H5Pset_obj_track_times(creation, false);  // the same content gives the same bytes
  Hdf5Object dataset(
      H5Dcreate2(id(), name.c_str(), type, checked(space_of(shape)), H5P_DEFAULT, creation, H5P_DEFAULT),
      file_, name_ + "/" + name);
  if (values != nullptr) check(H5Dwrite(dataset.id(), type, H5S_ALL, H5S_ALL, H5P_DEFAULT, values));
  return dataset;
}

template <class Number>
Hdf5Object Hdf5Object::add_dataset(const std::string& name, const std::vector<Number>& values,
                                   std::vector<size_t> shape) const {
  if (shape.empty()) shape = {values.size()};
  return write_dataset(name, native_type<Number>(), shape, values.data());
}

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

// The enumeration that h5py reads as a boolean.
void Hdf5Object::set_flag(const std::string& name, bool value) const {
  const Handle type = checked(H5Tenum_create(H5T_NATIVE_INT8));
  const int8_t no = 0;
  const int8_t yes = 1;
  H5Tenum_insert(type, "FALSE", &no);
  H5Tenum_insert(type, "TRUE", &yes);
  write_attribute(name, type, {}, value ? &yes : &no);
}

}  // namespace phenoproof
