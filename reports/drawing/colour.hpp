#pragma once

#include <cstdint>
#include <span>
#include <string>

namespace phenoproof {

struct Colour {
  uint32_t rgb = 0;

  std::string hex() const;
  bool is_dark() const;
  bool operator==(const Colour&) const = default;
};

/// From `from` at 0 to `to` at 1.
Colour blend(Colour from, Colour to, double share);

inline constexpr Colour kInk{0x1a1a1a};
inline constexpr Colour kFaintInk{0x5f6368};
inline constexpr Colour kGuide{0x9aa0a6};
inline constexpr Colour kNeutral{0xc8c8c8};
inline constexpr Colour kShade{0xececec};
inline constexpr Colour kPaper{0xffffff};
/// For whatever belongs to no class or method.
inline constexpr Colour kAccent{0x5e3c99};

/// Okabe and Ito's colours, then four more: the negative class is blue, and the positive one vermilion.
Colour class_colour(size_t position);

/// Paul Tol's muted colours, none of which is a class's. They repeat after this many.
inline constexpr size_t kMethodColours = 8;
Colour method_colour(size_t position);

/// Colours along a range of values.
struct Ramp {
  std::span<const Colour> stops;
  double low = 0;
  double high = 1;

  /// In steps, so that many points share a colour. Values beyond the range take its ends.
  Colour at(double value) const;
};

/// From grey to dark purple.
Ramp amount_ramp(double low, double high);
/// Green below zero and purple above.
Ramp signed_ramp(double reach);
/// From the negative class's colour to the positive one's.
Ramp class_ramp(double low, double high);

}  // namespace phenoproof
