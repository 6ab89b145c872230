#include "tools/runtime/data/Time.h"

#include "dialects/pre/Duration.h"
#include "tools/runtime/data/SeriesText.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <chrono>
#include <cstdio>
#include <optional>
#include <re2/re2.h>

namespace asap {
namespace {
constexpr int64_t firstImplausibleMs = 100'000'000'000 * msPerSecond;

bool takeChar(std::string_view &text, char c) {
  if (!text.starts_with(c))
    return false;
  text.remove_prefix(1);
  return true;
}

std::string_view takeDigits(std::string_view &text) {
  size_t count = 0;
  while (count < text.size() && text[count] >= '0' && text[count] <= '9')
    ++count;
  std::string_view digits = text.substr(0, count);
  text.remove_prefix(count);
  return digits;
}

/// Takes an optional sign, and says whether it was a minus.
bool takeSign(std::string_view &text) {
  return !takeChar(text, '+') && takeChar(text, '-');
}

/// A decimal number of seconds in milliseconds, saturating at the implausible.
std::optional<int64_t> decimalToMs(std::string_view text) {
  bool negative = takeSign(text);
  std::string_view whole = takeDigits(text);
  std::string_view fraction = takeChar(text, '.') ? takeDigits(text) : "";
  int16_t exponent = 0;
  if (takeChar(text, 'e') || takeChar(text, 'E')) {
    bool down = takeSign(text);
    std::string_view digits = takeDigits(text);
    if (std::from_chars(digits.begin(), digits.end(), exponent).ec !=
        std::errc())
      return std::nullopt;
    exponent = down ? -exponent : exponent;
  }
  if (!text.empty() || (whole.empty() && fraction.empty()))
    return std::nullopt;

  auto digit = [&](size_t i) {
    if (i < whole.size())
      return whole[i] - '0';
    i -= whole.size();
    return i < fraction.size() ? fraction[i] - '0' : 0;
  };
  int64_t wholeMsDigits = std::ssize(whole) + exponent + 3;
  int64_t ms = 0;
  int64_t written = std::ssize(whole) + std::ssize(fraction);
  for (int64_t i = 0;
       i < wholeMsDigits && ms < firstImplausibleMs && (i < written || ms > 0);
       ++i)
    ms = ms * 10 + digit(i);
  if (wholeMsDigits >= 0 && digit(wholeMsDigits) >= 5)
    ++ms;
  return negative ? -ms : ms;
}

tl::unexpected<std::string> fail(std::string_view text, const char *why) {
  return tl::unexpected(quoteExcerpt(text) + ' ' + why);
}
} // namespace

tl::expected<int64_t, std::string> parseUnixSeconds(std::string_view text) {
  std::optional<int64_t> ms = decimalToMs(text);
  if (!ms)
    return fail(text, "is not a time in Unix seconds, such as 1700000000.5");
  if (std::abs(*ms) >= firstImplausibleMs)
    return fail(text, "is too large for Unix seconds: it looks like "
                      "milliseconds or a smaller unit");
  return *ms;
}

tl::expected<int64_t, std::string> parseTime(std::string_view text) {
  if (decimalToMs(text))
    return parseUnixSeconds(text);

  static const RE2 rfc3339(
      R"((\d{4})-(\d\d)-(\d\d)[Tt ]([01]\d|2[0-3]):([0-5]\d):)"
      R"(([0-5]\d(?:\.\d+)?)([Zz]|[+-](?:[01]\d|2[0-3]):[0-5]\d)?)");
  int year = 0;
  unsigned month = 0, day = 0;
  int64_t hour = 0, minute = 0;
  std::string seconds, zone;
  if (!RE2::FullMatch(std::string(text), rfc3339, &year, &month, &day, &hour,
                      &minute, &seconds, &zone))
    return fail(text, "is not a time: write RFC 3339, as in "
                      "2024-05-01T12:00:00Z, or Unix seconds");
  if (zone.empty())
    return fail(text, "has no time zone: add Z for UTC, or an offset such as "
                      "+02:00");
  std::chrono::year_month_day date{std::chrono::year(year),
                                   std::chrono::month(month),
                                   std::chrono::day(day)};
  if (!date.ok())
    return fail(text, "names a day that does not exist");

  int64_t ms =
      std::chrono::sys_days(date).time_since_epoch().count() * msPerDay +
      hour * msPerHour + minute * msPerMinute + *decimalToMs(seconds);
  if (zone.size() == 1)
    return ms;
  int64_t ahead = std::stoi(zone.substr(1, 2)) * msPerHour +
                  std::stoi(zone.substr(4, 2)) * msPerMinute;
  return zone[0] == '+' ? ms - ahead : ms + ahead;
}

std::string formatTime(int64_t ms) {
  int64_t midnight = floorToMultiple(ms, msPerDay);
  std::chrono::year_month_day date{
      std::chrono::sys_days(std::chrono::days(midnight / msPerDay))};
  std::chrono::hh_mm_ss clock{std::chrono::milliseconds(ms - midnight)};
  std::array<char, 64> text{};
  std::snprintf(text.data(), text.size(), "%04d-%02u-%02uT%02d:%02d:%02d.%03d",
                int(date.year()), unsigned(date.month()), unsigned(date.day()),
                int(clock.hours().count()), int(clock.minutes().count()),
                int(clock.seconds().count()), int(clock.subseconds().count()));
  std::string result = text.data();
  if (result.ends_with(".000"))
    result.resize(result.size() - 4);
  return result + 'Z';
}

std::string formatUnixSeconds(int64_t ms) {
  std::string text = (ms < 0 ? "-" : "") + std::to_string(std::abs(ms / 1000));
  if (int64_t fraction = std::abs(ms % 1000)) {
    text += '.' + std::to_string(1000 + fraction).substr(1);
    text.erase(text.find_last_not_of('0') + 1);
  }
  return text;
}

} // namespace asap
