#include "dialects/catalog/Measures.h"

namespace asap::catalog {
namespace {
using enum Measure::Trait;
using enum Measure::Cost;
using enum Measure::Sign;
using enum SqlSignature::Nulls;

constexpr unsigned anyAxis = OverTime | AcrossSeries;
constexpr unsigned extreme =
    Associative | RollsUp | IgnoresRepeats | KeepsError;
constexpr unsigned ofSteps = OfSteps | GathersSteps | KeepsName;
constexpr unsigned plainNamed = AsInPromQL | KeepsNameInMetricsQL;

/// One of MetricsQL's rollups, whose input reaches back past its window. After
/// the steps comes that window, or 0 if it is implicit, and then `parameters`.
constexpr Measure rollup(std::string_view name, std::string_view metricsql,
                         Measure::Cost cost = Adds, unsigned traits = 0,
                         unsigned parameters = 0) {
  return {.name = name,
          .cost = cost,
          .traits = traits | OverTime | GathersSteps | KeepsName,
          .signature = parameters ? "vnnnnn" : "vnnnn",
          .metricsql = metricsql};
}

/// A row that applies only to relations.
constexpr Measure sql(std::string_view name, SqlSignature signature,
                      unsigned traits = 0, SqlSpelling duckDB = {}) {
  return {.name = name, .traits = traits, .sql = signature, .duckDB = duckDB};
}

/// PromQL's histogram_quantile. SQL has no `let`, so each lambda over a list of
/// one element names a value: the buckets, their sorted bounds, the count at
/// each bound, those counts made monotonic, and the bucket that has the rank.
constexpr std::string_view histogramQuantile = R"(list_transform(
  [list_filter(list(struct_pack(le := TRY_CAST($1 AS DOUBLE), n := CAST($0 AS DOUBLE)))$over,
    lambda x: x.le IS NOT NULL AND x.n IS NOT NULL)], lambda b:
  list_transform([list_sort(list_distinct(list_transform(b, lambda x: x.le)))], lambda u:
  list_transform([list_transform(u, lambda e:
    list_sum(list_transform(b, lambda x: CASE WHEN x.le = e THEN x.n END)))], lambda s:
  list_transform([list_transform(s, lambda x, i: list_max(s[1:i]))], lambda n:
  list_transform([1 + len(list_filter(n, lambda x: x < $2 * n[-1]))], lambda k: CASE
    WHEN coalesce(len(u), 0) = 0 THEN NULL
    WHEN $2 < 0 THEN CAST('-inf' AS DOUBLE)
    WHEN $2 > 1 THEN CAST('inf' AS DOUBLE)
    WHEN u[-1] <> CAST('inf' AS DOUBLE) OR len(u) < 2 OR n[-1] = 0 THEN CAST('nan' AS DOUBLE)
    WHEN k >= len(u) THEN u[-2]
    WHEN k = 1 AND u[1] <= 0 THEN u[1]
    WHEN k = 1 THEN u[1] * ($2 * n[-1] / n[1])
    ELSE u[k - 1] + (u[k] - u[k - 1]) * (($2 * n[-1] - n[k - 1]) / (n[k] - n[k - 1]))
  END)[1])[1])[1])[1])[1])";

