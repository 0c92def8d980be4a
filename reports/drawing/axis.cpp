#include "reports/drawing/axis.hpp"

#include <fmt/format.h>
#include <cmath>

namespace phenoproof {

Axis axis_around(std::string title, const Numbers& values) {
  const double low = quantile(values, 0);
  const double high = quantile(values, 1);
  if (std::isnan(low)) return {std::move(title)};
  const double room =
      high - low > 1e-9 * std::abs(high) ? 0.05 * (high - low) : std::max(0.5, 0.1 * std::abs(high));
  return {std::move(title), low - room, high + room};
}

Axis axis_from_zero(std::string title, const Numbers& values) {
  const double high = quantile(values, 1);
  return {std::move(title), 0, high > 0 ? 1.05 * high : 1};
}

Axis axis_of(Names categories, std::string title) {
  const double end = std::max(1.0, static_cast<double>(categories.size())) - 0.5;
  return {.title = std::move(title),
          .low = -0.5,
          .high = end,
          .categories = std::move(categories),
          .has_ticks = false};
}

Ticks round_ticks(const Axis& axis, size_t most) {
  Ticks ticks;
  if (!axis.has_ticks) return ticks;
  const double least_step = (axis.high - axis.low) / static_cast<double>(most + 1);
  for (auto power = static_cast<int>(
           std::floor(std::log10(axis.whole_numbers ? std::max(least_step, 1.0) : least_step)));
       ; ++power) {
    for (const double multiple : {1, 2, 5}) {
      const double step = multiple * std::pow(10.0, power);
      const double first = std::ceil(axis.low / step - 1e-9);
      const double count = std::floor(axis.high / step + 1e-9) - first + 1;
      if (count > static_cast<double>(most)) continue;
      while (static_cast<double>(ticks.values.size()) < count) {
        const double value =
            ticks.values.emplace_back((first + static_cast<double>(ticks.values.size())) * step);
        ticks.labels.push_back(std::abs(power) > 5 ? fmt::format("{:.6g}", value + 0.0)
                                                   : figure_number(value, std::max(0, -power)));
      }
      return ticks;
    }
  }
}

std::string figure_number(double value, int decimals) {
  const std::string digits =
      decimals == 0
          ? fmt::format("{}", fmt::group_digits(static_cast<uint64_t>(std::llround(std::abs(value)))))
          : fmt::format("{:.{}f}", std::abs(value), decimals);
  return value < 0 && digits.find_first_not_of("0.") != std::string::npos ? "−" + digits : digits;
}

}  // namespace phenoproof
