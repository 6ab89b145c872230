#include "passes/frontend/SeriesLowering.h"

#include "dialects/pre/Parameters.h"
#include "passes/frontend/promql/Pattern.h"

#include <cmath>

using namespace mlir;
using namespace asap::pre;
using asap::promql::Matcher;
using asap::promql::nameLabel;
using asap::promql::Shift;

namespace asap {

/// A comparison gives 1 or 0.
static double evaluate(BinaryOperator op, double a, double b) {
  switch (op) {
  case BinaryOperator::Add:
    return a + b;
  case BinaryOperator::Sub:
    return a - b;
  case BinaryOperator::Mul:
    return a * b;
  case BinaryOperator::Div:
    return a / b;
  case BinaryOperator::Mod:
    return std::fmod(a, b);
  case BinaryOperator::Pow:
    return std::pow(a, b);
  case BinaryOperator::Atan2:
    return std::atan2(a, b);
  case BinaryOperator::Eq:
    return a == b;
  case BinaryOperator::Ne:
    return a != b;
  case BinaryOperator::Lt:
    return a < b;
  case BinaryOperator::Le:
    return a <= b;
  case BinaryOperator::Gt:
    return a > b;
  case BinaryOperator::Ge:
    return a >= b;
  default:
    llvm_unreachable("a set operator has no scalar operand");
  }
}

ExprAttr SeriesLowering::compute(BinaryOperator op, ExprAttr lhs,
                                 ExprAttr rhs) {
  MLIRContext *context = lhs.getContext();
  if (lhs.asNumber() && rhs.asNumber())
    return makeNumber(context, evaluate(op, *lhs.asNumber(), *rhs.asNumber()));
  if (isComparison(op))
    return makeCall(context, "if",
                    {makeBinary(op, lhs, rhs), makeNumber(context, 1),
                     makeNumber(context, 0)});
  // Floating point is commutative, though not associative.
  if (lhs.asNumber() &&
      (op == BinaryOperator::Add || op == BinaryOperator::Mul))
    std::swap(lhs, rhs);
  return makeBinary(op, lhs, rhs);
}

void SeriesLowering::reject(size_t position, std::string message) {
  if (!error)
    error = promql::Error{position, std::move(message)};
}

tl::expected<Value, promql::Error> SeriesLowering::finish(Value result) const {
  if (error)
    return tl::unexpected(*error);
  return result;
}

SmallVector<ColumnAttr> SeriesLowering::labels(ArrayRef<std::string> names) {
  return sortedColumns(
      llvm::map_to_vector(names, [&](StringRef name) { return label(name); }));
}

ReductionAttr SeriesLowering::grouping(bool by, ArrayRef<std::string> names) {
  return ReductionAttr::get(
      context, by ? ReductionKind::By : ReductionKind::Without, labels(names));
}

ExprAttr SeriesLowering::joinedLabels(StringRef separator,
                                      ArrayRef<StringRef> names) {
  SmallVector<ExprAttr> arguments = {text(separator)};
  for (StringRef name : names)
    arguments.push_back(makeColumn(label(name)));
  if (arguments.size() == 1)
    return text("");
  return arguments.size() == 2 ? arguments[1]
                               : makeCall(context, "join", arguments);
}

ExprAttr SeriesLowering::replacedLabel(StringRef target, StringRef replacement,
                                       StringRef source, StringRef pattern) {
  // The usual ways to set a constant label, and to copy one.
  bool alwaysMatches = source.empty() ? promql::patternMatches(pattern, "")
                                      : matchesAnything(pattern);
  if (alwaysMatches && !replacement.contains('$'))
    return text(replacement);
  ExprAttr tested = source.empty() ? text("") : makeColumn(label(source));
  if (pattern == "(.*)" && replacement == "$1")
    return tested;
  return makeCall(
      context, "regex_replace",
      {tested, text(pattern), text(replacement), makeColumn(label(target))});
}

Value SeriesLowering::project(Source source, Value input, ExprAttr value,
                              const Reads &reads) {
  return create<ProjectOp>(source, input, reads,
                           builder.getArrayAttr(ColumnAttr::getValue(context)),
                           builder.getArrayAttr(value));
}

Value SeriesLowering::aggregate(Source source, Value input, const Reads &reads,
                                ReductionAttr reduction, StringRef measure,
                                ArrayRef<ExprAttr> arguments) {
  return create<AggregateOp>(
      source, input, reads, reduction,
      builder.getArrayAttr(MeasureAttr::get(context, measure, arguments)));
}

Value SeriesLowering::match(Source source, BinaryOperator op, Value lhs,
                            Value rhs, ReductionAttr matching,
                            promql::Binary::Group group,
                            ArrayRef<std::string> copied, bool returnsBool) {
  using Group = promql::Binary::Group;
  ManySideAttr many;
  if (group != Group::None)
    many = ManySideAttr::get(context, group == Group::Left ? ManySide::Left
                                                           : ManySide::Right);
  ArrayAttr columns;
  if (!copied.empty())
    columns =
        builder.getArrayAttr(llvm::to_vector_of<Attribute>(labels(copied)));
  return create<BinaryOp>(source, lhs, rhs, op, returnsBool, matching, many,
                          columns, DivisionGuardAttr());
}

std::optional<std::string>
SeriesLowering::metricOf(ArrayRef<Matcher> matchers) {
  for (const Matcher &matcher : matchers) {
    if (matcher.label != nameLabel || matcher.negated)
      continue;
    std::optional<std::vector<std::string>> names =
        matcher.regex ? literalAlternatives(matcher.value)
                      : std::vector{matcher.value};
    if (names && llvm::all_equal(*names) && !names->front().empty())
      return names->front();
  }
  return std::nullopt;
}

ExprAttr SeriesLowering::condition(const Matcher &matcher) {
  ExprAttr tested = makeColumn(label(matcher.label));
  // Both always hold. For cost, the second stands for one unknown value.
  if (matcher.isUnbound)
    return matcher.negated ? makeMatches(tested, ".*")
                           : makeBinary(BinaryOperator::Eq, tested, tested);
  ExprAttr positive;
  if (!matcher.regex)
    positive = makeIn(tested, text(matcher.value));
  else if (auto values = literalAlternatives(matcher.value))
    positive =
        makeIn(tested, llvm::map_to_vector(*values, [&](StringRef value) {
                 return text(value);
               }));
  else if (matchesAnythingButEmpty(matcher.value))
    positive = makeNot(makeIn(tested, text("")));
  else
    positive = makeMatches(tested, matcher.value);
  return matcher.negated ? makeNot(positive) : positive;
}

Value SeriesLowering::scan(Source source, ArrayRef<Matcher> matchers) {
  std::optional<std::string> metric = metricOf(matchers);
  if (metric && !isMetric(*metric))
    reject(source.position,
           quote(*metric) + " is a table, and PromQL reads only metrics");

  SmallVector<ExprAttr> terms;
  for (const Matcher &matcher : matchers) {
    if (!matcher.parameter.empty()) {
      terms.push_back(makeParameter(condition(matcher), matcher.parameter));
      continue;
    }
    std::optional<bool> known;
    if (metric && matcher.label == nameLabel)
      known = matcher.matches(*metric);
    else if (matcher.regex && matchesAnything(matcher.value))
      known = !matcher.negated;

    if (!known) {
      terms.push_back(condition(matcher));
    } else if (!*known) {
      terms = {makeBool(context, false)};
      break;
    }
  }
  if (!metric && terms.empty())
    terms = {makeBool(context, true)};
  return create<ScanOp>(
      source, metric ? FlatSymbolRefAttr::get(context, *metric) : nullptr,
      makeAnd(terms), /*table=*/TypeAttr());
}

Shift SeriesLowering::normalize(Shift shift) {
  if (shift.at)
    *shift.at -= std::exchange(shift.offset, 0);
  return shift;
}

Value SeriesLowering::shift(Source source, Value input, const Shift &shift) {
  auto [offset, at, anchor] = normalize(shift);
  if (!offset && !shift.isPinned())
    return input;
  if (std::abs(offset) > maxDuration)
    reject(source.position, "the offsets add up to more than 292 years");
  AnchorAttr end;
  if (anchor)
    end = AnchorAttr::get(
        context, anchor == Shift::Anchor::Start ? Anchor::Start : Anchor::End);
  return create<TimeShiftOp>(
      source, input, offset ? builder.getI64IntegerAttr(offset) : nullptr,
      at ? builder.getI64IntegerAttr(*at) : nullptr, end);
}

} // namespace asap
