// What is known of each measure: a statistic that an aggregate, a window or a
// summary computes from many values.

#ifndef ASAP_DIALECTS_CATALOG_MEASURES_H
#define ASAP_DIALECTS_CATALOG_MEASURES_H

#include "dialects/catalog/Sql.h"

#include <span>

namespace asap::catalog {

struct Measure {
  enum Trait : unsigned {
    // What it reads.
    OverTime = 1 << 0,     ///< Each series' window.
    AcrossSeries = 1 << 1, ///< Each group of an instant vector.
    OfHistogram = 1 << 2,  ///< Each native histogram. A float gives no row.
    OfBuckets = 1 << 3,    ///< Series that are a classic histogram's buckets.
    OfCounter = 1 << 4,    ///< A counter, in which a fall is a reset.
    /// Its input at every step of a graph, as in MetricsQL. The three arguments
    /// after the value are in seconds: the steps lie between the first two, and
    /// are a multiple of the third from the evaluation time.
    GathersSteps = 1 << 5,
    OfSteps = 1 << 6,       ///< Each series of an instant vector, at the steps.
    OfFrequencies = 1 << 7, ///< Only how often each value occurs.
    NeedsOver = 1 << 8,     ///< A SQL window, and never a group.

    // What it gives.
    KeepsName = 1 << 9,    ///< The metric name, which `per_entity` would drop.
    PicksRows = 1 << 10,   ///< Some of its input's rows, not one a group.
    IsTotal = 1 << 11,     ///< A sum, a count, or their quotient.
    RollsUp = 1 << 12,     ///< Results for groups give those for their unions.
    Associative = 1 << 13, ///< f(f(a), f(b)) = f(a, b).
    IgnoresRepeats = 1 << 14, ///< DISTINCT changes nothing.
    AddsFloats = 1 << 15,     ///< The order of additions changes its rounding.

    // Its error, if each input is off by e. With none of these it is unbounded.
    KeepsError = 1 << 16,    ///< e.
    AveragesError = 1 << 17, ///< e, unless e is relative and signs differ.
    SumsError = 1 << 18,     ///< The same, but absolute errors add up.
    // The error metrics that apply to it, besides relative and absolute.
    HasRankError = 1 << 19,
    HasNormError = 1 << 20, ///< l1 and l2.

    // How the languages call it.
    WindowLast = 1 << 21, ///< `f(0.9, m[5m])`, and not `f(m[5m], 0.9)`.
    /// The rollup `metricsql_X` reads only its window, and so equals X.
    AsInPromQL = 1 << 22,
    KeepsNameInMetricsQL = 1 << 23,

    /// It needs only the samples at the window's ends, their count, and the
    /// counter's resets.
    FromEnds = 1 << 28,

    // What it does with native histograms. With neither, it skips them.
    GivesHistograms = 1 << 29, ///< Its result for them is one too.
    SeesHistograms = 1 << 30,  ///< They count towards a float result.
  };

  /// The work for each value, from least to most. The cost model prices it.
  enum Cost { ReadsEnds, Scans, Compares, Adds, Moments, Sorts, Hashes };

  enum Sign {
    AnySign,
    Count,        ///< Always a number, and at least 0.
    NonNegative,  ///< At least 0, or NULL.
    OfInput,      ///< At least 0 if every input is.
    Interpolated, ///< The same if its parameter is too, but it may be NaN.
  };

  std::string_view name;
  Cost cost = Adds;
  Sign sign = AnySign;
  unsigned traits = 0;
  /// Its arguments over series, or empty if it does not apply to them: `v` the
  /// value column, `l` a label, `n` a number that reads no column, `s` a string
  /// constant.
  std::string_view signature;
  /// PromQL's function for it. An aggregator has the row's own name instead.
  std::string_view promql;
  SqlSignature sql;
  SqlSpelling duckDB;
  /// MetricsQL's rollup functions for it, with spaces between.
  std::string_view metricsql;

  bool is(Trait trait) const { return traits & trait; }
};

std::span<const Measure> measures();
/// An unknown name, such as a plugin's own statistic, gets an empty row, which
/// promises nothing.
const Measure &measure(std::string_view name);
/// The row that SQL calls `name`, or an empty one.
const Measure &measureInSql(std::string_view name);

} // namespace asap::catalog

#endif // ASAP_DIALECTS_CATALOG_MEASURES_H
