#include "harness/io/matrix_rows.hpp"

#include <fast_float/fast_float.h>

#include <bit>
#include <cmath>
#include <cstring>

#include "harness/core/error.hpp"

namespace phenoproof {
namespace {

static_assert(std::endian::native == std::endian::little);

uint64_t eight_bytes(const char* text) {
  uint64_t word = 0;
  std::memcpy(&word, text, sizeof word);
  return word;
}

// The digits that eight bytes start with.
struct DigitRun {
  size_t length;
  /// As if zeros made them up to eight.
  uint64_t value;

  explicit DigitRun(uint64_t bytes) {
    constexpr uint64_t each = 0x0101'0101'0101'0101U;
    uint64_t digits = bytes ^ ('0' * each);
    const uint64_t others = ((digits + (0x80 - 10) * each) | digits) & (0x80 * each);
    length = static_cast<size_t>(std::countr_zero(others)) / 8;
    digits &= ((others & -others) >> 7U) - 1;
    digits = (digits * 10 + (digits >> 8U)) & 0x00FF'00FF'00FF'00FFU;
    digits = (digits * 100 + (digits >> 16U)) & 0x0000'FFFF'0000'FFFFU;
    value = (digits * 10'000 + (digits >> 32U)) & 0xFFFF'FFFFU;
  }
};

// Whether a double that is off by up to 2^15 of its last place could round to another float than the true
// one.
bool is_near_tie(double number) {
  constexpr uint64_t dropped = uint64_t{1} << 29U;
  constexpr uint64_t error = uint64_t{1} << 15U;
  return (std::bit_cast<uint64_t>(number) + dropped / 2 + error) % dropped <= 2 * error;
}

// Reads bare numbers that end in a separator, which nearly all of a matrix is, and stops at anything else.
class BareNumbers {
 public:
  BareNumbers(const std::string& text, size_t at, char separator, char mark)
      : at_(text.data() + at),
        end_(text.data() + text.size()),
        separator_(separator),
        options_(fast_float::chars_format::general, mark == separator ? '\0' : mark) {
    const auto byte = [](char letter) { return uint64_t{static_cast<unsigned char>(letter)}; };
    short_zeros_ = ('0' | byte(separator) << 8U) * 0x0001'0001'0001'0001U;
    long_zeros_ = ('0' | byte(options_.decimal_point) << 8U | byte('0') << 16U | byte(separator) << 24U) *
                  0x1'0000'0001U;
  }

  const char* position() const { return at_; }

  // Gives the places from `place` up to `last` their values, and returns the place at which it stopped.
  size_t read(size_t place, size_t last, SparseRow& row) {
    // Zeros and digits are read eight bytes at a time, without looking for the end.
    while (end_ - at_ >= 64 && place + 8 < last) {
      if (skip_zeros(place)) continue;
      float value = 0;
      if (!read_number(value)) break;
      if (value != 0) row.add(place, value);
      ++place;
    }
    return place;
  }

 private:
  // Passes zeros written as 0 or 0.0, and says whether all of the next sixteen bytes were such.
  bool skip_zeros(size_t& place) {
    const uint64_t first = eight_bytes(at_);
    const bool is_short = static_cast<uint16_t>(first ^ short_zeros_) == 0;
    if (!is_short && static_cast<uint32_t>(first ^ long_zeros_) != 0) return false;
    const uint64_t zeros = is_short ? short_zeros_ : long_zeros_;
    const auto low = static_cast<size_t>(std::countr_zero(first ^ zeros));
    const auto high = static_cast<size_t>(std::countr_zero(eight_bytes(at_ + 8) ^ zeros));
    const size_t bytes = (low + (low / 64) * high) / 8;
    const size_t shift = is_short ? 1 : 2;
    place += bytes >> shift;
    at_ += bytes >> shift << shift;
    return bytes == 16;
  }

  bool read_number(float& value) {
    if (const auto digit = static_cast<unsigned>(*at_ - '0'); digit < 10 && at_[1] == separator_) {
      value = static_cast<float>(digit);
      at_ += 2;
      return true;
    }
    // A branch on the sign would be mispredicted for half of scaled values.
    const auto negative = static_cast<uint32_t>(*at_ == '-');
    const char* const digits = at_ + negative;
    double number = 0;
    const char* after = read_decimal(digits, number);
    if (after == nullptr) {
      const auto parsed = fast_float::from_chars_advanced(digits, end_, number, options_);
      if (parsed.ec != std::errc{} || *parsed.ptr != separator_ || *digits == '-' ||
          !(number <= std::numeric_limits<float>::max()))
        return false;
      after = parsed.ptr;
    }
    value = std::bit_cast<float>(std::bit_cast<uint32_t>(static_cast<float>(number)) | negative << 31U);
    at_ = after + 1;
    return true;
  }

