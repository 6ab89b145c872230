// Seeded data that matches a workload's facts. A sample is a pure function of
// its series and position, so nothing is stored and skipping is free.

#ifndef ASAP_TOOLS_RUNTIME_DATA_SYNTHETIC_H
#define ASAP_TOOLS_RUNTIME_DATA_SYNTHETIC_H

#include "tools/runtime/data/SampleSource.h"

#include <cmath>
#include <functional>
#include <map>
#include <tl/expected.hpp>

namespace asap {

struct LabelSpec {
  /// How many values the label takes. With 0: those wanted, and one more.
  int64_t distinct = 0;
  /// Values that matchers ask for. They are used first.
  std::vector<std::string> values;
  /// Regular expressions that some values should match.
  std::vector<std::string> regexes;
};

struct SelectorSpec {
  /// For each label that it tests, whether a value passes. An absent label is
  /// "".
  std::map<std::string, std::function<bool(const std::string &)>> tests;
  /// The other selectors that should not pick its series, by position.
  std::vector<size_t> rivals;
};

struct MetricSpec {
  std::string name;
  /// How many are active at a time, for each of the `selectors` if it has any.
  int64_t series = 1;
  int64_t intervalMs = 15'000;
  bool counter = false;
  /// No value lies outside these.
  double min = -INFINITY;
  double max = INFINITY;
  /// A label `le` makes the series cumulative buckets. A name that ends in
  /// `_bucket` implies that label.
  std::map<std::string, LabelSpec> labels;
  /// Its series have no gaps, and none is replaced.
  bool steady = false;
  std::vector<SelectorSpec> selectors;

  int64_t allSeries() const {
    return series * std::max<int64_t>(std::ssize(selectors), 1);
  }
};

struct SyntheticSpec {
  std::vector<MetricSpec> metrics;
  TimeSpan span;
  uint64_t seed = 1;
};

inline constexpr int64_t maxSyntheticSeries = 5'000'000;

/// Fails if the facts are impossible, or ask for too many series.
tl::expected<std::unique_ptr<SampleSource>, std::string>
makeSyntheticSource(const SyntheticSpec &spec);

} // namespace asap

#endif // ASAP_TOOLS_RUNTIME_DATA_SYNTHETIC_H
