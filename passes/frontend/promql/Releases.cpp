#include "passes/frontend/promql/Releases.h"

#include "passes/frontend/promql/Error.h"

#include <cmath>
#include <llvm/ADT/STLExtras.h>

namespace asap::promql {
namespace {
using Reason = std::optional<std::string>;

struct Arrival {
  std::string_view function;
  int major, minor;
};

/// The first release that has each one with no feature flag, and gets it right.
constexpr int never = 99;
constexpr Arrival arrivals[] = {{"histogram_count", 3, 5},
                                {"histogram_sum", 3, 5},
                                {"histogram_avg", 3, 5},
                                {"histogram_stddev", 3, 5},
                                {"histogram_stdvar", 3, 5},
                                {"histogram_fraction", 3, 8},
                                {"double_exponential_smoothing", never, 0},
                                {"end", never, 0},
                                {"first_over_time", never, 0},
                                {"histogram_quantiles", never, 0},
                                {"info", never, 0},
                                {"limit_ratio", never, 0},
                                {"limitk", never, 0},
                                {"mad_over_time", never, 0},
                                {"max_of", never, 0},
                                {"min_of", never, 0},
                                {"range", never, 0},
                                {"sort_by_label", never, 0},
                                {"sort_by_label_desc", never, 0},
                                {"start", never, 0},
                                {"step", never, 0},
                                {"ts_of_first_over_time", never, 0},
                                {"ts_of_last_over_time", never, 0},
                                {"ts_of_max_over_time", never, 0},
                                {"ts_of_min_over_time", never, 0}};

Reason ofFunction(const FunctionInfo &function, Semantics release) {
  const auto *arrival =
      std::ranges::find(arrivals, function.name, &Arrival::function);
  if (arrival != std::end(arrivals) &&
      release.isBefore(arrival->major, arrival->minor))
    return "it calls " + quote(function.name);
  return std::nullopt;
}

bool isPinned(const Expr &expr) {
  if (const auto *selector = expr.as<Selector>())
    return selector->shift.isPinned();
  return expr.as<Subquery>() && expr.as<Subquery>()->shift.isPinned();
}

Reason ofNode(const Expr &expr, Semantics release) {
  if (const auto *call = expr.as<Call>(); call && !call->hasOldName) {
    // Prometheus then loses the offset.
    if (call->function->kind == FunctionInfo::Timestamp)
      if (const auto *selector = expr.operands[0].as<Selector>();
          selector && selector->shift.isPinned() && selector->shift.offset)
        return "it asks for a timestamp under both '@' and 'offset'";
    return ofFunction(*call->function, release);
  }
  if (const auto *aggregation = expr.as<Aggregation>()) {
    // Before 3.5 a graph took the parameter from its first step alone, and NaN
    // became an error in 3.6.
    const Expr &first = expr.operands.front();
    if (first.type == ValueType::Scalar && release.isBefore(3, 6) &&
        !(first.as<Number>() && std::isfinite(first.as<Number>()->value)))
      return "the parameter of " + quote(aggregation->aggregator->name) +
             " is not a plain number";
    return ofFunction(*aggregation->aggregator, release);
  }
  if (const auto *binary = expr.as<Binary>();
      binary && binary->op->kind == OperatorInfo::Trim &&
      release.isBefore(3, 14))
    return "it trims a histogram";
  if (isPinned(expr) && release.isBefore(2, 51))
    return "it has '@'";
  return std::nullopt;
}
} // namespace

Reason differsIn(const Expr &query, Semantics release) {
  if (query.usesDurationArithmetic && release.isBefore(3, 14))
    return "it has arithmetic in a duration";
  Reason reason = ofNode(query, release);
  for (const Expr &operand : query.operands)
    reason = reason ? reason : differsIn(operand, release);
  return reason;
}

} // namespace asap::promql
