// Resolves the functions of an expanded tree, and checks what lowering assumes.

#include "passes/frontend/metricsql/Parser.h"
#include "passes/frontend/promql/Pattern.h"
#include "passes/frontend/promql/TypeChecker.h"

#include <llvm/ADT/STLExtras.h>

namespace asap::metricsql {
namespace {
using Checked = tl::expected<void, promql::Error>;

Checked fail(size_t position, std::string message) {
  return tl::unexpected(promql::Error{position, std::move(message)});
}

Checked checkLabel(std::string_view label, size_t position) {
  if (label == "__graphite__" || label == "__type__" || label == "__unit__")
    return fail(position, "not supported: the label " + quote(label));
  if (auto checked = promql::checkLabelName(label); !checked)
    return fail(position, checked.error());
  return {};
}

Checked checkPattern(std::string &pattern, size_t position) {
  auto spelled = promql::checkPattern(pattern);
  if (!spelled)
    return fail(position, spelled.error());
  pattern = std::move(*spelled);
  return {};
}

Checked checkSelector(Expr &selector) {
  if (selector.matchers.empty())
    return fail(selector.position, "a selector needs a name or a matcher");
  Checked checked;
  for (promql::Matcher &matcher : selector.matchers) {
    if (checked)
      checked = checkLabel(matcher.label, matcher.position);
    if (checked && matcher.regex)
      checked = checkPattern(matcher.value, matcher.position);
  }
  return checked;
}

Checked checkBinary(const Expr &binary) {
  std::string name = quote(binary.op->name);
  if (binary.returnsBool && binary.op->kind != OperatorInfo::Comparison)
    return fail(binary.position, "'bool' is for comparisons, not for " + name);
  if (binary.op->kind == OperatorInfo::Set &&
      binary.group != promql::Binary::Group::None)
    return fail(binary.position,
                name + " takes neither 'group_left' nor 'group_right'");
  if (llvm::is_contained(binary.labels, promql::nameLabel) ||
      llvm::is_contained(binary.copied, promql::nameLabel))
    return fail(binary.position,
                "not supported: matching or copying '__name__'");
  return {};
}

Checked checkArgument(Expr &argument, char type, const Expr &call) {
  if (type == 'v' || type == 'r' || type == 'n')
    return check(argument);
  if (argument.kind != Expr::String)
    return fail(argument.position,
                quote(call.name) + " needs a string in quotes here");
  if (type == 'p')
    return checkPattern(argument.name, argument.position);
  return type == 'l' ? checkLabel(argument.name, argument.position) : Checked();
}

Checked checkCall(Expr &call) {
  std::string name = quote(call.name);
  call.function = findFunction(call.name);
  if (!call.function)
    return fail(call.position, "not supported: the MetricsQL function " + name);
  if (call.function->isAggregate() && call.keepsNames)
    return fail(call.position, name + " aggregates, so it takes no "
                                      "'keep_metric_names': group by __name__");
  if (!call.function->isAggregate() &&
      (call.grouping != Expr::Grouping::None || call.limit != 0))
    return fail(call.position, name + " does not aggregate, so it takes no "
                                      "'by', 'without' or 'limit'");
  size_t count = call.operands.size();
  if (call.function->kind == FunctionInfo::Histogram && count == 3)
    return fail(call.position, "not supported: the bounds label of " + name);
  std::string types = call.function->parameters(count);
  if (types.size() != count)
    return fail(call.position, name + " takes " + std::to_string(types.size()) +
                                   " arguments here, found " +
                                   std::to_string(count));
  for (size_t i = 0; i < count; ++i)
    if (Checked checked = checkArgument(call.operands[i], types[i], call);
        !checked)
      return checked;
  return {};
}
} // namespace

tl::expected<void, promql::Error> check(Expr &root) {
  for (const auto *labels : {&root.labels, &root.copied})
    for (const std::string &label : *labels)
      if (Checked checked = checkLabel(label, root.position); !checked)
        return checked;
  switch (root.kind) {
  case Expr::String:
    return fail(root.position, "expected a number or series, found a string");
  case Expr::Selector:
    return checkSelector(root);
  case Expr::List:
    root.kind = Expr::Call;
    root.name = "union";
    [[fallthrough]];
  case Expr::Call:
    return checkCall(root);
  default:
    break;
  }
  for (Expr &operand : root.operands)
    if (Checked checked = check(operand); !checked)
      return checked;
  return root.kind == Expr::Binary ? checkBinary(root) : Checked();
}

} // namespace asap::metricsql
