#include "harness/io/hdf5.hpp"

#include <stdexcept>

#include "harness/core/error.hpp"
#include "harness/io/hdf5_library.hpp"

namespace phenoproof {

Hdf5Object::Hdf5Object(int64_t id, Path file, std::string name, Mode mode)
    : handle_(std::make_shared<const Handle>(id)),
      file_(std::move(file)),
      name_(std::move(name)),
      mode_(mode) {
  check(id);
}

int64_t Hdf5Object::id() const { return *handle_; }

void Hdf5Object::check(int64_t status) const {
  if (status >= 0) return;
  if (mode_ != Mode::reading)
    throw std::runtime_error(fmt::format("cannot write {}: {}", file_.string(), deepest_error()));
  throw InputError("{}: it cannot be read ({}). If it is damaged or cut short, fetch or save it again.",
                   where(), deepest_error());
}

Hdf5Object::Handle Hdf5Object::checked(int64_t id) const {
  check(id);
  return Handle(id);
}

Hdf5Object Hdf5Object::open(const Path& path) {
  const Handle access(file_access());
  return {H5Fopen(path.c_str(), H5F_ACC_RDONLY, access), path, "", Mode::reading};
}

std::string Hdf5Object::where() const {
  return name_.empty() ? file_.string() : file_.string() + ": " + name_;
}

bool Hdf5Object::is_dataset() const { return H5Iget_type(id()) == H5I_DATASET; }

bool Hdf5Object::is_compound() const {
  return is_dataset() && field_ < 0 && H5Tget_class(stored_type()) == H5T_COMPOUND;
}

bool Hdf5Object::is_group() const { return !is_dataset() || is_compound(); }

bool Hdf5Object::has(const std::string& name) const {
  if (is_dataset()) return position_of(children(), name).has_value();
  const size_t slash = name.find('/');
  const std::string first = name.substr(0, slash);
  if (first.empty() || first == ".") return false;
  const htri_t found = H5Lexists(id(), first.c_str(), H5P_DEFAULT);
  check(found);
  return found > 0 && (slash == std::string::npos || step(first).has(name.substr(slash + 1)));
}

Hdf5Object Hdf5Object::step(const std::string& name) const {
  bool leaves_file = false;
  const auto refuse = [](const char*, const char*, const char*, const char*, unsigned*, hid_t, void* seen) {
    *static_cast<bool*>(seen) = true;
    return herr_t{-1};
  };
  const Handle access = checked(H5Pcreate(H5P_LINK_ACCESS));
  check(H5Pset_elink_cb(access, refuse, &leaves_file));
  const hid_t opened = H5Oopen(id(), name.c_str(), access);
  if (!leaves_file) {
    Hdf5Object object = member(opened, name);
    if (!object.is_dataset()) return object;
    const Handle creation = object.checked(H5Dget_create_plist(opened));
    if (H5Pget_external_count(creation) == 0 && H5Pget_layout(creation) != H5D_VIRTUAL) return object;
  }
  throw InputError("{}: its '{}' is kept in another file, which is never opened. Save the data as one file.",
                   where(), name);
}

Hdf5Object Hdf5Object::child(const std::string& name) const {
  if (!has(name)) throw InputError("{}: it has no '{}'. {}", where(), name, suggest(name, children()));
  if (is_dataset()) {
    Hdf5Object field = *this;
    field.name_ += "/" + name;
    field.field_ = static_cast<int>(*position_of(children(), name));
    return field;
  }
  const size_t slash = name.find('/');
  return slash == std::string::npos ? step(name) : step(name.substr(0, slash)).child(name.substr(slash + 1));
}

Names Hdf5Object::children() const {
  Names names;
  if (is_compound()) {
    const Handle type = stored_type();
    for (int i = 0; i < H5Tget_nmembers(type); ++i) {
      const std::unique_ptr<char, herr_t (*)(void*)> name(H5Tget_member_name(type, static_cast<unsigned>(i)),
                                                          H5free_memory);
      names.emplace_back(name ? name.get() : "");
    }
  }
  const auto add = [](hid_t, const char* name, const H5L_info_t*, void* found) -> herr_t {
    static_cast<Names*>(found)->emplace_back(name);
    return 0;
  };
  if (!is_dataset()) check(H5Literate(id(), H5_INDEX_NAME, H5_ITER_INC, nullptr, add, &names));
  return names;
}

Names Hdf5Object::paths_in(const std::string& group) const {
  Names paths = has(group) ? child(group).children() : Names{};
  for (std::string& path : paths) path.insert(0, group + "/");
  return paths;
}

bool Hdf5Object::has_attribute(const std::string& name) const {
  const htri_t found = H5Aexists(id(), name.c_str());
  check(found);
  return found > 0;
}

Hdf5Object::Handle Hdf5Object::stored_type() const {
  if (!is_dataset()) throw InputError("{}: expected an array, found a group.", where());
  if (field_ < 0) return checked(H5Dget_type(id()));
  return checked(H5Tget_member_type(checked(H5Dget_type(id())), static_cast<unsigned>(field_)));
}

Hdf5Object::Handle Hdf5Object::value_type() const {
  const Handle type = stored_type();
  return checked(field_ >= 0 && H5Tget_class(type) == H5T_ARRAY ? H5Tget_super(type) : H5Tcopy(type));
}

std::vector<size_t> Hdf5Object::shape() const {
  if (is_group()) return {};
  std::vector<hsize_t> sizes(size_t{2} * H5S_MAX_RANK);
  int rank = H5Sget_simple_extent_dims(checked(H5Dget_space(id())), sizes.data(), nullptr);
  check(rank);
  if (field_ >= 0 && H5Tget_class(stored_type()) == H5T_ARRAY)
    rank += std::max(H5Tget_array_dims2(stored_type(), sizes.data() + rank), 0);
  return {sizes.begin(), sizes.begin() + rank};
}

}  // namespace phenoproof
