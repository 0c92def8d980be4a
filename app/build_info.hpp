#pragma once

namespace phenoproof {

extern const char* const kVersion;

/// A hash of the sources, the compiler and its flags. Stored steps of another build are never served.
extern const char* const kBuildId;

/// configs/demo.yaml.
extern const char* const kDemoStudy;

}  // namespace phenoproof
