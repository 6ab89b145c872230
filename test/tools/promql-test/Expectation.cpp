#include "test/tools/promql-test/Expectation.h"

#include "dialects/support/Text.h"
#include "dialects/support/Time.h"
#include "tools/runtime/data/SeriesText.h"

#include <algorithm>
#include <cmath>

using asap::runtime::Evaluation;
using Kind = Evaluation::Kind;

namespace asap::test {
namespace {
using Place = std::pair<LabelSet, int64_t>;

/// Scripts give about seven digits, and Prometheus allows the same.
bool isClose(double a, double b) {
  if (!std::isfinite(a) || !std::isfinite(b))
    return a == b || (std::isnan(a) && std::isnan(b));
  return std::abs(a - b) <= 1e-6 * std::abs(a) + 1e-6 * std::abs(b);
}

std::string describe(const Place &place, const std::string &expected,
                     const std::string &found) {
  return formatSeries(place.first) + " at " + formatUnixSeconds(place.second) +
         "s: expected " + expected + ", found " + found;
}

bool isClose(const Slot &a, const Slot &b) {
  if (!a.histogram || !b.histogram)
    return !a.histogram && !b.histogram && isClose(a.value, b.value) &&
           !isStaleMarker(b.value);
  auto isSameBucket = [](Histogram::Bucket x, Histogram::Bucket y) {
    return x.index == y.index && isClose(x.count, y.count);
  };
  const Histogram &x = *a.histogram, &y = *b.histogram;
  return x.hasLayoutOf(y) && isClose(x.count, y.count) &&
         isClose(x.sum, y.sum) && isClose(x.zeroCount, y.zeroCount) &&
         std::ranges::equal(x.positive, y.positive, isSameBucket) &&
         std::ranges::equal(x.negative, y.negative, isSameBucket);
}

std::string spell(const Slot &slot) {
  return formatSampleValue(slot.value, slot.histogram);
}

std::optional<std::string> compareValues(const Eval &eval,
                                         std::span<const Evaluation> results) {
  std::multimap<Place, Slot> found;
  for (const Evaluation &result : results) {
    for (const auto &[labels, value, histogram] : result.elements)
      found.emplace(Place(*labels, result.time), Slot{false, value, histogram});
    for (const auto &[labels, times, values, histograms] : result.windows)
      for (size_t i = 0; i < times.size(); ++i)
        found.emplace(Place(*labels, times[i]),
                      Slot{false, values[i],
                           histograms.empty() ? nullptr : histograms[i]});
  }

  std::vector<SeriesLine> lines = eval.series;
  if (eval.scalar)
    lines.push_back({.slots = {{.value = *eval.scalar}}});
  Grid grid = eval.window.value_or(eval.times);
  for (const SeriesLine &line : lines) {
    for (int64_t i = 0; i < std::ssize(line.slots); ++i) {
      const Slot &wanted = line.slots[i];
      if (wanted.isMissing)
        continue;
      Place place(line.labels, grid.start + i * grid.step);
      auto match = found.find(place);
      if (match == found.end())
        return describe(place, spell(wanted), "nothing");
      if (!isClose(wanted, match->second))
        return describe(place, spell(wanted), spell(match->second));
      found.erase(match);
    }
  }
  if (found.empty())
    return std::nullopt;
  return describe(found.begin()->first, "nothing",
                  spell(found.begin()->second));
}

std::optional<std::string> compareKind(const Eval &eval,
                                       const Evaluation &result) {
  if (eval.string && result.kind == Kind::String)
    return result.text == *eval.string
               ? std::nullopt
               : std::optional("expected " + quote(*eval.string) + ", found " +
                               quote(result.text));
  // A scalar may also be written as a series with no labels.
  bool fits = eval.string   ? false
              : eval.window ? result.kind == Kind::Matrix
              : eval.scalar
                  ? result.kind == Kind::Scalar
                  : result.kind == Kind::Vector || result.kind == Kind::Scalar;
  if (!fits)
    return "the result is of another type";
  return std::nullopt;
}
} // namespace

std::optional<std::string> findDifference(const Eval &eval,
                                          std::span<const Evaluation> results) {
  auto error = std::ranges::find(results, Kind::Error, &Evaluation::kind);
  if (error != results.end())
    return eval.fails ? std::nullopt : std::optional("failed: " + error->text);
  if (eval.fails)
    return "expected a failure, found a result";
  int64_t steps = (eval.times.end - eval.times.start) / eval.times.step + 1;
  if (std::ssize(results) != steps)
    return "expected " + std::to_string(steps) + " evaluations, found " +
           std::to_string(results.size());
  if (auto difference = compareKind(eval, results.front()))
    return difference;
  if (auto difference = compareValues(eval, results))
    return difference;
  if (eval.ordered &&
      !std::ranges::equal(
          eval.series, results.front().elements, {}, &SeriesLine::labels,
          [](const Evaluation::Element &element) { return *element.labels; }))
    return "the series are in another order";
  return std::nullopt;
}

} // namespace asap::test
