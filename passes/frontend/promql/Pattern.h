// Regular expressions as Prometheus reads them: RE2 syntax, anchored at both
// ends, with a dot that matches newlines.

#ifndef ASAP_PASSES_FRONTEND_PROMQL_PATTERN_H
#define ASAP_PASSES_FRONTEND_PROMQL_PATTERN_H

#include "dialects/pre/Patterns.h"
#include <string>
#include <string_view>
#include <tl/expected.hpp>

namespace asap::promql {

/// Returns the pattern in RE2's spelling, or says what is wrong with it. The
/// other functions, and those of `Patterns.h`, take what this one returns.
tl::expected<std::string, std::string> checkPattern(std::string_view pattern);

/// The pattern that matches what `pattern` does in Prometheus 2, where a dot
/// matches no newline.
std::string withoutDotMatchingNewline(std::string_view pattern);

bool patternMatches(std::string_view pattern, std::string_view text);

} // namespace asap::promql

#endif // ASAP_PASSES_FRONTEND_PROMQL_PATTERN_H
