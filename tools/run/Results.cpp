#include "tools/run/Results.h"

#include "dialects/support/Number.h"
#include "dialects/support/Text.h"
#include "dialects/support/Time.h"
#include "tools/runtime/data/SeriesText.h"
#include "tools/runtime/histogram/Intervals.h"
#include "tools/runtime/histogram/Text.h"

namespace asap::run {

using runtime::Evaluation;
using enum Evaluation::Kind;

llvm::json::Value jsonText(llvm::StringRef text) { return toUtf8(text); }

static const char *stateOf(const Evaluation::Alert &alert) {
  return alert.isFiring ? "firing" : "pending";
}

static std::string spell(double value, const HistogramPtr &histogram) {
  return histogram ? formatHistogram(*histogram) : formatNumber(value);
}

static HistogramPtr histogramAt(const Evaluation::Window &window, size_t i) {
  return window.histograms.empty() ? nullptr : window.histograms[i];
}

/// As Prometheus's API writes it.
static void writeHistogram(llvm::json::OStream &json,
                           const Histogram &histogram) {
  json.object([&] {
    json.attribute("count", formatNumber(histogram.count));
    json.attribute("sum", formatNumber(histogram.sum));
    llvm::json::Array buckets;
    for (auto [ends, lower, upper, count] : intervalsOf(histogram))
      buckets.push_back(llvm::json::Array{int(ends), formatNumber(lower),
                                          formatNumber(upper),
                                          formatNumber(count)});
    if (!buckets.empty())
      json.attribute("buckets", std::move(buckets));
  });
}

void printText(llvm::raw_ostream &os, llvm::StringRef query,
               const Evaluation &evaluation) {
  os << query << " at " << formatTime(evaluation.time);
  if (evaluation.runTime != evaluation.time)
    os << " (run at " << formatTime(evaluation.runTime) << ')';
  os << ':';
  if (evaluation.kind == Error)
    os << " error: " << evaluation.text;
  else if (evaluation.kind == String)
    os << ' ' << jsonText(evaluation.text);
  else if (evaluation.kind == Scalar)
    os << ' ' << formatNumber(evaluation.elements[0].value);
  else if (evaluation.elements.empty() && evaluation.windows.empty())
    os << " no series";
  if (evaluation.kind == Vector)
    for (const auto &[labels, value, histogram] : evaluation.elements)
      os << "\n  " << formatSeries(*labels) << ' ' << spell(value, histogram);
  for (const Evaluation::Window &window : evaluation.windows) {
    os << "\n  " << formatSeries(*window.labels);
    for (size_t i = 0; i < window.times.size(); ++i)
      os << "\n    " << formatTime(window.times[i]) << ' '
         << spell(window.values[i], histogramAt(window, i));
  }
  if (evaluation.alerts)
    for (const Evaluation::Alert &alert : *evaluation.alerts)
      os << "\n  " << stateOf(alert) << ' ' << formatSeries(*alert.labels);
  os << '\n';
}

void printJson(llvm::raw_ostream &os, llvm::StringRef query,
               const Evaluation &evaluation) {
  llvm::json::OStream json(os);
  auto time = [&](llvm::StringRef key, int64_t ms) {
    json.attributeBegin(key);
    json.rawValue(formatUnixSeconds(ms));
    json.attributeEnd();
  };
  auto point = [&](int64_t ms, double value, const HistogramPtr &histogram) {
    json.rawValue(formatUnixSeconds(ms));
    if (histogram)
      writeHistogram(json, *histogram);
    else
      json.value(formatNumber(value));
  };
  auto labelSet = [&](llvm::StringRef key, const LabelSet &labels) {
    json.attributeObject(key, [&] {
      for (const auto &[name, value] : labels)
        json.attribute(*jsonText(name).getAsString(), jsonText(value));
    });
  };
  auto series = [&](const LabelSet &labels, llvm::StringRef key,
                    llvm::json::OStream::Block contents) {
    json.object([&] {
      labelSet("metric", labels);
      json.attributeArray(key, contents);
    });
  };
  auto samples = [&](const Evaluation::Window &window, bool areHistograms) {
    std::vector<size_t> places;
    for (size_t i = 0; i < window.times.size(); ++i)
      if (bool(histogramAt(window, i)) == areHistograms)
        places.push_back(i);
    if (!places.empty())
      json.attributeArray(areHistograms ? "histograms" : "values", [&] {
        for (size_t i : places)
          json.array([&] {
            point(window.times[i], window.values[i], histogramAt(window, i));
          });
      });
  };
  json.object([&] {
    json.attribute("query", jsonText(query));
    time("time", evaluation.time);
    if (evaluation.runTime != evaluation.time)
      time("run", evaluation.runTime);
    if (evaluation.kind == Error)
      return json.attribute("error", jsonText(evaluation.text));
    json.attributeArray("result", [&] {
      if (evaluation.kind == String)
        series({}, "value", [&] {
          json.rawValue(formatUnixSeconds(evaluation.time));
          json.value(jsonText(evaluation.text));
        });
      for (const Evaluation::Element &element : evaluation.elements)
        series(*element.labels, element.histogram ? "histogram" : "value", [&] {
          point(evaluation.time, element.value, element.histogram);
        });
      for (const Evaluation::Window &window : evaluation.windows)
        json.object([&] {
          labelSet("metric", *window.labels);
          samples(window, /*areHistograms=*/false);
          samples(window, /*areHistograms=*/true);
        });
    });
    if (evaluation.alerts)
      json.attributeArray("alerts", [&] {
        for (const Evaluation::Alert &alert : *evaluation.alerts)
          json.object([&] {
            labelSet("labels", *alert.labels);
            json.attribute("state", stateOf(alert));
          });
      });
  });
  os << '\n';
}

} // namespace asap::run
