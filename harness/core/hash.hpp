#pragma once

#include <compare>
#include <cstdint>
#include <iosfwd>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

namespace phenoproof {

/// A 128-bit content hash.
struct Digest {
  uint64_t high = 0;
  uint64_t low = 0;

  std::string hex() const;
  auto operator<=>(const Digest&) const = default;
};

/// Hashes a sequence of values. Each is hashed with its length, so ("ab", "c") differs from ("a", "bc").
class Hasher {
 public:
  Hasher& add(std::string_view bytes);
  Hasher& add(const Digest& digest) { return add(digest.high).add(digest.low); }

  /// Integers hash by value, whatever their width.
  template <class Number>
    requires std::is_arithmetic_v<Number> || std::is_enum_v<Number>
  Hasher& add(Number number) {
    using Wide = std::conditional_t<std::is_floating_point_v<Number>, double, int64_t>;
    const auto wide = static_cast<Wide>(number);
    return add(std::string_view(reinterpret_cast<const char*>(&wide), sizeof wide));
  }

  template <class Item>
  Hasher& add(const std::vector<Item>& items) {
    if constexpr (std::is_arithmetic_v<Item>) {
      return add(std::string_view(reinterpret_cast<const char*>(items.data()), items.size() * sizeof(Item)));
    } else {
      for (const Item& item : items) add(item);
      return add(items.size());
    }
  }

  Digest digest() const { return state_; }

 private:
  Digest state_;
};

template <class... Parts>
Digest hash_of(const Parts&... parts) {
  Hasher hasher;
  (hasher.add(parts), ...);
  return hasher.digest();
}

/// The XXH128 of a stream's bytes, as `xxh128sum` prints it.
Digest hash_stream(std::istream& stream);

}  // namespace phenoproof
