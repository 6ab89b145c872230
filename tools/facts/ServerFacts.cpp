#include "tools/facts/ServerFacts.h"

#include "dialects/support/Number.h"
#include "dialects/support/Time.h"
#include "passes/frontend/PromQLSpelling.h"
#include "tools/facts/Sampling.h"
#include "tools/input/Field.h"
#include "tools/runtime/data/SeriesText.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace asap::facts {
namespace {

using input::Field, input::Node;
using prometheus::spellLabel, prometheus::spellString;

constexpr size_t maxUnnamedMetrics = 500, maxLabels = 32, sampledSeries = 3;
constexpr int64_t sampledSpan = 3 * lookback;
/// How far back to look for a metric that has no series at present.
constexpr int64_t sparseSpan = msPerDay;

/// Ends the measurement. It passes through no frame but this file's.
struct Stop : std::runtime_error {
  using runtime_error::runtime_error;
};

struct Sample {
  double seconds = 0, value = 0;
};

Sample readSample(const Field &pair) {
  std::vector<Field> parts = pair.getItems("");
  auto numberAt = [&](size_t i) {
    return parts.size() == 2 ? parseDouble(parts[i].getNode().text)
                             : std::nullopt;
  };
  std::optional<double> seconds = numberAt(0), value = numberAt(1);
  if (seconds && value && std::abs(*seconds) < 1e11)
    return {*seconds, *value};
  pair.error("not a sample");
  return {};
}

/// An element of a vector or of a matrix. Native histograms have no floats.
struct Element {
  std::map<std::string, std::string> labels;
  Sample value;
  std::vector<Sample> values;
};

std::vector<Element> readResult(const Field &answer) {
  std::vector<Element> result;
  if (!answer["data"].is(Node::Kind::Mapping))
    answer.error("no data");
  for (const Field &item : answer["data"]["result"].getItems("")) {
    Element &element = result.emplace_back();
    for (const auto &[name, value] : item.require("metric").getEntries())
      element.labels[name] = value.getNode().text;
    if (item["value"])
      element.value = readSample(item["value"]);
    append_range(element.values,
                 map_range(item["values"].getItems(""), readSample));
  }
  return result;
}

std::vector<std::string> readNames(const Field &answer) {
  std::vector<std::string> names;
  for (const Field &name : answer["data"].getItems(""))
    names.push_back(name.get(input::parseText).value_or(""));
  return names;
}

std::string selector(const std::map<std::string, std::string> &labels) {
  std::vector<std::string> matchers;
  matchers.reserve(labels.size());
  for (const auto &[name, value] : labels)
    matchers.push_back(spellLabel(name) + "=" + spellString(value));
  return "{" + join(matchers, ",") + "}";
}

class Survey {
public:
  Survey(PrometheusApi &api, std::optional<int64_t> at);

  Wanted listMetrics();
  Source measure(const std::string &metric,
                 std::optional<std::set<std::string>> labels);

private:
  /// What `read` makes of the answer. Where a list is empty, some servers
  /// write null or leave it out.
  template <typename T>
  T get(const std::string &endpoint, const PrometheusApi::Parameters &with,
        T (*read)(const Field &)) {
    auto answer = api.get(endpoint, with);
    if (!answer)
      throw Stop(answer.error().message);
    input::Messages faults;
    T result = read(Field((*answer)->documents[0], "", faults));
    if (faults.getErrorCount() == 0)
      return result;
    throw Stop(formatv("the server's answer at /api/v1/{0} is not in the form "
                       "that Prometheus gives",
                       endpoint));
  }

  std::vector<Element> query(const std::string &text);
  /// The number of elements of `vector`.
  int64_t count(const std::string &vector);
  std::vector<std::string> list(const std::string &endpoint,
                                PrometheusApi::Parameters with, int64_t span);
  Declarations findDeclarations(const std::string &metric);
  /// Reads `span` of a few of the series in `vector`. `labelNames` has every
  /// label of their metric.
  Sampling sample(const std::string &vector, ArrayRef<std::string> labelNames,
                  int64_t span);

