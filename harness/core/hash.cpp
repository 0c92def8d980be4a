#include "harness/core/hash.hpp"

#include <fmt/format.h>
#include <xxhash.h>

#include <array>
#include <istream>
#include <memory>

namespace phenoproof {

std::string Digest::hex() const { return fmt::format("{:016x}{:016x}", high, low); }

Hasher& Hasher::add(std::string_view bytes) {
  const XXH128_hash_t part = XXH3_128bits(bytes.data(), bytes.size());
  const std::array<uint64_t, 4> chain{state_.high, state_.low, part.high64, part.low64};
  const XXH128_hash_t next = XXH3_128bits(chain.data(), sizeof chain);
  state_ = {next.high64, next.low64};
  return *this;
}

Digest hash_stream(std::istream& stream) {
  const std::unique_ptr<XXH3_state_t, XXH_errorcode (*)(XXH3_state_t*)> state(XXH3_createState(),
                                                                              XXH3_freeState);
  XXH3_128bits_reset(state.get());
  std::string piece(size_t{1} << 18U, '\0');
  while (stream.read(piece.data(), std::ssize(piece)).gcount() > 0) {
    XXH3_128bits_update(state.get(), piece.data(), static_cast<size_t>(stream.gcount()));
  }
  const XXH128_hash_t hash = XXH3_128bits_digest(state.get());
  return {hash.high64, hash.low64};
}

}  // namespace phenoproof
