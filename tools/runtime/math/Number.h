// Numbers as text, in label values and results, spelled as Prometheus does.

#ifndef ASAP_TOOLS_RUNTIME_MATH_NUMBER_H
#define ASAP_TOOLS_RUNTIME_MATH_NUMBER_H

#include <optional>
#include <string>
#include <string_view>

namespace asap::runtime {

/// The fewest digits that read back as `value`, with no exponent; or `NaN`,
/// `+Inf` or `-Inf`.
std::string formatDecimal(double value);

/// The same, but with an exponent below 1e-6 and from 1e21.
std::string formatNumber(double value);

/// As Go's templates print it: 999999, but 1e+06.
std::string formatAsGo(double value);

/// Reads a bucket's `le` label.
std::optional<double> parseBound(std::string_view text);

} // namespace asap::runtime

#endif // ASAP_TOOLS_RUNTIME_MATH_NUMBER_H
