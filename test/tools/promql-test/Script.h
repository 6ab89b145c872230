// Reads Prometheus's test notation: `load`, `clear`, and `eval` with the result
// that it expects.

#ifndef ASAP_TEST_TOOLS_PROMQL_TEST_SCRIPT_H
#define ASAP_TEST_TOOLS_PROMQL_TEST_SCRIPT_H

#include "tools/runtime/data/SampleSource.h"

#include <optional>
#include <tl/expected.hpp>
#include <variant>

namespace asap::test {

/// One position of a series.
struct Slot {
  bool isMissing = false;
  double value = 0;
  /// Stands in for `value`, unless it is null.
  HistogramPtr histogram;
};

struct SeriesLine {
  LabelSet labels;
  /// The line gives start timestamps (`@st`), of which only the places are
  /// kept.
  bool startTimes = false;
  std::vector<Slot> slots;
};

struct Grid {
  int64_t start = 0, end = 0, step = 1;
};

struct Clear {};

struct Load {
  int64_t interval;
  /// Classic buckets are also loaded as a native histogram.
  bool withNativeCopy;
  std::vector<SeriesLine> series;
};

struct Eval {
  size_t line = 0;
  std::string query;
  bool isRange = false;
  /// An instant query starts and ends at its time.
  Grid times;

  bool fails = false;
  bool ordered = false;
  std::optional<std::string> string;
  std::optional<double> scalar;
  /// The times of `series`, when an instant query gives a range vector.
  std::optional<Grid> window;
  std::vector<SeriesLine> series;
};

using Command = std::variant<Clear, Load, Eval>;

/// The error is `line: error: cause`.
tl::expected<std::vector<Command>, std::string>
parseScript(std::string_view text);

} // namespace asap::test

#endif // ASAP_TEST_TOOLS_PROMQL_TEST_SCRIPT_H
