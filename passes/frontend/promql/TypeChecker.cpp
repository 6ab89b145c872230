#include "passes/frontend/promql/TypeChecker.h"

#include "passes/frontend/promql/Pattern.h"

#include <llvm/ADT/StringSet.h>
#include <llvm/Support/JSON.h>

namespace asap::promql {
namespace {
using Checked = tl::expected<void, Error>;

Checked fail(size_t position, std::string message) {
  return tl::unexpected(Error{position, std::move(message)});
}

std::string withArticle(ValueType type) {
  return (type == ValueType::Instant ? "an " : "a ") + typeName(type);
}

Checked checkIsNumeric(const Expr &operand, std::string_view op) {
  if (operand.type == ValueType::Scalar || operand.type == ValueType::Instant)
    return {};
  return fail(operand.position,
              quote(op) + " needs a scalar or an instant vector, found " +
                  withArticle(operand.type));
}

Checked checkArguments(const Expr &call, const FunctionInfo &function) {
  size_t count = call.operands.size();
  size_t least = function.minArguments();
  size_t most = function.maxArguments();
  if (count < least || count > most) {
    size_t limit = count < least ? least : most;
    const char *bound = least == most   ? ""
                        : count < least ? "at least "
                                        : "at most ";
    return fail(call.position, quote(function.name) + " takes " + bound +
                                   std::to_string(limit) +
                                   (limit == 1 ? " argument" : " arguments") +
                                   ", found " + std::to_string(count));
  }
  for (size_t i = 0; i < count; ++i) {
    const Expr &argument = call.operands[i];
    if (argument.type != function.parameter(i))
      return fail(argument.position,
                  "argument " + std::to_string(i + 1) + " of " +
                      quote(function.name) + " must be " +
                      withArticle(function.parameter(i)) + ", found " +
                      withArticle(argument.type));
  }
  return {};
}

Checked checkNamesLabel(const Expr &argument) {
  return checkLabelName(argument.as<String>()->value)
      .map_error([&](const std::string &message) {
        return Error{argument.position, message};
      });
}

Checked check(Expr &expr, const Number &) {
  expr.type = ValueType::Scalar;
  return {};
}

Checked check(Expr &expr, const String &) {
  expr.type = ValueType::String;
  return {};
}

Checked check(Expr &expr, const Selector &selector) {
  expr.type = selector.range ? ValueType::Range : ValueType::Instant;
  if (selector.named)
    for (const Matcher &matcher : std::span(selector.matchers).subspan(1))
      if (matcher.label == nameLabel)
        return fail(matcher.position, "the metric's name is given twice");
  if (std::ranges::all_of(selector.matchers,
                          [](const Matcher &m) { return m.matches(""); }))
    return fail(expr.position, "a selector needs a metric name, or a matcher "
                               "that does not match the empty string");
  return {};
}

Checked check(Expr &expr, const Subquery &) {
  expr.type = ValueType::Range;
  ValueType inner = expr.operands[0].type;
  if (inner != ValueType::Instant)
    return fail(expr.position, "a subquery needs an instant vector, found " +
                                   withArticle(inner));
  return {};
}

Checked check(Expr &expr, const Unary &unary) {
  expr.type = expr.operands[0].type;
  return checkIsNumeric(expr.operands[0], unary.negates ? "-" : "+");
}

Checked check(Expr &expr, const Binary &binary) {
  int vectors = 0;
  for (const Expr &operand : expr.operands) {
    if (Checked checked = checkIsNumeric(operand, binary.op->name); !checked)
      return checked;
    vectors += operand.type == ValueType::Instant;
  }
  expr.type = vectors ? ValueType::Instant : ValueType::Scalar;

  std::string name = quote(binary.op->name);
  bool compares = binary.op->kind == OperatorInfo::Comparison;
  if (binary.returnsBool && !compares)
    return fail(expr.position, "'bool' is for comparisons, not for " + name);
  if (compares && !vectors && !binary.returnsBool)
    return fail(expr.position, "a comparison of two scalars needs 'bool'");
  if (binary.op->kind == OperatorInfo::Trim && !vectors)
    return fail(expr.position, name + " needs an instant vector of histograms");
  if (vectors < 2 && !binary.labels.empty())
    return fail(expr.position,
                "'on' and 'ignoring' need an instant vector on each side");
  if (binary.op->kind == OperatorInfo::Set) {
    if (vectors < 2)
      return fail(expr.position,
                  name + " needs an instant vector on each side");
    if (binary.group != Binary::Group::None)
      return fail(expr.position,
                  name + " takes neither 'group_left' nor 'group_right'");
  }
  if (binary.on) {
    llvm::StringSet<> matched;
    matched.insert_range(binary.labels);
    for (const std::string &label : binary.copied)
      if (matched.contains(label))
        return fail(expr.position, "label " + quote(label) +
                                       " cannot be both matched with 'on' and "
                                       "copied by the group modifier");
  }
  return {};
}

Checked check(Expr &expr, const Aggregation &aggregation) {
  expr.type = ValueType::Instant;
  Checked checked = checkArguments(expr, *aggregation.aggregator);
  if (checked && expr.operands[0].type == ValueType::String)
    return checkNamesLabel(expr.operands[0]);
  return checked;
}

Checked check(Expr &expr, const Call &call) {
  expr.type = call.function->result;
  Checked checked = checkArguments(expr, *call.function);
  if (!checked)
    return checked;

  std::vector<Expr> &arguments = expr.operands;
  switch (call.function->kind) {
  case FunctionInfo::BucketQuantiles:
    return checkNamesLabel(arguments[1]);
  case FunctionInfo::LabelJoin:
    checked = checkNamesLabel(arguments[1]);
    for (size_t i = 3; checked && i < arguments.size(); ++i)
      checked = checkNamesLabel(arguments[i]);
    return checked;
  case FunctionInfo::LabelReplace: {
    std::string &text = std::get<String>(arguments[4].node).value;
    auto pattern = checkPattern(text);
    if (!pattern)
      return fail(arguments[4].position, pattern.error());
    text = std::move(*pattern);
    return checkNamesLabel(arguments[1]);
  }
  default:
    return {};
  }
}

/// The second argument of `info` only looks like a selector, and may match the
/// empty string.
Checked checkInfoMatchers(Expr &expr) {
  const auto *selector = expr.as<Selector>();
  if (!selector || selector->named || selector->range || expr.parenthesized)
    return fail(expr.position, "argument 2 of 'info' must be label matchers in "
                               "braces, with no name before them");
  expr.type = ValueType::Instant;
  return {};
}
} // namespace

tl::expected<void, Error> checkTypes(Expr &expr) {
  const auto *call = expr.as<Call>();
  bool isInfo = call && call->function->kind == FunctionInfo::Info;
  for (size_t i = 0; i < expr.operands.size(); ++i) {
    Expr &operand = expr.operands[i];
    Checked checked =
        isInfo && i == 1 ? checkInfoMatchers(operand) : checkTypes(operand);
    if (!checked)
      return checked;
  }
  return std::visit([&](const auto &node) { return check(expr, node); },
                    expr.node);
}

tl::expected<void, std::string> checkLabelName(std::string_view name) {
  if (name.empty() || !llvm::json::isUTF8(name))
    return tl::unexpected("invalid label name " + quote(name) +
                          ": a name is valid UTF-8 and not empty");
  return {};
}

} // namespace asap::promql
