#pragma once

#include <string>

namespace phenoproof {

/// The bytes that this process may still take: what the machine has available, within its container's or
/// job's limit. PHENOPROOF_MEMORY_GB replaces that limit on the whole process.
double free_memory();

/// Throws an InputError unless so many bytes are free. Linux would grant them, and later kill the process.
void require_memory(double bytes, const std::string& for_what);

/// "120 MB", "3.5 GB".
std::string describe_bytes(double bytes);

}  // namespace phenoproof
