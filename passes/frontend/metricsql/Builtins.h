// The operators and functions of MetricsQL that can be planned.

#ifndef ASAP_PASSES_FRONTEND_METRICSQL_BUILTINS_H
#define ASAP_PASSES_FRONTEND_METRICSQL_BUILTINS_H

#include "passes/frontend/promql/Builtins.h"

namespace asap::metricsql {

using promql::OperatorInfo;

/// PromQL's, and `default`, `if` and `ifnot`, which have the mnemonics of `or`,
/// `and` and `unless`. Null if there is none.
const OperatorInfo *findOperator(std::string_view name);

struct FunctionInfo {
  enum Kind {
    /// A function of a window whose meaning differs from PromQL's.
    Rollup,
    /// A rollup that reads only its window, and so means what PromQL's does.
    PlainRollup,
    RollupRate,
    Aggregate,
    Distinct,
    /// `topk` and `bottomk`, and the ones that rank whole graphs.
    Top,
    TopOfGraph,
    /// Applies to each value, and is finite wherever its argument is.
    Total,
    /// Applies to each value, and may give an infinity or NaN.
    Partial,
    Date,
    Absent,
    Histogram,
    Labels,
    Nullary,
    Scalar,
    Sort,
    Union,
  };

  std::string_view name;
  Kind kind;
  /// `v` is any expression, `r` one that is rolled up, `n` one number, `s` a
  /// string, `l` a label's name and `p` a pattern. What follows a `?` may be
  /// left out, and what follows a `*` repeats any number of times.
  std::string signature;
  /// The catalog's measure, without its `metricsql_` or `graph_`.
  std::string_view measure = "";
  bool keepsName = false;

  bool isRollup() const { return kind <= RollupRate; }
  bool isAggregate() const { return kind >= Aggregate && kind <= TopOfGraph; }
  /// The signature's letter for each of `count` arguments. The result has
  /// another length if the function does not take that many.
  std::string parameters(size_t count) const;
};

std::span<const FunctionInfo> functions();
/// Ignores case. Null if there is none.
const FunctionInfo *findFunction(std::string_view name);

} // namespace asap::metricsql

#endif // ASAP_PASSES_FRONTEND_METRICSQL_BUILTINS_H
