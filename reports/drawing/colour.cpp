#include "reports/drawing/colour.hpp"

#include <fmt/format.h>
#include <algorithm>
#include <array>
#include <cmath>

namespace phenoproof {
namespace {

constexpr double kRampSteps = 32;

double channel(Colour colour, unsigned shift) { return (colour.rgb >> shift) & 0xffU; }

}  // namespace

std::string Colour::hex() const { return fmt::format("#{:06x}", rgb); }

bool Colour::is_dark() const {
  return 0.3 * channel(*this, 16) + 0.59 * channel(*this, 8) + 0.11 * channel(*this, 0) < 140;
}

Colour blend(Colour from, Colour to, double share) {
  Colour mixed;
  for (const unsigned shift : {0U, 8U, 16U})
    mixed.rgb |=
        static_cast<uint32_t>(std::lround(std::lerp(channel(from, shift), channel(to, shift), share)))
        << shift;
  return mixed;
}

Colour class_colour(size_t position) {
  constexpr std::array<uint32_t, 11> colours{0x0072b2, 0xd55e00, 0x009e73, 0xcc79a7, 0xe6b800, 0x56b4e9,
                                             0x333333, 0xb6db6d, 0x920000, 0xb66dff, 0x924900};
  const Colour colour{colours[position % colours.size()]};
  const size_t round = position / colours.size();
  return round == 0 ? colour : blend(colour, round % 2 == 1 ? kPaper : kInk, 0.5);
}

Colour method_colour(size_t position) {
  constexpr std::array<uint32_t, kMethodColours> colours{0x332288, 0x44aa99, 0xcc6677, 0x999933,
                                                         0x882255, 0x88ccee, 0x117733, 0xaa4499};
  return {colours[position % colours.size()]};
}

Colour Ramp::at(double value) const {
  const double share =
      high > low && !std::isnan(value) ? std::clamp((value - low) / (high - low), 0.0, 1.0) : 0;
  const double place = std::round(share * kRampSteps) / kRampSteps * static_cast<double>(stops.size() - 1);
  const size_t stop = std::min(static_cast<size_t>(place), stops.size() - 2);
  return blend(stops[stop], stops[stop + 1], place - static_cast<double>(stop));
}

Ramp amount_ramp(double low, double high) {
  static constexpr std::array<Colour, 4> stops{{{0xe3e3e3}, {0xb2abd2}, {0x7560b0}, {0x2d0b59}}};
  return {stops, low, high};
}

Ramp signed_ramp(double reach) {
  static constexpr std::array<Colour, 5> stops{{{0x1b7837}, {0x8fcb8c}, {0xf4f4f4}, {0xa08cc8}, {0x40177a}}};
  return {stops, -reach, reach};
}

Ramp class_ramp(double low, double high) {
  static const std::array<Colour, 3> stops{class_colour(0), Colour{0xdedede}, class_colour(1)};
  return {stops, low, high};
}

}  // namespace phenoproof
