#include "harness/core/unicode.hpp"

#include <unicode/normalizer2.h>
#include <unicode/ucnv.h>
#include <unicode/ustring.h>

#include <stdexcept>

#include "harness/core/text.hpp"

namespace phenoproof {
namespace {

bool is_ascii(std::string_view bytes) {
  unsigned char seen = 0;
  for (const char byte : bytes) seen |= static_cast<unsigned char>(byte);
  return seen < 0x80;
}

int32_t icu_length(std::string_view bytes) { return static_cast<int32_t>(bytes.size()); }

const char* marked_encoding(std::string_view bytes) {
  UErrorCode status = U_ZERO_ERROR;
  return ucnv_detectUnicodeSignature(bytes.data(), icu_length(bytes.substr(0, 4)), nullptr, &status);
}

std::string in_normal_form(std::string text, const icu::Normalizer2* (*form)(UErrorCode&)) {
  if (is_ascii(text)) return text;
  UErrorCode status = U_ZERO_ERROR;
  std::string normal;
  icu::StringByteSink sink(&normal);
  if (const icu::Normalizer2* normaliser = form(status))
    normaliser->normalizeUTF8(0, text, sink, nullptr, status);
  if (U_FAILURE(status) != 0) throw std::runtime_error(u_errorName(status));
  return normal;
}

}  // namespace

bool is_utf8(std::string_view bytes) {
  UErrorCode status = U_ZERO_ERROR;
  if (!is_ascii(bytes)) u_strFromUTF8(nullptr, 0, nullptr, bytes.data(), icu_length(bytes), &status);
  return status != U_INVALID_CHAR_FOUND;
}

bool has_wide_mark(std::string_view bytes) {
  const std::string_view encoding = marked_encoding(bytes) != nullptr ? marked_encoding(bytes) : "";
  return encoding.starts_with("UTF-16") || encoding.starts_with("UTF-32");
}

std::string from_wide(std::string_view bytes) {
  std::string text;
  return icu::UnicodeString(bytes.data(), icu_length(bytes), marked_encoding(bytes)).toUTF8String(text);
}

std::string composed(std::string text) {
  return in_normal_form(std::move(text), icu::Normalizer2::getNFCInstance);
}

std::string decomposed(std::string text) {
  return in_normal_form(std::move(text), icu::Normalizer2::getNFDInstance);
}

std::string tidied(std::string_view text) {
  text = trim(text);
  // Bytes that are not UTF-8 are kept, so that names which differ in them stay different.
  if (is_ascii(text) || !is_utf8(text)) return std::string(text);
  std::string spaced;
  icu::UnicodeString letters = icu::UnicodeString::fromUTF8(text);
  for (int32_t i = 0; i < letters.length(); ++i) {
    if (letters[i] == u'\u00A0' || letters[i] == u'\u202F') letters.setCharAt(i, u' ');
  }
  return composed(letters.toUTF8String(spaced));
}

std::string folded(std::string_view text) {
  if (is_ascii(text) || !is_utf8(text)) return lower_case(trim(text));
  std::string lower;
  return composed(icu::UnicodeString::fromUTF8(decomposed(tidied(text))).foldCase().toUTF8String(lower));
}

}  // namespace phenoproof
