#pragma once

#include <string>
#include <string_view>

namespace phenoproof {

bool is_utf8(std::string_view bytes);

/// Whether the bytes start with the byte-order mark of UTF-16 or UTF-32.
bool has_wide_mark(std::string_view bytes);

/// Text that has such a mark, as UTF-8.
std::string from_wide(std::string_view bytes);

/// With each accent joined to its letter (NFC), as most programs write it.
std::string composed(std::string text);

/// With each accent after its letter (NFD), as macOS may write it.
std::string decomposed(std::string text);

/// A name or label as it is kept: trimmed, composed, and with plain spaces for no-break ones.
std::string tidied(std::string_view text);

/// The same for texts that, once tidied, differ only in letter case.
std::string folded(std::string_view text);

}  // namespace phenoproof
