// Numbers as text.

#ifndef ASAP_DIALECTS_SUPPORT_NUMBER_H
#define ASAP_DIALECTS_SUPPORT_NUMBER_H

#include <charconv>
#include <optional>
#include <string>
#include <string_view>

namespace asap {

/// The fewest digits that read back as `value`, in the notation `format`, or
/// else in the shorter one. Prometheus's `NaN`, `+Inf` and `-Inf` are the rest.
std::string formatShortest(double value,
                           std::optional<std::chars_format> format = {});
/// As Prometheus writes a number in a label: never with an exponent.
std::string formatDecimal(double value);
/// As Prometheus writes a result: with an exponent below 1e-6 and from 1e21.
std::string formatNumber(double value);
/// As Go's templates print it: 999999, but 1e+06.
std::string formatAsGo(double value);
/// To three significant digits, or all of a whole part that has more.
std::string formatBrief(double value);

/// Reads all of `text` as a decimal number, `Inf` or `NaN`, with any sign.
std::optional<double> parseDouble(std::string_view text);

} // namespace asap

#endif // ASAP_DIALECTS_SUPPORT_NUMBER_H
