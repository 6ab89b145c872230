#include "tools/input/dashboard/Intervals.h"

#include "dialects/pre/Duration.h"
#include "dialects/support/Time.h"
#include "passes/frontend/promql/Variables.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace asap::input {

/// That of a data source, unless it is configured. No dashboard holds it.
constexpr int64_t scrapeInterval = 15 * msPerSecond;
/// Prometheus refuses a graph with more.
constexpr int64_t maxPoints = 11'000;

/// Takes a unit off the front of `text`. 0 if there is none.
static int64_t consumeUnit(StringRef &text) {
  static constexpr std::pair<StringRef, int64_t> units[] = {
      {"ms", 1},
      {"s", msPerSecond},
      {"m", msPerMinute},
      {"h", msPerHour},
      {"d", msPerDay},
      {"w", 7 * msPerDay},
      {"M", 30 * msPerDay},
      {"Q", 91 * msPerDay},
      {"fQ", 91 * msPerDay},
      {"y", msPerYear},
      {"fy", msPerYear}};
  for (auto [name, length] : units)
    if (text.consume_front(name))
      return length;
  return 0;
}

Parsed<int64_t> parseInterval(StringRef text) {
  text = text.trim().ltrim("<>");
  if (text.empty())
    return 0;
  StringRef digits =
      text.take_while([](char c) { return isDigit(c) || c == '.'; });
  StringRef rest = text.drop_front(digits.size());
  int64_t unit = rest.empty() ? msPerSecond : consumeUnit(rest);
  double count = 0;
  if (unit != 0 && rest.empty() && !digits.empty() && to_float(digits, count) &&
      count * double(unit) <= double(maxDuration))
    return int64_t(count * double(unit));
  return parseDuration(text);
}

std::string formatInterval(int64_t interval) {
  for (StringRef name : {"y", "d", "h", "m", "s"})
    if (StringRef rest = name; int64_t count = interval / consumeUnit(rest))
      return std::to_string(count) + name.str();
  return std::to_string(interval) + "ms";
}

int64_t divideSpan(int64_t span, int64_t points) {
  // Up to half a day the nearest is taken. Past that, each has its own limit.
  static constexpr StringRef nearest[] = {
      "10ms", "20ms", "50ms", "100ms", "200ms", "500ms", "1s", "2s",  "5s",
      "10s",  "15s",  "20s",  "30s",   "1m",    "2m",    "5m", "10m", "15m",
      "20m",  "30m",  "1h",   "2h",    "3h",    "6h",    "12h"};
  static constexpr std::pair<StringRef, StringRef> limited[] = {
      {"12h", "1d"}, {"1d", "1w"}, {"1w", "3w"}, {"30d", "6w"}};
  auto length = [](StringRef text) { return *parseDuration(text); };
  int64_t exact = span / points;
  if (exact < length(nearest[0]))
    return 1;
  for (size_t i = 0; i + 1 < std::size(nearest); ++i)
    if (2 * exact < length(nearest[i]) + length(nearest[i + 1]))
      return length(nearest[i]);
  for (auto [interval, limit] : limited)
    if (exact < length(limit))
      return length(interval);
  return msPerYear;
}

namespace {
struct RangeEnd {
  bool isRelative;
  int64_t time = 0;
  /// The unit that it is rounded to.
  int64_t rounding = 0;
};
} // namespace

static Parsed<RangeEnd> parseEnd(StringRef text) {
  auto wrong = tl::unexpected(
      quote(text) + " is not a time such as now-1h or 2024-03-01T00:00:00Z");
  std::string compact = text.str();
  std::erase(compact, ' ');
  StringRef rest = compact;
  if (!rest.consume_front("now")) {
    if (int64_t ms = 0; !text.getAsInteger(10, ms) && ms >= 0)
      return RangeEnd{false, std::min(ms, maxDuration)};
    // With no zone it is the viewer's, which a length does not depend on.
    std::string date = text.str();
    std::ranges::replace(date, ' ', 'T');
    for (const char *zone : {"", "Z"})
      if (auto time = parseTime(date + zone))
        return RangeEnd{false, *time};
    return wrong;
  }

  RangeEnd end{true};
  while (!rest.empty()) {
    char sign = rest.front();
    rest = rest.drop_front();
    uint32_t count = 1;
    if (!rest.empty() && isDigit(rest.front()) &&
        rest.consumeInteger(10, count))
      return wrong;
    int64_t unit = consumeUnit(rest);
    if (unit == 0 || !StringRef("+-/").contains(sign) ||
        count > (maxDuration - std::abs(end.time)) / unit)
      return wrong;
    if (sign == '/')
      end.rounding = unit;
    else
      end.time += (sign == '-' ? -unit : unit) * count;
  }
  return end;
}

Parsed<TimeRange> parseTimeRange(StringRef from, StringRef to) {
  Parsed<RangeEnd> start = parseEnd(from), end = parseEnd(to);
  if (!start || !end)
    return tl::unexpected(start ? end.error() : start.error());
  std::string range = "the range from " + quote(from) + " to " + quote(to);
  if (start->isRelative != end->isRelative)
    return tl::unexpected(range + " has no fixed length");
  int64_t span =
      end->time - start->time + std::max(start->rounding, end->rounding);
  if (span <= 0 || span > maxDuration)
    return tl::unexpected(range + " must last from 1ms to 292 years");
  return TimeRange{span, end->isRelative, end->isRelative && end->time == 0};
}

Parsed<Intervals> computeIntervals(const Resolution &resolution) {
  // The step may be said to follow a built-in interval.
  std::optional<promql::Reference> follows =
      promql::readReference(resolution.minStep);
  if (follows &&
      !is_contained<StringRef>({"__interval", "__interval_ms",
                                "__rate_interval", "__rate_interval_ms"},
                               StringRef(follows->name)))
    follows.reset();
  Parsed<int64_t> minInterval = parseInterval(resolution.minInterval);
  Parsed<int64_t> minStep = parseInterval(follows ? "" : resolution.minStep);
  if (!minInterval)
    return tl::unexpected("its panel's 'interval': " + minInterval.error());
  if (!minStep)
    return tl::unexpected("its 'interval': " + minStep.error());

  // The browser picks an interval, and the server then the step.
  // Halfway between two round intervals, the browser goes up and the server
  // down.
  auto onServer = [&](int64_t points) {
    return divideSpan(resolution.span - 1, points);
  };
  int64_t interval =
      std::max(divideSpan(resolution.span, resolution.points),
               *minInterval != 0 ? *minInterval : scrapeInterval);
  int64_t least = *minStep != 0 ? *minStep : interval;
  int64_t step = std::max(resolution.span / resolution.points < least
                              ? least
                              : onServer(resolution.points),
                          onServer(maxPoints));

  auto coverRate = [](int64_t interval, int64_t scrape) {
    return std::min(std::max(interval + scrape, 4 * scrape), maxDuration);
  };
  if (follows && follows->name == "__rate_interval")
    return Intervals{coverRate(step, scrapeInterval),
                     coverRate(step, scrapeInterval)};
  step = std::min(step * resolution.factor, maxDuration);
  int64_t scrape = follows ? step : *minStep;
  return Intervals{step,
                   coverRate(interval, scrape != 0 ? scrape : scrapeInterval)};
}

} // namespace asap::input
