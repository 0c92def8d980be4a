#pragma once

#include "harness/core/files.hpp"
#include "harness/study/fitting.hpp"

namespace phenoproof {

/// The version of the files in a result folder's models/. docs/results.md describes them.
inline constexpr size_t kModelFormat = 1;

struct SavedModel {
  /// The method's registered name.
  std::string method;
  Fitted fitted;
};

/// Within a result folder, by the name that the study gave the method.
inline Path model_path(const std::string& method) { return Path("models") / (file_name_for(method) + ".h5"); }

void write_model(const Path& path, const SavedModel& saved);
SavedModel read_model(const Path& path);

}  // namespace phenoproof
