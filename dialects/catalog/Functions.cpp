#include "dialects/catalog/Functions.h"

#include "dialects/support/Number.h"

#include <cmath>

namespace asap::catalog {
namespace {
using enum Function::Trait;
using enum Function::Failure;
using enum SqlSignature::Nulls;

constexpr unsigned math = InPromQL | InMetricsQL, safe = math | StaysFinite;

/// A row that applies only to relations.
constexpr Function sql(std::string_view name, SqlSignature signature,
                       Function::Failure failsOn = AnyArgument,
                       SqlSpelling duckDB = {}) {
  return {.name = name, .sql = signature, .failsOn = failsOn, .duckDB = duckDB};
}

// Each means what PromQL's function of that name means over series, and what
// DuckDB's means over relations, unless a comment says otherwise.
// clang-format off
constexpr Function rows[] = {
    {"abs", safe | NonNegative, "n", 'n', {"n", '0'}, Overflow},
    {"ceil", safe | KeepsNameInMetricsQL, "n", 'n', {"n", '0'}, Overflow,
     {"ceil ceiling"}},
    {"floor", safe | KeepsNameInMetricsQL, "n", 'n', {"n", '0'}, Overflow},
    {"round", 0, "nn", 'n', {"n|i", '0'}, Overflow},
    {"exp", math, "n", 'n', {"n", 'f'}, NoArgument},
    {"sqrt", math | NonNegative, "n", 'n', {"n", 'f'}},
    {"ln", math, "n", 'n', {"n", 'f'}},
    {"log2", math, "n", 'n', {"n", 'f'}},
    {"log10", math, "n", 'n', {"n", 'f'}, AnyArgument, {"log10 log"}},
    {"sin", math, "n", 'n', {"n", 'f'}},
    {"cos", math, "n", 'n', {"n", 'f'}},
    {"tan", math, "n", 'n', {"n", 'f'}},
    {"asin", math, "n", 'n'},
    {"acos", math, "n", 'n'},
    {"atan", safe, "n", 'n'},
    {"sinh", math, "n", 'n'},
    {"cosh", math, "n", 'n'},
    {"tanh", safe, "n", 'n'},
    {"asinh", safe, "n", 'n'},
    {"acosh", math, "n", 'n'},
    {"atanh", math, "n", 'n'},
    {"sgn", safe, "n", 'n'},
    {"deg", safe, "n", 'n'},
    {"rad", safe, "n", 'n'},
    // MetricsQL's: halves go away from zero, and the result is a short decimal.
    {"metricsql_round", 0, "nn", 'n'},
    {"clamp_min", safe | KeepsNameInMetricsQL, "nn", 'n'},
    {"clamp_max", safe | KeepsNameInMetricsQL, "nn", 'n'},
    {"min_of", OfScalars, "nn", 'n'},
    {"max_of", OfScalars, "nn", 'n'},
    // Of seconds since 1970, in UTC.
    {"minute", math | OfDate, "n", 'n'},
    {"hour", math | OfDate, "n", 'n'},
    {"day_of_week", math | OfDate, "n", 'n'},
    {"day_of_month", math | OfDate, "n", 'n'},
    {"day_of_year", InPromQL | OfDate, "n", 'n'},
    {"days_in_month", math | OfDate, "n", 'n'},
    {"month", math | OfDate, "n", 'n'},
    {"year", math | OfDate, "n", 'n'},
    // In seconds: the evaluation time, then the ends, length and step of the
    // query's range. An instant query's length and step are 0.
    {"time", OfScalars, "", 'n'},
    {"start", OfScalars, "", 'n'},
    {"end", OfScalars, "", 'n'},
    {"range", OfScalars, "", 'n'},
    {"step", OfScalars, "", 'n'},
    {"seconds", 0, "t", 'n'}, // Since 1970.
    {"if", 0, "bnn", 'n'},
    // (text, pattern, replacement, otherwise): the replacement, with `$1` and
    // `${name}` filled in, if the pattern matches all of the text.
    {"regex_replace", 0, "srss", 's'},
    {"openmetrics_float", 0, "s", 's'}, // See `formatOpenMetrics`.
    {"join", Variadic, "ss", 's'},      // (separator, parts...)
    {"parameter", 0, "bc", 'b'},        // See dialects/pre/Parameters.h.

    sql("is_null", {"a", 'b', Never}, NoArgument, {"", "($0 IS NULL)"}),
    sql("is_not_distinct", {"aa", 'b', Never}, NoArgument,
        {"", "($0 IS NOT DISTINCT FROM $1)"}),
    // (condition, value, ..., otherwise)
    sql("case", {"ba*", 'c', Sometimes}, NoArgument, {""}),
    sql("coalesce", {"a*", 'c', IfAll}, NoArgument,
        {"coalesce ifnull", "coalesce($*)"}),
    sql("greatest", {"a*", 'c', IfAll}, NoArgument),
    sql("least", {"a*", 'c', IfAll}, NoArgument),
    // The result `p` is a pair, which is ordered by its first half and then its
    // second, or one of those halves.
    sql("pair", {"aa", 'p'}, NoArgument, {"", "struct_pack(a := $0, b := $1)"}),
    sql("first_of", {"a", 'p'}, NoArgument, {"", "struct_extract($0, 'a')"}),
    sql("second_of", {"a", 'p'}, NoArgument, {"", "struct_extract($0, 'b')"}),
    // n / (n - 1), which turns a population's variance into a sample's.
    sql("sample_share", {"i", 'f', Sometimes}, NoArgument,
        {"", "($0 / nullif($0 - 1, 0))"}),
    // See dialects/pre/Placeholders.h.
    sql("placeholder", {"ai", '0', Sometimes}, NoArgument,
        {"", "coalesce($0, error('The query needs a value for $$1 in its "
             "''parameters''.'))"}),
    sql("nullif", {"aa", '0', Sometimes}, NoArgument),
    sql("trunc", {"n", '0'}, Overflow),
    sql("divide", {"ii", 'c', Sometimes}, Divisor), // The // operator.
    // The same integer, or an error if the SQL type cannot hold it.
    sql("tinyint", {"i", '0'}, AnyArgument, {"", "CAST($0 AS TINYINT)"}),
    sql("smallint", {"i", '0'}, AnyArgument, {"", "CAST($0 AS SMALLINT)"}),
    sql("integer", {"i", '0'}, AnyArgument, {"", "CAST($0 AS INTEGER)"}),
    sql("utinyint", {"i", '0'}, AnyArgument, {"", "CAST($0 AS UTINYINT)"}),
    sql("usmallint", {"i", '0'}, AnyArgument, {"", "CAST($0 AS USMALLINT)"}),
    sql("uinteger", {"i", '0'}, AnyArgument, {"", "CAST($0 AS UINTEGER)"}),
    sql("ubigint", {"i", '0'}, AnyArgument, {"", "CAST($0 AS UBIGINT)"}),
    sql("sign", {"n", 'i'}, NoArgument),
    sql("isnan", {"n", 'b'}, NoArgument),
    sql("isinf", {"n", 'b'}, NoArgument),
    // A non-negative integer that is equal for equal values, NULL included.
    sql("hash", {"a*", 'I', Never}, NoArgument,
        {"hash", "CAST(hash($*) AS HUGEINT)"}),

    // (text, pattern, escape)
    sql("like", {"ss|s", 'b'}, ThirdArgument, {""}),
    sql("ilike", {"ss|s", 'b'}, ThirdArgument, {""}),
    sql("starts_with", {"ss", 'b'}, NoArgument, {"starts_with prefix"}),
    sql("ends_with", {"ss", 'b'}, NoArgument, {"ends_with suffix"}),
    sql("contains", {"ss", 'b'}, NoArgument),
    sql("regexp_matches", {"ss", 'b'}, LaterArguments),
    sql("regexp_full_match", {"ss", 'b'}, LaterArguments),
    sql("length", {"s", 'i'}, NoArgument,
        {"length char_length character_length len"}),
    sql("strlen", {"s", 'i'}, NoArgument),
    sql("strpos", {"ss", 'i'}, NoArgument, {"strpos position instr"}),
    sql("lower", {"s", 's'}, NoArgument, {"lower lcase"}),
    sql("upper", {"s", 's'}, NoArgument, {"upper ucase"}),
    sql("trim", {"s|s", 's'}, NoArgument, {"trim btrim"}),
    sql("ltrim", {"s|s", 's'}, NoArgument),
    sql("rtrim", {"s|s", 's'}, NoArgument),
    sql("left", {"si", 's'}, LaterArguments),
    sql("right", {"si", 's'}, LaterArguments),
    sql("substring", {"si|i", 's'}, LaterArguments, {"substring substr"}),
    sql("replace", {"sss", 's'}, NoArgument),
    sql("split_part", {"ssi", 's'}, LaterArguments),
    sql("regexp_replace", {"sss|s", 's'}, LaterArguments),
    sql("concat", {"a*", 's', Never}, NoArgument),
    sql("append", {"aa", 's'}, NoArgument, {"", "($0 || $1)"}),

    sql("now", {"", 't', Never}), // The evaluation time, in UTC.
    sql("interval", {"iii", 'v'}, AnyArgument,
        {"", "(to_months($0) + to_days($1) + to_microseconds($2))"}),
    sql("date_trunc", {"st", 't'}, FirstArgument, {"date_trunc datetrunc"}),
    sql("date_part", {"sT", 'i', Sometimes}, FirstArgument,
        {"date_part datepart extract"}),
    sql("epoch", {"T", 'f', Sometimes}, NoArgument),
    // The start of the bucket of that many milliseconds, counted from 1970.
    sql("time_bucket", {"tk", 't'}, LaterArguments,
        {"time_bucket", "time_bucket(to_microseconds(CAST($1 AS BIGINT) * 1000)"
                        ", CAST($0 AS TIMESTAMP), TIMESTAMP '1970-01-01')"}),
};
// clang-format on
constexpr Function unknown;
} // namespace

std::span<const Function> functions() { return rows; }

const Function &function(std::string_view name) {
  auto found = std::ranges::find(functions(), name, &Function::name);
  return found == functions().end() ? unknown : *found;
}

const Function &functionInSql(std::string_view name) {
  for (const Function &row : functions())
    if (row.sql && row.duckDB.reads(name, row.name))
      return row;
  return unknown;
}

std::string formatOpenMetrics(double value) {
  std::string text =
      formatShortest(value == 0 ? 0 : value, std::chars_format::general);
  bool isWhole = std::isfinite(value) && text.find_first_of(".e") == text.npos;
  return isWhole ? text + ".0" : text;
}

} // namespace asap::catalog
