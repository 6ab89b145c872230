#include "dialects/support/Number.h"

#include "llvm/Support/Format.h"
#include "llvm/Support/FormatVariadic.h"

#include <cmath>

namespace asap {

std::string formatShortest(double value,
                           std::optional<std::chars_format> format) {
  if (std::isnan(value))
    return "NaN";
  if (std::isinf(value))
    return value > 0 ? "+Inf" : "-Inf";
  char text[400];
  return {text, format ? std::to_chars(text, std::end(text), value, *format).ptr
                       : std::to_chars(text, std::end(text), value).ptr};
}

std::string formatDecimal(double value) {
  if (!std::isfinite(value) || std::abs(value) < 0x1p53)
    return formatShortest(value, std::chars_format::fixed);
  // Here `fixed` would spell out the binary value instead of ending in zeros.
  std::string text = formatShortest(value, std::chars_format::scientific);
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
  if (size != 0 && (size < low || size >= high))
    return formatShortest(value, std::chars_format::scientific);
  return formatDecimal(value);
}

std::string formatNumber(double value) {
  return formatWithin(value, 1e-6, 1e21);
}

std::string formatAsGo(double value) { return formatWithin(value, 1e-4, 1e6); }

std::string formatBrief(double value) {
  bool isWide = std::abs(value) >= 999.5 && std::abs(value) < 1e15;
  return llvm::formatv("{0}", llvm::format(isWide ? "%.0f" : "%.3g", value));
}

std::optional<double> parseDouble(std::string_view text) {
  if (text.starts_with('+') && !text.starts_with("+-"))
    text.remove_prefix(1);
  double value;
  auto [end, error] = std::from_chars(text.begin(), text.end(), value);
  if (error != std::errc() || end != text.end())
    return std::nullopt;
  return value;
}

} // namespace asap
