// The syntax tree of a PromQL query. Parentheses leave no node, durations are
// milliseconds, and positions are byte offsets into the query's text.

#ifndef ASAP_PASSES_FRONTEND_PROMQL_AST_H
#define ASAP_PASSES_FRONTEND_PROMQL_AST_H

#include "passes/frontend/promql/Builtins.h"

#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

namespace asap::promql {

inline constexpr std::string_view nameLabel = "__name__";

struct Number {
  double value;
};

struct String {
  std::string value;
};

struct Matcher {
  std::string label;
  /// A pattern is in RE2's spelling.
  std::string value;
  bool regex = false;
  bool negated = false;
  /// The matcher's bytes in the query are [position, end).
  size_t position = 0, end = 0;
  /// The matcher as written, if its value holds a dashboard variable.
  std::string parameter;
  /// Whether such a variable has no value, so that `value` means nothing.
  bool isUnbound = false;

  bool matches(std::string_view text) const;
};

/// The `offset` and `@` modifiers.
struct Shift {
  enum class Anchor { Start, End };

  int64_t offset = 0;
  std::optional<int64_t> at;
  std::optional<Anchor> anchor;

  bool isPinned() const { return at || anchor; }
  bool operator==(const Shift &) const = default;
};

struct Selector {
  /// A name before the braces is the first matcher, and sets `named`.
  std::vector<Matcher> matchers;
  bool named = false;
  std::optional<int64_t> range;
  Shift shift;
};

struct Subquery {
  int64_t range;
  std::optional<int64_t> step;
  Shift shift;
};

struct Unary {
  bool negates;
};

struct Binary {
  enum class Group { None, Left, Right };

  const OperatorInfo *op;
  bool returnsBool = false;
  /// Whether `labels` came with `on`, and not with `ignoring`.
  bool on = false;
  std::vector<std::string> labels;
  Group group = Group::None;
  std::vector<std::string> copied;
};

/// Its operands are the parameter, if it takes one, and then the vector.
struct Aggregation {
  const FunctionInfo *aggregator;
  bool without = false;
  std::vector<std::string> labels;
};

struct Call {
  const FunctionInfo *function;
  /// It is written `holt_winters`, as in Prometheus 2.
  bool hasOldName = false;
};

struct Expr {
  std::variant<Number, String, Selector, Subquery, Unary, Binary, Aggregation,
               Call>
      node;
  /// The position of the node's own token: an operator, a name or a bracket.
  size_t position = 0;
  std::vector<Expr> operands;
  /// Set by the type checker.
  ValueType type = ValueType::Scalar;
  /// The number of nodes on the longest path down from here.
  unsigned height = 1;
  bool parenthesized = false;
  /// Set on the root, if some duration is more than a literal with a sign.
  bool usesDurationArithmetic = false;

  /// Null if it is another kind of node.
  template <typename Node>
  const Node *as() const {
    return std::get_if<Node>(&node);
  }
};

/// Empty unless `expr` is a selector.
inline std::span<Matcher> matchersOf(Expr &expr) {
  auto *selector = std::get_if<Selector>(&expr.node);
  return selector ? selector->matchers : std::span<Matcher>();
}

} // namespace asap::promql

#endif // ASAP_PASSES_FRONTEND_PROMQL_AST_H
