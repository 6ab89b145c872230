#include "tools/check/Comparison.h"

#include "dialects/support/Text.h"
#include "dialects/support/Time.h"
#include "tools/check/AlertStates.h"
#include "tools/runtime/data/SeriesText.h"

#include <algorithm>
#include <cmath>
#include <tuple>

namespace asap::runtime {
namespace {
constexpr double relativeRounding = 1e-9;
/// What is left when nearly equal values are subtracted.
constexpr double absoluteRounding = 1e-12;

struct Point {
  const LabelSet *labels;
  int64_t time;
  double value;
  HistogramPtr histogram;

  bool operator<(const Point &other) const {
    return std::tie(*labels, time) < std::tie(*other.labels, other.time);
  }
};

std::vector<Point> sortedPoints(const Evaluation &evaluation) {
  std::vector<Point> points;
  points.reserve(evaluation.elements.size());
  for (const auto &[labels, value, histogram] : evaluation.elements)
    points.push_back({labels.get(), evaluation.time, value, histogram});
  for (const auto &[labels, times, values, histograms] : evaluation.windows)
    for (size_t i = 0; i < times.size(); ++i)
      points.push_back({labels.get(), times[i], values[i],
                        histograms.empty() ? nullptr : histograms[i]});
  std::sort(points.begin(), points.end());
  return points;
}

std::string describe(const Evaluation &evaluation) {
  switch (evaluation.kind) {
  case Evaluation::Kind::Vector:
    return "an instant vector";
  case Evaluation::Kind::Scalar:
    return "a scalar";
  case Evaluation::Kind::String:
    return "the string " + quote(evaluation.text);
  case Evaluation::Kind::Matrix:
    return "a range vector";
  case Evaluation::Kind::Error:
    break;
  }
  return "an error (" + evaluation.text + ")";
}

/// NaN sorts first in a quantile, and also comes of interpolating with an
/// infinity, so a NaN bound leaves its side open unless both are NaN.
bool liesBetween(double value, double lower, double upper) {
  if (equalUpToRounding(value, lower) || equalUpToRounding(value, upper))
    return true;
  if (std::isnan(value))
    return std::isinf(lower) || std::isinf(upper);
  return !(value < lower) && !(value > upper) &&
         !(std::isnan(lower) && std::isnan(upper));
}

/// `value` is the true one or its estimate. The threshold lies between the two.
bool mayGoEitherWay(double value, const Guarantee &guarantee) {
  double reach = guarantee.metric == ErrorMetric::Relative
                     ? std::abs(value) * guarantee.error / (1 - guarantee.error)
                     : guarantee.error;
  return guarantee.tolerant &&
         (guarantee.thresholds.empty() ||
          std::ranges::any_of(guarantee.thresholds, [&](double threshold) {
            return std::abs(value - threshold) <=
                   reach * (1 + relativeRounding);
          }));
}

/// Measures the error of values in one metric.
class ErrorMeter {
public:
  ErrorMeter(ErrorMetric metric, std::span<const RankBounds> bounds)
      : metric(metric) {
    for (const auto &[error, lower, upper] : bounds)
      bands.push_back({error, sortedPoints(*lower), sortedPoints(*upper)});
  }

  /// A histogram's error is that of its worst number.
  double errorOf(const Point &found, const Point &expected) const {
    if (!found.histogram && !expected.histogram)
      return errorOf(found.value, expected);
    if (!found.histogram || !expected.histogram ||
        !found.histogram->hasLayoutOf(*expected.histogram))
      return INFINITY;
    const Histogram &have = *found.histogram, &want = *expected.histogram;
    double worst = 0;
    auto note = [&](double value, double wanted) {
      worst = std::max(
          worst, errorOf(value, {expected.labels, expected.time, wanted}));
    };
    for (auto number :
         {&Histogram::count, &Histogram::sum, &Histogram::zeroCount})
      note(have.*number, want.*number);
    for (auto side : {&Histogram::positive, &Histogram::negative}) {
      std::map<int32_t, std::pair<double, double>> counts;
      for (auto [index, count] : have.*side)
        counts[index].first = count;
      for (auto [index, count] : want.*side)
        counts[index].second = count;
      for (const auto &[index, both] : counts)
        note(both.first, both.second);
    }
    return worst;
  }

private:
  double errorOf(double value, const Point &expected) const {
    if (equalUpToRounding(value, expected.value))
      return 0;
    if (metric == ErrorMetric::Rank)
      return rankError(value, expected);
    if (!std::isfinite(value) || !std::isfinite(expected.value))
      return INFINITY;
    double distance = std::abs(value - expected.value);
    return metric == ErrorMetric::Absolute
               ? distance
               : distance / std::abs(expected.value);
  }

