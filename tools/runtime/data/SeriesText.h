// The text of a series, `name{label="value"}`, and of a sample's value.

#ifndef ASAP_TOOLS_RUNTIME_DATA_SERIESTEXT_H
#define ASAP_TOOLS_RUNTIME_DATA_SERIESTEXT_H

#include "tools/runtime/data/SampleSource.h"

#include <optional>
#include <tl/expected.hpp>

namespace asap {

/// The length of the series that `line` starts with, found without checking it.
size_t seriesTextLength(std::string_view line);

/// Reads `name`, `name{a="b"}` or `{"a.name", "a.label"="b"}`. Strings take
/// Go's escapes, and bare names may hold dots and UTF-8, since promtool writes
/// both. A label with an empty value is dropped. The name is optional.
tl::expected<LabelSet, std::string> parseSeries(std::string_view text);

/// Writes what `parseSeries` reads.
std::string formatSeries(const LabelSet &labels);

/// Reads a decimal number, `NaN`, `Inf` with or without a sign, or `stale`.
std::optional<double> parseSampleValue(std::string_view text);

/// Writes the shortest text that `parseSampleValue` reads back.
std::string formatSampleValue(double value);
/// The same, or else `histogram` if there is one.
std::string formatSampleValue(double value, const HistogramPtr &histogram);

} // namespace asap

#endif // ASAP_TOOLS_RUNTIME_DATA_SERIESTEXT_H
