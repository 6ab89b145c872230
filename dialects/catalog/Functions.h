// What is known of each function that a scalar expression can call.

#ifndef ASAP_DIALECTS_CATALOG_FUNCTIONS_H
#define ASAP_DIALECTS_CATALOG_FUNCTIONS_H

#include "dialects/catalog/Sql.h"

#include <span>

namespace asap::catalog {

struct Function {
  enum Trait : unsigned {
    InPromQL = 1 << 0,    ///< PromQL applies it to each value of a vector.
    OfScalars = 1 << 1,   ///< PromQL applies it to scalars alone.
    InMetricsQL = 1 << 2, ///< MetricsQL applies it to each value.
    KeepsNameInMetricsQL = 1 << 3,
    OfDate = 1 << 4,      ///< Its argument defaults to the evaluation time.
    Variadic = 1 << 5,    ///< The last of `parameters` occurs 0 or more times.
    StaysFinite = 1 << 6, ///< Finite arguments give a finite result.
    NonNegative = 1 << 7,
  };

  /// What can make a call over relations raise an error.
  enum Failure {
    AnyArgument,
    NoArgument,
    FirstArgument,  ///< The unit of `date_trunc`.
    LaterArguments, ///< A pattern or a position, after the text.
    ThirdArgument,  ///< The escape of `like`.
    Divisor,        ///< A second argument that is not above 0.
    Overflow,       ///< An exact result that its type cannot hold.
  };

  std::string_view name;
  unsigned traits = 0;
  /// Its types over series: `n` a number, `s` a string, `b` a condition, `t` a
  /// timestamp, `r` a constant RE2 pattern, `c` a constant string. The result
  /// is '\0' if it does not apply to series.
  std::string_view parameters;
  char result = '\0';
  SqlSignature sql;
  Failure failsOn = AnyArgument;
  SqlSpelling duckDB;

  bool is(Trait trait) const { return traits & trait; }
};

std::span<const Function> functions();
/// An unknown name gets an empty row, which promises nothing.
const Function &function(std::string_view name);
/// The row that SQL calls `name`, or an empty one.
const Function &functionInSql(std::string_view name);

/// A number as OpenMetrics writes it in a label: `0.5`, `1.0`, `1e-05`.
std::string formatOpenMetrics(double value);

} // namespace asap::catalog

#endif // ASAP_DIALECTS_CATALOG_FUNCTIONS_H
