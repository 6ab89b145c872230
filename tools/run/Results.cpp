#include "tools/run/Results.h"

#include "dialects/support/Number.h"
#include "dialects/support/Text.h"
#include "dialects/support/Time.h"
#include "tools/runtime/data/SeriesText.h"

namespace asap::run {

using runtime::Evaluation;
using enum Evaluation::Kind;

llvm::json::Value jsonText(llvm::StringRef text) { return toUtf8(text); }

static const char *stateOf(const Evaluation::Alert &alert) {
  return alert.isFiring ? "firing" : "pending";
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
      os << "\n  " << formatSeries(*labels) << ' ' << formatNumber(value);
  for (const auto &[labels, times, values, histograms] : evaluation.windows) {
    os << "\n  " << formatSeries(*labels);
    for (size_t i = 0; i < times.size(); ++i)
      os << "\n    " << formatTime(times[i]) << ' ' << formatNumber(values[i]);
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
  auto point = [&](int64_t ms, llvm::StringRef value) {
    json.rawValue(formatUnixSeconds(ms));
    json.value(jsonText(value));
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
  json.object([&] {
    json.attribute("query", jsonText(query));
    time("time", evaluation.time);
    if (evaluation.runTime != evaluation.time)
      time("run", evaluation.runTime);
    if (evaluation.kind == Error)
      return json.attribute("error", jsonText(evaluation.text));
    json.attributeArray("result", [&] {
      if (evaluation.kind == String)
        series({}, "value", [&] { point(evaluation.time, evaluation.text); });
      for (const Evaluation::Element &element : evaluation.elements)
        series(*element.labels, "value",
               [&] { point(evaluation.time, formatNumber(element.value)); });
      for (const Evaluation::Window &window : evaluation.windows)
        series(*window.labels, "values", [&] {
          for (size_t i = 0; i < window.times.size(); ++i)
            json.array([&] {
              point(window.times[i], formatNumber(window.values[i]));
            });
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
