// Lowers selectors and subqueries, and the functions that look at how their
// argument's selector is written.

#include "passes/frontend/PromQLLowering.h"
#include "passes/frontend/promql/Pattern.h"

#include <map>

using namespace mlir;
using namespace asap::pre;
using asap::promql::Matcher;
using asap::promql::nameLabel;
using asap::promql::Shift;

namespace asap {

/// Adds to `shifts` how far in time each selector under `expr` is moved. A
/// vector that is made with no selector is not moved, whatever surrounds it.
static void collectShifts(const promql::Expr &expr, Shift outer,
                          SmallVectorImpl<Shift> &shifts) {
  auto within = [&](Shift inner) {
    return inner.isPinned()
               ? inner
               : Shift{inner.offset + outer.offset, outer.at, outer.anchor};
  };
  if (const auto *selector = expr.as<promql::Selector>()) {
    shifts.push_back(within(selector->shift));
    return;
  }
  if (const auto *subquery = expr.as<promql::Subquery>())
    outer = within(subquery->shift);

  ArrayRef<promql::Expr> operands = expr.operands;
  const auto *call = expr.as<promql::Call>();
  if (call && call->function->kind == promql::FunctionInfo::Info)
    operands = operands.take_front();
  size_t before = shifts.size();
  for (const promql::Expr &operand : operands)
    if (operand.type == promql::ValueType::Instant ||
        operand.type == promql::ValueType::Range)
      collectShifts(operand, outer, shifts);
  if (shifts.size() == before)
    shifts.emplace_back();
}

WindowEnds PromQLLowering::windowEnds() const {
  return semantics.closesRanges() ? WindowEnds::Closed
                                  : WindowEnds::RightClosed;
}

std::string PromQLLowering::patternOf(StringRef written) const {
  return semantics.dotMatchesNewline()
             ? written.str()
             : promql::withoutDotMatchingNewline(written);
}

Value PromQLLowering::lowerSelector(const Expr &expr,
                                    const promql::Selector &selector) {
  std::vector<Matcher> matchers = selector.matchers;
  for (Matcher &matcher : matchers)
    if (matcher.regex)
      matcher.value = patternOf(matcher.value);
  Value samples = shift(expr, scan(expr, matchers), selector.shift);
  return create<TimeRangeOp>(
      expr, samples, selector.range ? RangeKind::Range : RangeKind::Instant,
      selector.range.value_or(deployment.lookback), /*offset=*/0, windowEnds());
}

Value PromQLLowering::lowerSubquery(const Expr &expr,
                                    const promql::Subquery &subquery) {
  Value window = create<SubqueryOp>(
      expr, lowerVector(expr.operands[0]), subquery.range,
      subquery.step.value_or(deployment.subqueryStep), windowEnds());
  return shift(expr, window, subquery.shift);
}

Value PromQLLowering::lowerAbsent(const Expr &call) {
  // A label's first equality sets it, and any other matcher unsets it.
  std::map<StringRef, StringRef> values;
  if (const auto *selector = call.operands[0].as<promql::Selector>()) {
    DenseSet<StringRef> equated;
    for (const Matcher &matcher : selector->matchers) {
      bool sets = !matcher.regex && !matcher.negated && !matcher.isUnbound &&
                  equated.insert(matcher.label).second;
      values[matcher.label] = sets ? StringRef(matcher.value) : StringRef();
    }
  }
  SmallVector<NamedAttribute> entries;
  for (auto [name, value] : values)
    if (name != StringRef(nameLabel) && !value.empty())
      entries.emplace_back(name, builder.getStringAttr(value));
  return create<AbsentOp>(call, lowerVector(call.operands[0]),
                          builder.getDictionaryAttr(entries));
}

Value PromQLLowering::lowerInfo(const Expr &call) {
  promql::Selector info;
  if (call.operands.size() > 1)
    info.matchers = call.operands[1].as<promql::Selector>()->matchers;
  bool named = false;
  bool positive = false;
  for (const Matcher &matcher : info.matchers) {
    named |= matcher.label == nameLabel;
    positive |= matcher.label == nameLabel && !matcher.negated;
  }
  if (!positive)
    info.matchers.push_back({.label = std::string(nameLabel),
                             .value = named ? ".+_info" : "target_info",
                             .regex = named});

  // Info series are read at the time of the input's samples, if there is one.
  SmallVector<Shift> shifts;
  collectShifts(call.operands[0], {}, shifts);
  if (llvm::all_equal(llvm::map_to_vector(shifts, normalize)))
    info.shift = shifts.front();

  Value input = lowerVector(call.operands[0]);
  Value series = lowerSelector(call, info);
  ExprAttr all =
      makeAnd(llvm::map_to_vector(info.matchers, [&](const Matcher &matcher) {
        return condition(matcher);
      }));
  return create<InfoOp>(
      call, input, series,
      builder.getArrayAttr(llvm::to_vector_of<Attribute>(conjunctsOf(all))));
}

} // namespace asap
