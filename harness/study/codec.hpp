#pragma once

#include <cereal/archives/portable_binary.hpp>
#include <cereal/types/array.hpp>
#include <cereal/types/map.hpp>
#include <cereal/types/string.hpp>
#include <cereal/types/tuple.hpp>
#include <cereal/types/utility.hpp>
#include <cereal/types/vector.hpp>
#include <sstream>

// The store's form of a step's result. It holds for one build only.

namespace phenoproof {

template <class Value>
std::string to_bytes(const Value& value) {
  std::ostringstream bytes;
  cereal::PortableBinaryOutputArchive{bytes}(value);
  return std::move(bytes).str();
}

template <class Value>
void from_bytes(const std::string& bytes, Value& value) {
  std::istringstream stream(bytes);
  cereal::PortableBinaryInputArchive{stream}(value);
}

}  // namespace phenoproof
