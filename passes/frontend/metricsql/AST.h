// The syntax tree of a MetricsQL query. It has no types: a number is a series
// with no labels, and any expression can be given a window.

#ifndef ASAP_PASSES_FRONTEND_METRICSQL_AST_H
#define ASAP_PASSES_FRONTEND_METRICSQL_AST_H

#include "passes/frontend/metricsql/Builtins.h"
#include "passes/frontend/promql/AST.h"

namespace asap::metricsql {

struct Duration {
  double milliseconds = 0, steps = 0;

  double at(int64_t step) const { return milliseconds + steps * double(step); }
};

struct Expr {
  enum Kind {
    Number,
    /// A duration used as a number of seconds.
    Span,
    String,
    /// Until templates are expanded, its operands are its matchers' values. An
    /// empty list there marks a label that names a template of matchers.
    Selector,
    /// Operand 0 with a window, an offset or `@`. Operand 1 is the time of `@`.
    Window,
    Call,
    Binary,
    /// `(a, b)`, which the checker makes a call of `union`.
    List,
    /// Its templates, and then its body. Neither is left after expansion.
    With,
    /// Its parameters are in `labels`.
    Template,
  };

  Kind kind = Number;
  size_t position = 0;
  /// A string's value, or the name of a function or a template.
  std::string name;
  std::vector<Expr> operands;
  unsigned height = 1;

  double number = 0;
  Duration span;

  /// A name before the braces is the first matcher, and sets `named`.
  std::vector<promql::Matcher> matchers;
  bool named = false;

  std::optional<Duration> window, step;
  Duration offset;
  bool isSubquery = false;

  /// The function of a `Call`, set by the checker.
  const FunctionInfo *function = nullptr;
  const OperatorInfo *op = nullptr;
  /// `by` and `on`, or `without` and `ignoring`.
  enum class Grouping { None, Only, AllBut } grouping = Grouping::None;
  std::vector<std::string> labels, copied;
  promql::Binary::Group group = promql::Binary::Group::None;
  bool returnsBool = false, keepsNames = false;
  /// The most groups that an aggregation yields, or 0 for any number.
  double limit = 0;
};

inline std::span<promql::Matcher> matchersOf(Expr &expr) {
  return expr.matchers;
}

} // namespace asap::metricsql

#endif // ASAP_PASSES_FRONTEND_METRICSQL_AST_H
