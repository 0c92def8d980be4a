#include "harness/study/store.hpp"

namespace phenoproof {

Path Store::path_of(const Digest& key) const { return folder_ / hash_of(build_, key).hex(); }

std::optional<std::string> Store::load(const Digest& key) const {
  if (!reuse_ || !is_regular_file(path_of(key))) return {};
  std::string entry = read_file(path_of(key));
  const std::string checksum = entry.substr(0, Digest{}.hex().size());
  entry.erase(0, checksum.size());
  if (checksum != hash_of(key, entry).hex()) return {};
  return entry;
}

void Store::save(const Digest& key, const std::string& bytes) const {
  try {
    PendingFile file(path_of(key));
    write_file(file.path(), hash_of(key, bytes).hex() + bytes);
    file.commit();
  } catch (const std::system_error&) {
    ++failed_saves_;
  }
}

}  // namespace phenoproof