  // Sixteen decimals settle a float, unless it is tiny or near a tie. Gives the separator's position, or
  // null.
  const char* read_decimal(const char* at, double& number) const {
    const char* const first = at;
    int whole = 0;
    for (; at - first < 7 && *at >= '0' && *at <= '9'; ++at) whole = whole * 10 + (*at - '0');
    number = whole;
    if (at == first || *at != options_.decimal_point) return at != first && *at == separator_ ? at : nullptr;
    const DigitRun high(eight_bytes(at + 1));
    uint64_t decimals = high.value * 100'000'000;
    size_t ignored = 0;
    if (high.length < 8) {
      at += 1 + high.length;
    } else {
      const DigitRun low(eight_bytes(at + 9));
      decimals += low.value;
      ignored = DigitRun(eight_bytes(at + 17)).length & (0 - low.length / 8);
      at += 9 + low.length + ignored;
    }
    number += static_cast<double>(static_cast<int64_t>(decimals)) * 1e-16;
    return *at == separator_ && (number >= 1e-4 || ignored == 0) && !is_near_tie(number) ? at : nullptr;
  }

  const char* at_;
  const char* end_;
  char separator_;
  fast_float::parse_options options_;
  uint64_t short_zeros_;
  uint64_t long_zeros_;
};

}  // namespace

MatrixRowParser::MatrixRowParser(const DelimitedReader& reader, const Indices& value_columns,
                                 MissingValues missing)
    : reader_(reader),
      missing_(missing),
      places_(invert(value_columns, reader.header().size())),
      runs_(places_.size()) {
  for (size_t j = places_.size(); j-- > 0;) {
    if (places_[j] == kAbsent) continue;
    runs_[j] = 1 + (j + 1 < places_.size() && places_[j + 1] == places_[j] + 1 ? runs_[j + 1] : 0);
  }
}

void MatrixRowParser::parse(TextRecord& record, NumberReader& numbers, MatrixRow& row) const {
  std::string& text = record.text;
  row.name.clear();
  row.values.resize(0);
  row.others.clear();
  size_t column = 0;
  size_t filled = 0;
  for (size_t at = 0; at <= text.size(); ++column) {
    if (column < runs_.size() && runs_[column] > 0) {
      BareNumbers bare(text, at, reader_.separator(), numbers.settled_mark());
      column += bare.read(places_[column], places_[column] + runs_[column], row.values) - places_[column];
      at = static_cast<size_t>(bare.position() - text.data());
    }
    const std::string_view field = take_field(text, at, reader_.separator());
    if (!field.empty()) filled = column + 1;
    if (column >= places_.size()) continue;
    if (places_[column] == kAbsent) {
      if (column == 0) row.name = field;
      row.others.emplace_back(means_missing(field) ? "" : field);
      continue;
    }
    // A row that is cut short may end in part of a number.
    if (at > text.size()) reader_.check_width(record, column + 1, filled);
    if (const float value = read_value(field, column, record, numbers); value != 0)
      row.values.add(places_[column], value);
  }
  reader_.check_width(record, column, filled);
  if (places_[0] == kAbsent && row.name.empty())
    throw InputError("{}: this row has no name.", reader_.where(record));
}

float MatrixRowParser::read_value(std::string_view text, size_t column, const TextRecord& record,
                                  NumberReader& numbers) const {
  std::optional<double> number = numbers.read(text);
  if (!number && missing_ == MissingValues::as_nan && means_missing(text)) number = kMissing;
  if (!number || std::abs(*number) > std::numeric_limits<float>::max()) {
    throw InputError(
        "{}: expected a number in column '{}', found '{}'. {}", reader_.where(record),
        reader_.header()[column], text.substr(0, 100),
        means_missing(text)
            ? "A matrix cannot have missing values, unless its cohort says 'missing: mean' or 'missing: "
              "keep'."
            : "If the table mixes values with metadata, name its value columns under 'features'.");
  }
  return static_cast<float>(*number);
}

}  // namespace phenoproof
