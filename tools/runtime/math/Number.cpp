#include "tools/runtime/math/Number.h"

#include <charconv>
#include <cmath>

namespace asap::runtime {

static std::string shortest(double value, std::chars_format format) {
  char text[400];
  return {text, std::to_chars(text, std::end(text), value, format).ptr};
}

std::string formatDecimal(double value) {
  if (std::isnan(value))
    return "NaN";
  if (std::isinf(value))
    return value > 0 ? "+Inf" : "-Inf";
  if (std::abs(value) < 0x1p53)
    return shortest(value, std::chars_format::fixed);
  // Here `fixed` would spell out the binary value instead of ending in zeros.
  std::string text = shortest(value, std::chars_format::scientific);
  size_t exponent = text.find('e');
  size_t length = std::stoul(text.substr(exponent + 1)) + 1 + (value < 0);
  text.resize(exponent);
  std::erase(text, '.');
  text.resize(length, '0');
  return text;
}

/// Uses an exponent unless the size is at least `low` and below `high`.
static std::string formatWithin(double value, double low, double high) {
  double size = std::abs(value);
  if (std::isnormal(size) || std::fpclassify(size) == FP_SUBNORMAL)
    if (size < low || size >= high)
      return shortest(value, std::chars_format::scientific);
  return formatDecimal(value);
}

std::string formatNumber(double value) {
  return formatWithin(value, 1e-6, 1e21);
}

std::string formatAsGo(double value) { return formatWithin(value, 1e-4, 1e6); }

std::optional<double> parseBound(std::string_view text) {
  if (text.starts_with('+') && !text.starts_with("+-"))
    text.remove_prefix(1);
  double value;
  auto [end, error] = std::from_chars(text.begin(), text.end(), value);
  if (error != std::errc() || end != text.end())
    return std::nullopt;
  return value;
}

} // namespace asap::runtime
