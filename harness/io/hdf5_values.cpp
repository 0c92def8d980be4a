#include <fmt/format.h>

#include <cstring>
#include <map>
#include <numeric>

#include "harness/core/error.hpp"
#include "harness/io/data_frame.hpp"
#include "harness/io/hdf5_guard.hpp"
#include "harness/io/hdf5_library.hpp"
#include "harness/io/input_limits.hpp"

namespace phenoproof {
namespace {

// An enumeration's names, by the bytes of their values. h5py writes booleans so, and R factors as well.
std::map<std::string, std::string> enumeration_names(hid_t type) {
  std::map<std::string, std::string> names;
  for (int i = 0; i < H5Tget_nmembers(type); ++i) {
    const auto member = static_cast<unsigned>(i);
    std::string bytes(H5Tget_size(type), '\0');
    const std::unique_ptr<char, herr_t (*)(void*)> owner(H5Tget_member_name(type, member), H5free_memory);
    if (!owner || H5Tget_member_value(type, member, bytes.data()) < 0) continue;
    const std::string name = owner.get();
    if (name != "NA") names[bytes] = name == "TRUE" || name == "FALSE" ? lower_case(name) : name;
  }
  return names;
}

template <class Size>
double product_of(const std::vector<Size>& sizes) {
  return std::accumulate(sizes.begin(), sizes.end(), 1.0,
                         [](double product, Size size) { return product * static_cast<double>(size); });
}

}  // namespace

void Hdf5Object::check_size(double bytes) const {
  const size_t file_bytes = file_size(file_);
  if (bytes <= kMostExpansion * static_cast<double>(file_bytes)) return;
  throw InputError(
      "{}: it declares {:.3g} bytes in a file of {}, beyond the limit of {} times as many. The file is "
      "damaged.",
      where(), bytes, count_of(file_bytes, "byte"), kMostExpansion);
}

size_t Hdf5Object::checked_count(size_t value_bytes) const {
  const auto stored_bytes = static_cast<double>(H5Tget_size(value_type()));
  if (is_group()) throw InputError("{}: expected an array, found a table.", where());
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
  std::vector<hsize_t> chunk(H5S_MAX_RANK, 1);
  if (H5Pget_layout(creation) == H5D_CHUNKED) check(H5Pget_chunk(creation, H5S_MAX_RANK, chunk.data()));
  const bool is_null = H5Sget_simple_extent_type(checked(H5Dget_space(id()))) == H5S_NULL;
  const double count = is_null ? 0 : product_of(shape());
  if (count > 0)
    check_size(std::max(product_of(chunk) * stored_bytes,
                        count * std::max(stored_bytes, static_cast<double>(value_bytes))));
  return static_cast<size_t>(count);
}

void Hdf5Object::read_into(int64_t type, void* values, const std::vector<size_t>& start,
                           const std::vector<size_t>& sizes) const {
  const Handle in_file = checked(H5Dget_space(id()));
  const int rank = H5Sget_simple_extent_ndims(in_file);
  check(rank);
  std::vector<size_t> box = sizes.empty() ? shape() : sizes;
  const std::vector<hsize_t> counts(box.begin(), box.end());
  const std::vector<hsize_t> corner(start.begin(), start.end());
  if (!sizes.empty())
    check(H5Sselect_hyperslab(in_file, H5S_SELECT_SET, corner.data(), nullptr, counts.data(), nullptr));
  const auto inner_rank = static_cast<unsigned>(std::ssize(box) - rank);
  box.resize(static_cast<size_t>(rank));
  const auto read_as = [&](hid_t memory_type) {
    check(H5Dread(id(), memory_type, checked(space_of(box)), in_file, H5P_DEFAULT, values));
  };
  if (field_ < 0) return read_as(type);
  const Handle field =
      checked(inner_rank > 0 ? H5Tarray_create2(type, inner_rank, counts.data() + rank) : H5Tcopy(type));
  const Handle record = checked(H5Tcreate(H5T_COMPOUND, H5Tget_size(field)));
  const std::unique_ptr<char, herr_t (*)(void*)> name(
      H5Tget_member_name(checked(H5Dget_type(id())), static_cast<unsigned>(field_)), H5free_memory);
  check(H5Tinsert(record, name.get(), 0, field));
  read_as(record);
}

template <class Number>
std::vector<Number> Hdf5Object::read() const {
  std::vector<Number> values(checked_count(sizeof(Number)));
  if (!values.empty()) read_into(native_type<Number>(), values.data());
  return values;
}

template std::vector<float> Hdf5Object::read() const;
template std::vector<double> Hdf5Object::read() const;
template std::vector<int64_t> Hdf5Object::read() const;

// `read(memory type, buffer)` fills a buffer from the dataset or attribute.
template <class Read>
Names Hdf5Object::as_text(int64_t type, size_t count, Read read) const {
  Names texts;
  if (count == 0) return texts;
  texts.reserve(count);
  const size_t width = H5Tget_size(type);
  const auto convert = [&]<class Value>(hid_t memory_type, Value /*tag*/, const auto& to_text) {
    std::vector<Value> values(count);
    read(memory_type, values.data());
    for (const Value& value : values) texts.push_back(to_text(value));
  };
  const auto unpack = [&](const auto& to_text) {
    std::string packed(count * width, '\0');
    read(type, packed.data());
    for (size_t i = 0; i < count; ++i)
      texts.emplace_back(to_text(std::string_view(packed).substr(i * width, width)));
  };
  const H5T_class_t kind = H5Tget_class(type);
  if (kind == H5T_STRING && H5Tis_variable_str(type) > 0) {
    // Sound text takes about a microsecond a value.
    const Hdf5Guard guard(where() + ": its text is damaged. Fetch or save the file again.",
                          5 + count / 20'000);
    convert(type, static_cast<char*>(nullptr), [](char* text) {
      const std::unique_ptr<char, herr_t (*)(void*)> owner(text, H5free_memory);
      return std::string(text == nullptr ? "" : text);
    });
  } else if (kind == H5T_STRING) {
    unpack([](std::string_view text) { return trim(text.substr(0, text.find('\0'))); });
  } else if (kind == H5T_ENUM) {
    std::map<std::string, std::string> names = enumeration_names(type);
    unpack([&](std::string_view bytes) { return names[std::string(bytes)]; });
  } else if (kind == H5T_FLOAT) {
    const auto to_text = [](auto value) { return real_text(value); };
    width <= 4 ? convert(H5T_NATIVE_FLOAT, 0.0F, to_text) : convert(H5T_NATIVE_DOUBLE, 0.0, to_text);
  } else if (kind == H5T_INTEGER && H5Tget_sign(type) == H5T_SGN_NONE) {
    convert(H5T_NATIVE_UINT64, uint64_t{0}, [](uint64_t value) { return fmt::to_string(value); });
  } else if (kind == H5T_INTEGER) {
    convert(H5T_NATIVE_INT64, int64_t{0},
            [](int64_t value) { return value == kMissingInR ? "" : fmt::to_string(value); });
  } else {
    throw InputError("{}: it holds neither text nor numbers.", where());
  }
  return texts;
}

Names Hdf5Object::read_text() const {
  const size_t count = checked_count(sizeof(std::string));
  if (count > kLongestSide)
    throw InputError("{}: it has {}, beyond the limit of {}.", where(), count_of(count, "name"),
                     count_of(kLongestSide, "name"));
  return as_text(value_type(), count, [&](hid_t type, void* values) { read_into(type, values); });
}

Names Hdf5Object::attribute(const std::string& name) const {
  if (!has_attribute(name)) return {};
  const Handle attribute = checked(H5Aopen(id(), name.c_str(), H5P_DEFAULT));
  const Handle type = checked(H5Aget_type(attribute));
  const hssize_t count = H5Sget_simple_extent_npoints(checked(H5Aget_space(attribute)));
  check(count);
  check_size(static_cast<double>(count) * static_cast<double>(H5Tget_size(type)));
  return as_text(type, static_cast<size_t>(count),
                 [&](hid_t memory_type, void* values) { check(H5Aread(attribute, memory_type, values)); });
}

}  // namespace phenoproof
