#include "tools/server/QueryParameters.h"

#include "dialects/pre/Duration.h"
#include "dialects/support/Number.h"
#include "dialects/support/Time.h"

#include "llvm/ADT/STLExtras.h"

#include <cmath>
#include <map>
#include <re2/re2.h>

using llvm::StringRef;

namespace asap::server {

constexpr int64_t nsPerMs = 1'000'000;
/// Prometheus refuses a range of more steps.
constexpr int64_t maxSteps = 11'000;
/// Later times do not fit 64 bits as nanoseconds.
constexpr int64_t maxSeconds = 9'000'000'000;

/// In nanoseconds, on which Prometheus checks a range before it drops them.
static std::optional<int64_t> readTime(const std::string &text) {
  if (std::optional<double> seconds = parseDouble(text)) {
    if (!(*seconds >= 0 && *seconds < maxSeconds))
      return std::nullopt;
    double whole = 0, fraction = std::modf(*seconds, &whole);
    return (static_cast<int64_t>(whole) * msPerSecond +
            std::llround(fraction * msPerSecond)) *
           nsPerMs;
  }
  static const RE2 rfc3339(R"(([-\d]+T[:\d]+)(?:\.(\d{1,9}))?(Z|[+-][:\d]+))");
  std::string second, fraction, zone;
  if (!RE2::FullMatch(text, rfc3339, &second, &fraction, &zone))
    return std::nullopt;
  auto ms = parseTime(second + zone);
  if (!ms || *ms < 0 || *ms >= maxSeconds * msPerSecond)
    return std::nullopt;
  fraction.resize(9, '0');
  return *ms * nsPerMs + std::stoll(fraction);
}

/// In milliseconds, of which it must be a positive whole number.
static std::optional<int64_t> readDuration(const std::string &text) {
  int64_t ms = 0;
  if (std::optional<double> seconds = parseDouble(text)) {
    if (!(*seconds > 0 && *seconds < maxSeconds))
      return std::nullopt;
    auto ns = static_cast<int64_t>(*seconds * 1e9);
    ms = ns % nsPerMs == 0 ? ns / nsPerMs : 0;
  } else {
    ms = parseDuration(text).value_or(0);
  }
  return ms > 0 ? std::optional(ms) : std::nullopt;
}

using Values = std::map<std::string, std::string>;

static bool addValues(StringRef form, Values &values) {
  std::optional<upstream::Parameters> parameters = upstream::decodeForm(form);
  if (!parameters)
    return false;
  for (auto &[name, value] : *parameters)
    if (auto [at, isNew] = values.try_emplace(name, value); at->second != value)
      return false;
  return true;
}

static std::optional<Values> readValues(const Request &request) {
  Values values;
  if (!request.body.empty()) {
    const std::string *type =
        upstream::findHeader(request.headers, "Content-Type");
    if (request.method != "POST" || !type ||
        !llvm::is_contained(
            {"application/x-www-form-urlencoded",
             "application/x-www-form-urlencoded; charset=utf-8"},
            StringRef(*type).lower()) ||
        !addValues(request.body, values))
      return std::nullopt;
  }
  if (!addValues(request.query(), values))
    return std::nullopt;
  return values;
}

std::optional<QueryRequest> readQuery(const Request &request, bool isRange) {
  std::optional<Values> values = readValues(request);
  if (!values)
    return std::nullopt;
  auto take = [&](const char *name) {
    auto entry = values->extract(name);
    return entry ? std::move(entry.mapped()) : std::string();
  };

  QueryRequest query = {take("query")};
  // Prometheus ignores an instant query's step, which vmalert sends.
  std::string step = take("step"), timeout = take("timeout");
  if (!timeout.empty() && !readDuration(timeout))
    return std::nullopt;
  if (isRange) {
    auto start = readTime(take("start")), end = readTime(take("end"));
    auto stepMs = readDuration(step);
    if (!start || !end || !stepMs || *end < *start ||
        (*end - *start) / nsPerMs / *stepMs > maxSteps)
      return std::nullopt;
    query.start = *start / nsPerMs;
    query.end = *end / nsPerMs;
    query.step = *stepMs;
  } else if (std::string text = take("time"); !text.empty()) {
    std::optional<int64_t> time = readTime(text);
    if (!time)
      return std::nullopt;
    query.start = *time / nsPerMs;
  }
  if (!values->empty() || query.text.empty())
    return std::nullopt;
  return query;
}

} // namespace asap::server