  struct Band {
    double error;
    std::vector<Point> lower, upper;
  };

  double rankError(double value, const Point &expected) const {
    auto find = [&](const std::vector<Point> &points) {
      auto at = std::lower_bound(points.begin(), points.end(), expected);
      return at == points.end() || expected < *at ? expected.value : at->value;
    };
    for (const Band &band : bands)
      if (liesBetween(value, find(band.lower), find(band.upper)))
        return band.error;
    return 1;
  }

  ErrorMetric metric;
  std::vector<Band> bands;
};
} // namespace

bool Guarantee::allows(double observed) const {
  return observed <= error * (1 + relativeRounding);
}

Comparison &Comparison::operator+=(const Comparison &other) {
  values += other.values;
  misses += other.misses;
  unmatched += other.unmatched;
  misordered += other.misordered;
  worstError = std::max(worstError, other.worstError);
  if (firstMiss.empty())
    firstMiss = other.firstMiss;
  return *this;
}

bool equalUpToRounding(double a, double b) {
  if (!std::isfinite(a) || !std::isfinite(b))
    return a == b || (std::isnan(a) && std::isnan(b));
  return std::abs(a - b) <=
         relativeRounding * std::max(std::abs(a), std::abs(b)) +
             absoluteRounding;
}

bool failAlike(std::string_view a, std::string_view b) {
  auto causeOf = [](std::string_view message) {
    return message.substr(0, message.find_first_of(":,{"));
  };
  return causeOf(a) == causeOf(b);
}

Comparison compareOrder(const Evaluation &result, const Evaluation &reference,
                        SeriesOrder order) {
  const auto &found = result.elements, &expected = reference.elements;
  if (order == SeriesOrder::Any ||
      (order == SeriesOrder::ByLabels && found.size() != expected.size()))
    return {};
  for (size_t i = 0; i < found.size(); ++i) {
    double before = found[i > 0 ? i - 1 : 0].value, value = found[i].value;
    bool isMisplaced = order == SeriesOrder::ByLabels
                           ? *found[i].labels != *expected[i].labels
                       : order == SeriesOrder::Ascending ? value < before
                                                         : value > before;
    if (!isMisplaced)
      continue;
    Comparison total =
        Comparison::mismatch(formatSeries(*found[i].labels) + " at " +
                             formatUnixSeconds(result.time) + ": out of order");
    total.misordered = 1;
    return total;
  }
  return {};
}

Comparison compare(const Evaluation &result, const Evaluation &reference,
                   const Guarantee &guarantee,
                   std::span<const RankBounds> bounds) {
  std::vector<Point> found = sortedPoints(result);
  std::vector<Point> expected = sortedPoints(reference);
  bool isString = reference.kind == Evaluation::Kind::String;
  if (result.kind != reference.kind ||
      (isString && result.text != reference.text) ||
      (result.kind == Evaluation::Kind::Error &&
       !failAlike(result.text, reference.text)))
    return Comparison::mismatch(
        "at " + formatUnixSeconds(reference.time) + ": expected " +
            describe(reference) + ", found " + describe(result),
        std::max({found.size(), expected.size(), size_t(1)}));

  Comparison total{.values = isString};
  auto miss = [&](const Point *want, const Point *have) {
    if ((!want || !have) &&
        mayGoEitherWay(want ? want->value : have->value, guarantee))
      return;
    total.unmatched += !want || !have;
    if (total.misses++ != 0)
      return;
    auto spell = [](const Point *point) {
      return point ? formatSampleValue(point->value, point->histogram)
                   : "nothing";
    };
    const Point &where = want ? *want : *have;
    total.firstMiss = formatSeries(*where.labels) + " at " +
                      formatUnixSeconds(where.time) + ": expected " +
                      spell(want) + ", found " + spell(have);
  };
  ErrorMeter meter(guarantee.metric, bounds);
  auto have = found.begin(), want = expected.begin();
  for (; have != found.end() || want != expected.end(); ++total.values) {
    if (have == found.end() || (want != expected.end() && *want < *have)) {
      miss(&*want++, nullptr);
    } else if (want == expected.end() || *have < *want) {
      miss(nullptr, &*have++);
    } else {
      double error = meter.errorOf(*have, *want);
      total.worstError = std::max(total.worstError, error);
      if (!guarantee.allows(error))
        miss(&*want, &*have);
      ++have;
      ++want;
    }
  }
  // A threshold that may go either way may also start or end an alert.
  if (!guarantee.tolerant)
    total += compareAlerts(result, reference);
  return total;
}

} // namespace asap::runtime
