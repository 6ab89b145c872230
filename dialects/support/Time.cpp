#include "dialects/support/Time.h"

#include "dialects/support/Number.h"
#include "dialects/support/Text.h"

#include <absl/time/time.h>
#include <cmath>
#include <re2/re2.h>

namespace asap {

static tl::unexpected<std::string> fail(std::string_view text,
                                        const char *why) {
  return tl::unexpected(quote(text) + ' ' + why);
}

tl::expected<int64_t, std::string> parseUnixSeconds(std::string_view text) {
  std::optional<double> seconds = parseDouble(text);
  if (!seconds || !std::isfinite(*seconds))
    return fail(text, "is not a time in Unix seconds, such as 1700000000.5");
  if (std::abs(*seconds) >= 1e11)
    return fail(text, "is too large for Unix seconds: it looks like "
                      "milliseconds or a smaller unit");
  return std::llround(*seconds * 1000);
}

tl::expected<int64_t, std::string> parseTime(std::string_view text) {
  if (parseDouble(text))
    return parseUnixSeconds(text);
  // Abseil alone would take `24-05-01` for a day of the year 24.
  static const RE2 rfc3339(
      R"((\d{4}-\d\d-\d\d)[Tt ]((?:[01]\d|2[0-3]):[0-5]\d:[0-5]\d(?:\.\d+)?))"
      R"(([Zz]|[+-](?:[01]\d|2[0-3]):[0-5]\d)?)");
  std::string date, clock, zone;
  if (!RE2::FullMatch(std::string(text), rfc3339, &date, &clock, &zone))
    return fail(text, "is not a time: write RFC 3339, as in "
                      "2024-05-01T12:00:00Z, or Unix seconds");
  if (zone.empty())
    return fail(text, "has no time zone: add Z for UTC, or an offset such as "
                      "+02:00");
  absl::Time time;
  if (!absl::ParseTime(absl::RFC3339_full, date + 'T' + clock + zone, &time,
                       nullptr))
    return fail(text, "names a day that does not exist");
  return absl::ToUnixMillis(time + absl::Microseconds(500));
}

std::string formatTime(int64_t ms) {
  return absl::FormatTime(ms % 1000 ? "%E4Y-%m-%dT%H:%M:%E3SZ"
                                    : "%E4Y-%m-%dT%H:%M:%SZ",
                          absl::FromUnixMillis(ms), absl::UTCTimeZone());
}

std::string formatUnixSeconds(int64_t ms) {
  return formatDecimal(static_cast<double>(ms) / 1000);
}

} // namespace asap
