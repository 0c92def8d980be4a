#include "harness/io/hdf5_library.hpp"

#include <lzf.h>

#include <limits>

namespace phenoproof {
namespace {

// The third parameter is the size of a chunk, or less for text of varying length.
size_t decompress_lzf(unsigned flags, size_t parameter_count, const unsigned* parameters, size_t size,
                      size_t* capacity, void** buffer) {
  if ((flags & H5Z_FLAG_REVERSE) == 0) return 0;
  // Three bytes of lzf give at most 264.
  const size_t most = std::min<size_t>(size * 2 * 88, std::numeric_limits<unsigned>::max());
  const size_t least = parameter_count > 2 ? parameters[2] : 0;
  for (size_t room = least > 0 ? least : size; room > 0 && room <= most; room *= 2) {
    void* output = H5allocate_memory(room, false);
    if (output == nullptr) return 0;
    const unsigned written =
        lzf_decompress(*buffer, static_cast<unsigned>(size), output, static_cast<unsigned>(room));
    const bool needs_room = written == 0 && errno == E2BIG;
    const bool whole = written > 0 && written >= least;
    if (whole) {
      std::swap(*buffer, output);
      *capacity = room;
    }
    H5free_memory(output);
    if (!needs_room) return whole ? written : 0;
  }
  return 0;
}

}  // namespace

hid_t file_access() {
  // The library's clean-up at exit crashes on a file that a full disk kept it from closing.
  H5dont_atexit();
  H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);
  static const H5Z_class2_t lzf{H5Z_CLASS_T_VERS, kLzfFilter, 0, 1, "lzf", nullptr, nullptr, decompress_lzf};
  // In Python the library may be h5py's too, whose filter also writes. A plugin is not wanted: Debian's
  // fails.
  unsigned plugins = 0;
  H5PLget_loading_state(&plugins);
  H5PLset_loading_state(0);
  if (H5Zfilter_avail(kLzfFilter) <= 0) H5Zregister(&lzf);
  H5PLset_loading_state(plugins);
  const hid_t access = H5Pcreate(H5P_FILE_ACCESS);
  // Locks fail on many cluster file systems, and we write only files that nobody else knows of.
  H5Pset_file_locking(access, false, true);
  return access;
}

std::string deepest_error() {
  std::string reason = "unknown reason";
  const auto keep = [](unsigned depth, const H5E_error2_t* error, void* kept) -> herr_t {
    if (depth == 0 && error->desc != nullptr) *static_cast<std::string*>(kept) = error->desc;
    return 0;
  };
  H5Ewalk2(H5E_DEFAULT, H5E_WALK_UPWARD, keep, &reason);
  // A failed system call is reported with its time, buffer and offsets, of which only this helps.
  constexpr std::string_view lead = "error message = '";
  if (const size_t at = reason.find(lead); at != std::string::npos)
    return reason.substr(at + lead.size(), reason.find('\'', at + lead.size()) - at - lead.size());
  return reason;
}

std::unique_lock<std::mutex> lock_hdf5() {
  static std::mutex mutex;
  std::unique_lock lock(mutex);
  H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);  // each thread has its own setting
  return lock;
}

}  // namespace phenoproof
