// Points in time as text. They are held as Unix milliseconds.

#ifndef ASAP_DIALECTS_SUPPORT_TIME_H
#define ASAP_DIALECTS_SUPPORT_TIME_H

#include <cstdint>
#include <string>
#include <string_view>
#include <tl/expected.hpp>

namespace asap {

/// Reads Unix seconds such as `1700000000.123` or `1.7e9`, to the nearest
/// millisecond. From 1e11 (after the year 5000) a smaller unit is suspected.
tl::expected<int64_t, std::string> parseUnixSeconds(std::string_view text);

/// Reads RFC 3339, such as `2024-05-01T12:00:00Z`, or Unix seconds.
tl::expected<int64_t, std::string> parseTime(std::string_view text);

/// Writes RFC 3339 in UTC, with milliseconds only if there are any.
std::string formatTime(int64_t ms);

/// Writes `270` or `270.5`.
std::string formatUnixSeconds(int64_t ms);

} // namespace asap

#endif // ASAP_DIALECTS_SUPPORT_TIME_H
