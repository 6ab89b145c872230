// The limits on the size of the input. docs/reference/limits.md states the same
// figures.

#ifndef ASAP_TOOLS_INPUT_LIMITS_H
#define ASAP_TOOLS_INPUT_LIMITS_H

#include "tools/support/Files.h"

namespace asap::input {

/// The size of a YAML, JSON or SQL file.
inline constexpr size_t maxTextBytes = 16 * mebibyte;

/// One entry of a query log.
inline constexpr size_t maxLogLineBytes = 2 * mebibyte;

/// The depth of lists and mappings, and of includes.
inline constexpr size_t maxNesting = 64;

/// The values and text in one file, with each alias counted as a copy.
inline constexpr size_t maxValues = 2'000'000;
inline constexpr size_t maxExpandedBytes = 64 * mebibyte;

/// The queries in one workload, and the size of their texts, names and labels.
inline constexpr size_t maxQueries = 100'000;
inline constexpr size_t maxQueryBytes = 256 * mebibyte;

/// The points of one graph. Prometheus allows 11,000.
inline constexpr int64_t maxRangeSteps = 1'000'000;

} // namespace asap::input

#endif // ASAP_TOOLS_INPUT_LIMITS_H
