#include "tools/upstream/Reply.h"

#include "dialects/support/Number.h"
#include "dialects/support/Text.h"
#include "tools/runtime/histogram/Intervals.h"

#include <cmath>
#include <simdjson.h>

using llvm::StringRef;
using simdjson::dom::array, simdjson::dom::element, simdjson::dom::object;

// Where the JSON is not in the API's form, simdjson's conversions throw, and so
// does `require`. `readSuccessful` catches that.

namespace asap::upstream {
namespace {

template <typename T>
T require(T found) {
  if (!found)
    throw simdjson::simdjson_error(simdjson::INCORRECT_TYPE);
  return found;
}

/// Nothing if it is absent or null.
std::optional<element> member(element parent, std::string_view name) {
  element found;
  if (parent[name].get(found) || found.is_null())
    return std::nullopt;
  return found;
}

/// Where a list is empty, some servers write null or leave it out.
template <typename Visit>
void forEachIn(element parent, std::string_view name, const Visit &visit) {
  if (std::optional<element> list = member(parent, name))
    for (element item : array(*list))
      visit(item);
}

template <size_t Size>
std::array<element, Size> tupleOf(array list) {
  require(list.size() == Size);
  std::array<element, Size> parts;
  auto next = list.begin();
  for (element &part : parts) {
    part = *next;
    ++next;
  }
  return parts;
}

std::vector<std::string> textsIn(element parent, std::string_view name) {
  std::vector<std::string> texts;
  forEachIn(parent, name,
            [&](std::string_view text) { texts.emplace_back(text); });
  return texts;
}

double readNumber(std::string_view text) { return *require(parseDouble(text)); }

int64_t readTime(double seconds) {
  require(std::abs(seconds) < 1e12);
  return std::llround(seconds * 1000);
}

HistogramPtr readHistogram(element value) {
  std::vector<BucketInterval> intervals;
  forEachIn(value, "buckets", [&](element bucket) {
    auto [ends, lower, upper, count] = tupleOf<4>(bucket);
    require(uint64_t(ends) <= BucketInterval::Both);
    intervals.push_back({static_cast<BucketInterval::Ends>(uint64_t(ends)),
                         readNumber(lower), readNumber(upper),
                         readNumber(count)});
  });
  return shareHistogram(*require(histogramFromIntervals(
      readNumber(value["count"]), readNumber(value["sum"]), intervals)));
}

void addFloat(Series &series, element sample) {
  auto [time, value] = tupleOf<2>(sample);
  series.times.push_back(readTime(time));
  series.values.push_back(readNumber(value));
}

/// The API lists a series' histograms apart from its floats.
void insertHistogram(Series &series, element sample) {
  auto [seconds, value] = tupleOf<2>(sample);
  int64_t time = readTime(seconds);
  auto at = std::ranges::lower_bound(series.times, time) - series.times.begin();
  series.histograms.resize(series.times.size());
  series.times.insert(series.times.begin() + at, time);
  series.values.insert(series.values.begin() + at, histogramMarker());
  series.histograms.insert(series.histograms.begin() + at,
                           readHistogram(value));
}

LabelSet readLabels(object metric) {
  LabelSet labels;
  labels.reserve(metric.size());
  for (auto [name, value] : metric)
    if (std::string_view text = value; !text.empty())
      labels.emplace_back(name, text);
  if (!std::ranges::is_sorted(labels))
    std::ranges::sort(labels);
  require(std::ranges::adjacent_find(labels, {}, &Label::first) ==
          labels.end());
  return labels;
}

Series readElement(element item) {
  Series series{readLabels(item["metric"])};
  if (std::optional<element> sample = member(item, "value"))
    addFloat(series, *sample);
  else
    insertHistogram(series, item["histogram"]);
  return series;
}

Series readSeries(element item) {
  Series series{readLabels(item["metric"])};
  if (std::optional<element> found = member(item, "values")) {
    array samples = *found;
    series.times.reserve(samples.size());
    series.values.reserve(samples.size());
    for (element sample : samples)
      addFloat(series, sample);
  }
  forEachIn(item, "histograms",
            [&](element sample) { insertHistogram(series, sample); });
  require(std::ranges::adjacent_find(series.times, std::greater_equal()) ==
          series.times.end());
  return series;
}

Reply readResult(element root) {
  Reply reply{.warnings = textsIn(root, "warnings"),
              .infos = textsIn(root, "infos")};
  element data = root["data"];
  std::string_view type = data["resultType"];
  if (type == "scalar") {
    reply.type = ResultType::Scalar;
    addFloat(reply.series.emplace_back(), data["result"]);
  } else if (type == "string") {
    auto [time, text] = tupleOf<2>(data["result"]);
    reply.type = ResultType::String;
    reply.series.push_back({{}, {readTime(time)}, {0}});
    reply.text = std::string_view(text);
  } else {
    bool isVector = type == "vector";
    require(isVector || type == "matrix");
    reply.type = isVector ? ResultType::Vector : ResultType::Matrix;
    forEachIn(data, "result", [&](element item) {
      reply.series.push_back(isVector ? readElement(item) : readSeries(item));
    });
  }
  return reply;
}

Failure classifyError(StringRef error, StringRef type, int status) {
  using enum Failure::Kind;
  if (type == "timeout" || error.contains("deadline exceeded"))
    return {TimedOut, printable(error), status};
  // As Prometheus, Mimir, Thanos and VictoriaMetrics word their limits.
  bool isTooLarge = error.contains("too many samples") ||
                    error.contains("exceed") || error.contains("-search.max");
  return {isTooLarge ? TooLarge : Refused, printable(error), status};
}

/// `root` is nothing if `json` does not parse.
std::optional<Failure> findFailure(StringRef json, std::optional<element> root,
                                   int status) {
  using enum Failure::Kind;
  auto textAt = [&](std::string_view name) {
    std::string_view text;
    return root && !(*root)[name].get(text) ? text : "";
  };
  std::string http = "HTTP " + std::to_string(status);
  if (status == 401 || status == 403)
    return Failure{Denied,
                   http + ": give credentials in the URL, or with --header",
                   status};
  if (!textAt("error").empty())
    return classifyError(textAt("error"), textAt("errorType"), status);
  if (status == 200 && !root && (json.empty() || json.starts_with('{')))
    return Failure{Cut, "the answer did not arrive whole"};
  if (status != 200 || textAt("status") != "success")
    return Failure{status == 200 ? Malformed : Refused,
                   http + " with " + quote(json.trim()) +
                       ", which is not an answer of Prometheus's API",
                   status};
  // VictoriaMetrics says so when a storage node did not answer.
  if (std::optional<element> flag = member(*root, "isPartial");
      flag && bool(*flag))
    return Failure{
        Partial,
        "the answer is partial: a part of the server's storage is down",
        status};
  return std::nullopt;
}

/// Calls `read`, unless the reply tells of a failure.
template <typename T>
tl::expected<T, Failure> readSuccessful(const std::string &json, int status,
                                        T (*read)(element)) try {
  simdjson::dom::parser parser;
  std::optional<element> root;
  if (element parsed; !parser.parse(json).get(parsed))
    root = parsed;
  if (std::optional<Failure> failure = findFailure(json, root, status))
    return tl::unexpected(*failure);
  return read(*root);
} catch (const simdjson::simdjson_error &) {
  return tl::unexpected(
      Failure{Failure::Kind::Malformed,
              "the answer is not in the form that Prometheus gives", status});
}

} // namespace

tl::expected<Reply, Failure> parseReply(const std::string &json, int status) {
  auto reply = readSuccessful(json, status, readResult);
  if (!reply)
    return reply;
  reply->bytes = json.size();
  for (const std::string &warning : reply->warnings)
    if (!warning.starts_with("PromQL warning: ") &&
        !warning.starts_with("PromQL info: "))
      return tl::unexpected(
          Failure{Failure::Kind::Partial,
                  "the answer may be partial: " + printable(warning), status});
  return reply;
}

tl::expected<std::vector<std::string>, Failure>
checkEnvelope(const std::string &json, int status) {
  return readSuccessful(
      json, status, +[](element root) { return textsIn(root, "warnings"); });
}

} // namespace asap::upstream