// Each means what its PromQL function or aggregator means over series, and what
// its DuckDB spelling means over relations.
// clang-format off
constexpr Measure rows[] = {
    {"sum", Adds, OfInput,
     anyAxis | IsTotal | Associative | RollsUp | AddsFloats | SumsError,
     "v", "sum_over_time", {"n", 'S', Sometimes}},
    {"count", Scans, Count, anyAxis | FromEnds | IsTotal | RollsUp,
     "v", "count_over_time", {"|a", 'i', Never}},
    {"min", Compares, OfInput, anyAxis | extreme,
     "v", "min_over_time", {"a", '0', Sometimes}},
    {"max", Compares, OfInput, anyAxis | extreme,
     "v", "max_over_time", {"a", '0', Sometimes}},
    {"avg", Adds, OfInput, anyAxis | IsTotal | AddsFloats | AveragesError,
     "v", "avg_over_time", {"n", 'f', Sometimes}, {"avg mean"}},
    {"stddev", Moments, AnySign, anyAxis, "v", "stddev_over_time",
     {"n", 'f', Sometimes}, {"stddev_pop", "stddev_pop($distinct$0)$over"}},
    {"stdvar", Moments, AnySign, anyAxis, "v", "stdvar_over_time",
     {"n", 'f', Sometimes}, {"var_pop", "var_pop($distinct$0)$over"}},
    {"quantile", Sorts, Interpolated, anyAxis | WindowLast | HasRankError,
     "vn", "quantile_over_time", {"nk", 'Q', Sometimes},
     {"quantile_cont percentile_cont approx_percentile_cont median "
      "approx_median", "quantile_cont($distinct$0, $1)$over"}},
    {"group", Adds, AnySign, AcrossSeries | RollsUp, "v"},
    {"topk", Sorts, OfInput, AcrossSeries | PicksRows | HasNormError,
     "vn", "", {"ak", '0'}, {""}},
    {"bottomk", Sorts, OfInput, AcrossSeries | PicksRows,
     "vn", "", {"ak", '0'}, {""}},
    {"count_values", Sorts, AnySign, AcrossSeries, "vs"},
    // Over relations it takes (cumulative count, upper bound, q).
    {"histogram_quantile", Sorts, AnySign, AcrossSeries | OfBuckets,
     "vln", "histogram_quantile", {"nak", 'f', Sometimes},
     {"asap_histogram_quantile", histogramQuantile}},
    {"histogram_fraction", Sorts, AnySign, AcrossSeries | OfBuckets,
     "vlnn", "histogram_fraction"},

    // The number of different values, or of tuples in which no column is NULL.
    {"cardinality", Hashes, Count, OverTime | OfFrequencies | IgnoresRepeats,
     "v", "", {"a*", 'i', Never},
     {"approx_count_distinct approx_distinct", "count(DISTINCT $0)$over"}},
    // These two count NULL as a value, hence the struct. Entropy is in bits.
    {"entropy", Sorts, NonNegative, OfFrequencies, "", "",
     {"a", 'f', Sometimes},
     {"", "CASE WHEN count(*)$over > 0 THEN "
          "entropy($distinct struct_pack(v := $0))$over END"}},
    {"l2", Sorts, NonNegative, OfFrequencies | HasNormError, "", "",
     {"a", 'f', Sometimes},
     {"", "sqrt(list_sum(list_transform(map_values(histogram($distinct "
          "struct_pack(v := $0))$over), lambda n: CAST(n AS DOUBLE) * n)))"}},
    // Only a summary is asked these: the weight of one item, and of all items.
    {"frequency", Adds, AnySign, HasNormError},
    {"total", Adds, AnySign, HasNormError},

    {"rate", Scans, OfInput, OverTime | OfCounter | AddsFloats | FromEnds,
     "v", "rate"},
    {"increase", Scans, OfInput, OverTime | OfCounter | AddsFloats | FromEnds,
     "v", "increase"},
    {"delta", Scans, AnySign, OverTime | FromEnds, "v", "delta"},
    {"irate", ReadsEnds, OfInput, OverTime | FromEnds | OfCounter, "v", "irate"},
    {"idelta", ReadsEnds, AnySign, OverTime | FromEnds, "v", "idelta"},
    {"resets", Adds, Count, OverTime | OfCounter, "v", "resets"},
    {"changes", Adds, Count, OverTime, "v", "changes"},
    {"deriv", Moments, AnySign, OverTime, "v", "deriv"},
    {"predict_linear", Moments, AnySign, OverTime, "vn", "predict_linear"},
    {"double_exponential_smoothing", Adds, AnySign, OverTime,
     "vnn", "double_exponential_smoothing"},
    {"mad", Sorts, AnySign, OverTime, "v", "mad_over_time"},
    {"present", ReadsEnds, AnySign, OverTime | FromEnds, "v", "present_over_time"},
    {"first", ReadsEnds, OfInput, OverTime | FromEnds | KeepsName, "v", "first_over_time"},
    {"last", ReadsEnds, OfInput, OverTime | FromEnds | KeepsName, "v", "last_over_time"},
    {"ts_of_first", Adds, AnySign, OverTime | FromEnds, "v", "ts_of_first_over_time"},
    {"ts_of_last", Adds, AnySign, OverTime | FromEnds, "v", "ts_of_last_over_time"},
    {"ts_of_min", Adds, AnySign, OverTime, "v", "ts_of_min_over_time"},
    {"ts_of_max", Adds, AnySign, OverTime, "v", "ts_of_max_over_time"},
    {"histogram_count", Adds, AnySign, OfHistogram, "v", "histogram_count"},
    {"histogram_sum", Adds, AnySign, OfHistogram, "v", "histogram_sum"},
    {"histogram_avg", Adds, AnySign, OfHistogram, "v", "histogram_avg"},
    {"histogram_stddev", Adds, AnySign, OfHistogram, "v", "histogram_stddev"},
    {"histogram_stdvar", Adds, AnySign, OfHistogram, "v", "histogram_stdvar"},

    {"quantile_disc", Sorts, AnySign, 0, "", "", {"ak", '0', Sometimes},
     {"quantile_disc percentile_disc quantile"}},
    sql("any_value", {"a", '0', Sometimes}),
    // (value, order): the value in the row whose order is greatest, or least.
    sql("arg_max", {"aa", '0', Sometimes}, 0, {"arg_max argmax max_by"}),
    sql("arg_min", {"aa", '0', Sometimes}, 0, {"arg_min argmin min_by"}),
    sql("bool_and", {"b", 'b', Sometimes}, 0, {"bool_and every"}),
    sql("bool_or", {"b", 'b', Sometimes}),
    sql("stddev_samp", {"n", 'f', Sometimes}, 0, {"stddev_samp stddev"}),
    sql("var_samp", {"n", 'f', Sometimes}, 0, {"var_samp variance"}),
    sql("corr", {"nn", 'f', Sometimes}),
    sql("row_number", {"", 'i', Never}, NeedsOver),
    sql("rank", {"", 'i', Never}, NeedsOver),
    sql("dense_rank", {"", 'i', Never}, NeedsOver),
    sql("percent_rank", {"", 'f', Never}, NeedsOver),
    sql("cume_dist", {"", 'f', Never}, NeedsOver),
    sql("ntile", {"i", 'i'}, NeedsOver),
    sql("lag", {"a|ia", '0', Sometimes}, NeedsOver),
    sql("lead", {"a|ia", '0', Sometimes}, NeedsOver),
    sql("first_value", {"a", '0', Sometimes}, NeedsOver),
    sql("last_value", {"a", '0', Sometimes}, NeedsOver),
    sql("nth_value", {"ai", '0', Sometimes}, NeedsOver),

    // 1 for each series, whatever its window.
    rollup("metricsql_exists", "", Adds, FromEnds),
    rollup("metricsql_default_rollup", "default_rollup", Adds,
           KeepsNameInMetricsQL),
    rollup("metricsql_timestamp", "timestamp"),
    rollup("metricsql_rate", "rate", Scans, OfCounter | FromEnds),
    rollup("metricsql_deriv_fast", "deriv_fast", Adds, FromEnds),
    rollup("metricsql_irate", "irate", ReadsEnds, OfCounter | FromEnds),
    rollup("metricsql_ideriv", "ideriv", Adds, FromEnds),
    rollup("metricsql_deriv", "deriv", Moments),
    rollup("metricsql_rollup_rate_min", ""),
    rollup("metricsql_rollup_rate_max", ""),
    rollup("metricsql_rollup_rate_avg", ""),
    rollup("metricsql_increase", "increase", Scans, OfCounter | FromEnds),
    rollup("metricsql_increase_pure", "increase_pure", Adds,
           OfCounter | FromEnds),
    rollup("metricsql_delta", "delta", Scans, FromEnds),
    rollup("metricsql_idelta", "idelta", ReadsEnds, FromEnds),
    rollup("metricsql_changes", "changes"),
    rollup("metricsql_resets", "resets decreases_over_time", Adds, OfCounter),
    rollup("metricsql_increases", "increases_over_time"),
    rollup("metricsql_cardinality", "distinct_over_time"),
    rollup("metricsql_lag", "lag"),
    rollup("metricsql_range", "range_over_time"),
    rollup("metricsql_sum", "sum_over_time", Adds, AsInPromQL),
    rollup("metricsql_count", "count_over_time", Scans, AsInPromQL),
    rollup("metricsql_min", "min_over_time", Compares, plainNamed),
    rollup("metricsql_max", "max_over_time", Compares, plainNamed),
    rollup("metricsql_avg", "avg_over_time", Adds, plainNamed),
    rollup("metricsql_stddev", "stddev_over_time", Moments, AsInPromQL),
    rollup("metricsql_stdvar", "stdvar_over_time", Moments, AsInPromQL),
    rollup("metricsql_present", "present_over_time", ReadsEnds, AsInPromQL),
    rollup("metricsql_first", "first_over_time", ReadsEnds, plainNamed),
    rollup("metricsql_last", "last_over_time", ReadsEnds, plainNamed),
    rollup("metricsql_ts_of_first", "tfirst_over_time", Adds, AsInPromQL),
    rollup("metricsql_ts_of_last", "tlast_over_time", Adds, AsInPromQL),
    rollup("metricsql_ts_of_min", "tmin_over_time", Adds, AsInPromQL),
    rollup("metricsql_ts_of_max", "tmax_over_time", Adds, AsInPromQL),
    rollup("metricsql_quantile", "quantile_over_time", Sorts,
           plainNamed | WindowLast, 1),
    rollup("metricsql_predict_linear", "predict_linear", Moments,
           KeepsNameInMetricsQL, 1),
    rollup("metricsql_count_eq", "count_eq_over_time", Adds, 0, 1),
    rollup("metricsql_count_ne", "count_ne_over_time", Adds, 0, 1),
    rollup("metricsql_count_le", "count_le_over_time", Adds, 0, 1),
    rollup("metricsql_count_gt", "count_gt_over_time", Adds, 0, 1),
    rollup("metricsql_share_le", "share_le_over_time", Adds, 0, 1),
    rollup("metricsql_share_gt", "share_gt_over_time", Adds, 0, 1),
    // Over `le` or `vmrange` buckets, grouped `without` both. NaN is a gap.
    {"metricsql_histogram_quantile", Sorts, AnySign,
     AcrossSeries | GathersSteps | OfBuckets, "vnnnn"},
    {"metricsql_histogram_share", Adds, AnySign,
     AcrossSeries | GathersSteps | OfBuckets, "vnnnn"},
    // `graph_X` is the measure X of each series' values at all the steps.
    {"graph_present", Adds, AnySign, ofSteps, "vnnn"},
    {"graph_min", Adds, AnySign, ofSteps, "vnnn"},
    {"graph_max", Adds, AnySign, ofSteps, "vnnn"},
    {"graph_avg", Adds, AnySign, ofSteps, "vnnn"},
    {"graph_last", Adds, AnySign, ofSteps, "vnnn"},
    {"graph_quantile", Adds, AnySign, ofSteps, "vnnnn"},
};
// clang-format on
constexpr Measure unknown;
} // namespace

std::span<const Measure> measures() { return rows; }

const Measure &measure(std::string_view name) {
  auto found = std::ranges::find(measures(), name, &Measure::name);
  return found == measures().end() ? unknown : *found;
}

const Measure &measureInSql(std::string_view name) {
  for (const Measure &row : measures())
    if (row.sql && row.duckDB.reads(name, row.name))
      return row;
  return unknown;
}

} // namespace asap::catalog
