#include "dialects/pre/SqlFunctions.h"

#include <span>

namespace asap::pre {
namespace {
using enum SqlFunction::Nulls;

// Each means what DuckDB's function of that name means, unless a comment says.

constexpr SqlFunction functions[] = {
    {"is_null", "a", 'b', Never},
    {"is_not_distinct", "aa", 'b', Never},
    // (condition, value, ..., otherwise)
    {"case", "ba*", 'c', Sometimes},
    {"coalesce", "a*", 'c', OnlyIfAll},
    {"greatest", "a*", 'c', OnlyIfAll},
    {"least", "a*", 'c', OnlyIfAll},
    {"nullif", "aa", '0', Sometimes},

    {"abs", "n", '0'},
    {"ceil", "n", '0'},
    {"floor", "n", '0'},
    {"trunc", "n", '0'},
    {"round", "n|i", '0'},
    // The // operator, which truncates the quotient of two integers.
    {"divide", "ii", 'c', Sometimes},
    // The same integer, or an error if the SQL type of this name cannot hold
    // it.
    {"tinyint", "i", '0'},
    {"smallint", "i", '0'},
    {"integer", "i", '0'},
    {"utinyint", "i", '0'},
    {"usmallint", "i", '0'},
    {"uinteger", "i", '0'},
    {"ubigint", "i", '0'},
    {"sign", "n", 'i'},
    {"sqrt", "n", 'f'},
    {"exp", "n", 'f'},
    {"ln", "n", 'f'},
    {"log2", "n", 'f'},
    {"log10", "n", 'f'},
    {"sin", "n", 'f'},
    {"cos", "n", 'f'},
    {"tan", "n", 'f'},
    {"isnan", "n", 'b'},
    {"isinf", "n", 'b'},
    // A non-negative integer that is equal for equal values, NULL included.
    {"hash", "a*", 'I', Never},

    // (text, pattern, escape)
    {"like", "ss|s", 'b'},
    {"ilike", "ss|s", 'b'},
    {"starts_with", "ss", 'b'},
    {"ends_with", "ss", 'b'},
    {"contains", "ss", 'b'},
    {"regexp_matches", "ss", 'b'},
    {"regexp_full_match", "ss", 'b'},
    {"length", "s", 'i'},
    {"strlen", "s", 'i'},
    {"strpos", "ss", 'i'},
    {"lower", "s", 's'},
    {"upper", "s", 's'},
    {"trim", "s|s", 's'},
    {"ltrim", "s|s", 's'},
    {"rtrim", "s|s", 's'},
    {"left", "si", 's'},
    {"right", "si", 's'},
    {"substring", "si|i", 's'},
    {"replace", "sss", 's'},
    {"split_part", "ssi", 's'},
    {"regexp_replace", "sss|s", 's'},
    {"concat", "a*", 's', Never},
    // The || operator, which unlike `concat` gives NULL for NULL.
    {"append", "aa", 's'},

    // The evaluation time, in UTC.
    {"now", "", 't', Never},
    // (months, days, microseconds)
    {"interval", "iii", 'v'},
    {"date_trunc", "st", 't'},
    {"date_part", "sT", 'i', Sometimes},
    {"epoch", "T", 'f', Sometimes},
    // The start of the bucket of that many milliseconds, on a grid anchored at
    // 1970.
    {"time_bucket", "tk", 't'},
};

constexpr SqlFunction measures[] = {
    {"count", "|a", 'i', Never},
    // Distinct values, or tuples, in which no column is NULL.
    {"cardinality", "a*", 'i', Never},
    {"sum", "n", 'S', Sometimes},
    {"min", "a", '0', Sometimes},
    {"max", "a", '0', Sometimes},
    {"any_value", "a", '0', Sometimes},
    {"bool_and", "b", 'b', Sometimes},
    {"bool_or", "b", 'b', Sometimes},
    {"avg", "n", 'f', Sometimes},
    {"stddev_samp", "n", 'f', Sometimes},
    {"var_samp", "n", 'f', Sometimes},
    // Of the population, as in PromQL.
    {"stddev", "n", 'f', Sometimes},
    {"stdvar", "n", 'f', Sometimes},
    {"corr", "nn", 'f', Sometimes},
    // Interpolated, as by quantile_cont.
    {"quantile", "nk", 'Q', Sometimes},
    {"quantile_disc", "ak", '0', Sometimes},
    // Of how often each value occurs, with NULL as a value; NULL over no rows.
    // Entropy is in bits.
    {"entropy", "a", 'f', Sometimes},
    {"l2", "a", 'f', Sometimes},
    // (cumulative count, upper bound, q), as PromQL's over the group's buckets.
    {"histogram_quantile", "nak", 'f', Sometimes},
    // These output rows, and no column of their own.
    {"topk", "ak", '0'},
    {"bottomk", "ak", '0'},
};

constexpr SqlFunction windowFunctions[] = {
    {"row_number", "", 'i', Never},       {"rank", "", 'i', Never},
    {"dense_rank", "", 'i', Never},       {"percent_rank", "", 'f', Never},
    {"cume_dist", "", 'f', Never},        {"ntile", "i", 'i'},
    {"lag", "a|ia", '0', Sometimes},      {"lead", "a|ia", '0', Sometimes},
    {"first_value", "a", '0', Sometimes}, {"last_value", "a", '0', Sometimes},
    {"nth_value", "ai", '0', Sometimes},
};

const SqlFunction *find(std::span<const SqlFunction> table,
                        std::string_view name) {
  for (const SqlFunction &function : table)
    if (function.name == name)
      return &function;
  return nullptr;
}
} // namespace

const SqlFunction *findSqlFunction(std::string_view name) {
  return find(functions, name);
}
const SqlFunction *findSqlMeasure(std::string_view name) {
  return find(measures, name);
}
const SqlFunction *findWindowFunction(std::string_view name) {
  return find(windowFunctions, name);
}

} // namespace asap::pre