  PrometheusApi &api;
  int64_t time;
  bool hasMetadata = true;
};

Survey::Survey(PrometheusApi &api, std::optional<int64_t> at)
    : api(api), time(at.value_or(0)) {
  if (at)
    return;
  auto now = get("query", {{"query", "vector(1)"}}, readResult);
  if (now.empty())
    throw Stop("the server gives no result for vector(1)");
  time = std::llround(now.front().value.seconds * msPerSecond);
}

std::vector<Element> Survey::query(const std::string &text) {
  return get("query",
             {{"query", text},
              {"time", formatUnixSeconds(time)},
              {"timeout", std::to_string(PrometheusApi::querySeconds) + "s"},
              // Thanos would otherwise count without the stores that are down.
              {"partial_response", "false"}},
             readResult);
}

int64_t Survey::count(const std::string &vector) {
  std::vector<Element> result = query("count(" + vector + ")");
  double number = result.empty() ? 0 : result[0].value.value;
  if (number >= 0 && number <= 1e15)
    return std::llround(number);
  throw Stop("the server gives a count of " + formatSampleValue(number));
}

std::vector<std::string> Survey::list(const std::string &endpoint,
                                      PrometheusApi::Parameters with,
                                      int64_t span) {
  with.emplace("start", formatUnixSeconds(time - span));
  with.emplace("end", formatUnixSeconds(time));
  return get(endpoint, with, readNames);
}

Wanted Survey::listMetrics() {
  std::vector<std::string> names = list("label/__name__/values", {}, lookback);
  if (names.size() > maxUnnamedMetrics)
    throw Stop(formatv("the server has {0} metrics, and more than {1} would "
                       "be a heavy load: give a workload, or name some with "
                       "--source",
                       names.size(), maxUnnamedMetrics));
  Wanted all;
  for (const std::string &name : names)
    all.try_emplace(name);
  return all;
}

Declarations Survey::findDeclarations(const std::string &metric) {
  Declarations declarations;
  for (const std::string &family : familiesOf(metric)) {
    if (!hasMetadata || !declarations.empty())
      break;
    auto data = api.get("metadata", {{"metric", family}});
    // Not every server that speaks this API keeps metadata.
    hasMetadata = data || !is_contained({400, 404, 501}, data.error().status);
    if (!hasMetadata)
      break;
    if (!data)
      throw Stop(data.error().message);
    // With none to give, servers answer `{}`, `[]`, null or no `data` at all.
    input::Messages ignored;
    Field targets = Field((*data)->documents[0], "", ignored)["data"][family];
    std::set<std::string> types;
    for (const Field &target : targets.getItems(""))
      types.insert(target["type"].get(input::parseText).value_or(""));
    if (types.size() == 1)
      declarations[family] = *types.begin();
  }
  return declarations;
}

Sampling Survey::sample(const std::string &vector,
                        ArrayRef<std::string> labelNames, int64_t span) {
  Sampling sampling;
  // The greatest series of a counter are the likeliest to have risen.
  std::vector<Element> some =
      query(formatv("topk({0}, {1})", sampledSeries, vector));
  for (Element &chosen : MutableArrayRef(some).take_front(sampledSeries)) {
    // A selector also matches series that have more labels, as a total's parts
    // do, unless it says that those are empty.
    for (const std::string &name : labelNames)
      chosen.labels.try_emplace(name);
    for (const Element &series :
         query(selector(chosen.labels) + "[" + formatDuration(span) + "]")) {
      std::vector<int64_t> times;
      std::vector<double> values;
      for (auto [seconds, value] : series.values) {
        times.push_back(std::llround(seconds * msPerSecond));
        values.push_back(value);
      }
      if (std::ranges::adjacent_find(times, std::greater_equal()) !=
          times.end())
        throw Stop("the server gives samples out of order");
      sampling.add({times, values});
    }
  }
  return sampling;
}

Source Survey::measure(const std::string &metric,
                       std::optional<std::set<std::string>> labels) {
  std::string all = selector({{std::string(metricNameLabel), metric}});
  Source source{.name = metric, .series = count(all)};
  std::string vector = all;
  int64_t span = sampledSpan;
  // A metric that is sampled seldom has no series most of the time.
  if (source.series == 0) {
    span = sparseSpan;
    vector = "last_over_time(" + all + "[" + formatDuration(span) + "])";
    source.series = count(vector);
    if (source.series == 0)
      return source;
    source.remarks.emplace_back(
        "It has no series at present. These are the last day's.");
  }
  std::vector<std::string> names = list("labels", {{"match[]", all}}, span);
  sample(vector, names, span).describe(source, findDeclarations(metric));

  if (!labels)
    labels.emplace(names.begin(), names.end());
  std::erase_if(*labels, std::not_fn(isCountable));
  if (labels->size() > maxLabels) {
    source.remarks.push_back(formatv("Only {0} of its {1} labels are counted.",
                                     maxLabels, labels->size()));
    labels->erase(std::next(labels->begin(), maxLabels), labels->end());
  }
  for (const std::string &label : *labels) {
    std::string groups =
        "count by (" + spellLabel(label) + ") (" + vector + ")";
    if (int64_t values = source.series == 1 ? 1 : count(groups))
      source.distinct[label] = values;
  }
  return source;
}

} // namespace

tl::expected<std::vector<Source>, std::string>
measureServer(PrometheusApi &api, const std::optional<Wanted> &wanted,
              std::optional<int64_t> time) try {
  Survey survey(api, time);
  std::vector<Source> sources;
  for (const auto &[metric, labels] : wanted ? *wanted : survey.listMetrics())
    sources.push_back(survey.measure(metric, labels));
  return sources;
} catch (const Stop &stop) {
  return tl::unexpected(stop.what());
}

} // namespace asap::facts
