#include "dialects/asap/coverage/Conditions.h"

#include "dialects/pre/Expr.h"
#include "dialects/pre/Patterns.h"
#include <cmath>

using namespace mlir;

namespace asap {

using pre::BinaryOperator, pre::ExprAttr, pre::ExprKind;

static bool isBinary(ExprAttr expr, BinaryOperator op) {
  return expr.getKind() == ExprKind::Binary && expr.getOperator() == op;
}

static bool isCall(ExprAttr expr, StringRef function) {
  return expr.getKind() == ExprKind::Call && expr.getFunction() == function;
}

static bool isHashPartition(ExprAttr expr) {
  if (!isBinary(expr, BinaryOperator::Mod))
    return false;
  ExprAttr hash = expr.getOperands()[0];
  return isCall(hash, "hash") &&
         llvm::all_of(hash.getOperands(),
                      [](ExprAttr part) { return bool(part.asColumn()); }) &&
         expr.getOperands()[1].asInteger().value_or(0) > 0;
}

ExprAttr subjectOf(ExprAttr condition) {
  while (!isHashPartition(condition) && !condition.getOperands().empty())
    condition = condition.getOperands()[0];
  return condition;
}

static ExprAttr withValueSets(ExprAttr condition) {
  return pre::replaceParts(condition, [](ExprAttr part) -> ExprAttr {
    SmallVector<ExprAttr> values;
    if (part.getKind() == ExprKind::Matches) {
      auto texts = literalAlternatives(part.getPattern());
      if (!texts)
        return {};
      for (StringRef text : *texts)
        values.push_back(pre::makeText(part.getContext(), text));
      return pre::makeIn(part.getOperands()[0], values);
    }
    if (part.getKind() != ExprKind::Or)
      return {};
    ExprAttr subject = subjectOf(part);
    for (ExprAttr term : part.getOperands()) {
      if ((term.getKind() != ExprKind::In &&
           !isBinary(term, BinaryOperator::Eq)) ||
          term.getOperands()[0] != subject)
        return {};
      llvm::append_range(values, term.getOperands().drop_front());
    }
    // A list is coerced as a whole, and each equality on its own.
    auto isFloat = [](ExprAttr value) {
      return value.getKind() == ExprKind::Cast
                 ? isa<FloatType>(value.getCastType())
                 : value.asNumber() && !value.asInteger();
    };
    return llvm::all_equal(llvm::map_range(values, isFloat))
               ? pre::makeIn(subject, values)
               : nullptr;
  });
}

ExprAttr asSimpleCondition(ExprAttr condition, pre::SchemaType rows) {
  condition = withValueSets(condition);
  Subject subject(subjectOf(condition), rows);
  return subject.known && subject.evaluate(condition) ? condition : nullptr;
}

Subject::Subject(ExprAttr subject, pre::SchemaType rows)
    : subject(subject), isRelation(rows.isRelation()) {
  if (pre::ColumnAttr column = subject.asColumn())
    known = Domain::ofColumn(rows, column);
  else if (isHashPartition(subject))
    known = Domain::ofRemainders(rows.getContext(),
                                 *subject.getOperands()[1].asInteger());
}

ExprAttr Subject::isNull() const {
  return pre::makeCall(subject.getContext(), "is_null", subject);
}

std::optional<Subject::Truth> Subject::evaluate(ExprAttr condition) const {
  ArrayRef<ExprAttr> operands = condition.getOperands();
  ExprKind kind = condition.getKind();
  if (kind == ExprKind::Not) {
    std::optional<Truth> truth = evaluate(operands[0]);
    if (truth)
      std::swap(truth->whereTrue, truth->whereFalse);
    return truth;
  }
  if (kind == ExprKind::And || kind == ExprKind::Or) {
    // One term that is false decides an `and`, and one that is true an `or`.
    std::vector<Span> decided, undecided;
    for (ExprAttr operand : operands) {
      std::optional<Truth> truth = evaluate(operand);
      if (!truth)
        return std::nullopt;
      if (kind == ExprKind::And)
        std::swap(truth->whereTrue, truth->whereFalse);
      llvm::append_range(decided, truth->whereTrue.spans());
      ValueSet open = known->all() - truth->whereFalse;
      llvm::append_range(undecided, open.spans());
    }
    Truth truth{ValueSet(decided), known->all() - ValueSet(undecided)};
    if (kind == ExprKind::And)
      std::swap(truth.whereTrue, truth.whereFalse);
    return truth;
  }

  std::optional<ValueSet> values;
  if (condition == subject)
    values = known->among(pre::makeBool(subject.getContext(), true));
  else if (operands.empty() || operands[0] != subject)
    return std::nullopt;
  else if (isCall(condition, "is_null"))
    return Truth{known->null(), known->values()};
  else if (kind == ExprKind::In)
    values = known->among(operands.drop_front());
  else if (kind == ExprKind::Binary)
    values = known->compare(condition.getOperator(), operands[1]);
  if (!values)
    return std::nullopt;
  return Truth{*values, known->values() - *values};
}

ValueSet Subject::valuesWhere(ArrayRef<ExprAttr> terms) const {
  // One term at a time would copy all that the earlier ones cut out.
  std::vector<Span> excluded;
  for (ExprAttr term : terms) {
    ValueSet fails = known->all() - evaluate(term)->whereTrue;
    llvm::append_range(excluded, fails.spans());
  }
  return known->all() - ValueSet(std::move(excluded));
}

ExprAttr Subject::complement(ExprAttr term) const {
  Truth truth = *evaluate(term);
  return (truth.whereTrue | truth.whereFalse) == known->all()
             ? pre::makeNot(term)
             : pre::makeOr({pre::makeNot(term), isNull()});
}

std::optional<SmallVector<ExprAttr>>
Subject::spell(const ValueSet &values, ArrayRef<ExprAttr> terms) const {
  if (values == known->all())
    return SmallVector<ExprAttr>();

  SmallVector<ExprAttr> allowed, forbidden, bounds;
  for (ExprAttr term : terms) {
    if (valuesWhere(term).contains(values))
      bounds.push_back(term);
    pre::anyPart(term, [&](ExprAttr part) {
      if (!part.getOperands().empty() && part.getOperands()[0] == subject)
        for (ExprAttr constant : part.getOperands().drop_front())
          if (std::optional<ValueSet> equal = known->among(constant);
              equal && !equal->empty())
            (values.contains(*equal) ? allowed : forbidden).push_back(constant);
      return false;
    });
  }

  SmallVector<ExprAttr> spellings;
  if (!allowed.empty())
    spellings.push_back(pre::makeIn(subject, allowed));
  if (!bounds.empty())
    spellings.push_back(pre::makeAnd(bounds));
  if (!forbidden.empty())
    spellings.push_back(pre::makeNot(pre::makeIn(subject, forbidden)));
  // What is left out when two ranges make a whole: NULL, or PromQL's NaN.
  spellings.push_back(
      isRelation
          ? pre::makeNot(isNull())
          : pre::makeBinary(BinaryOperator::Ge, subject,
                            pre::makeNumber(subject.getContext(), -INFINITY)));
  for (ExprAttr spelling : spellings)
    if (std::optional<Truth> truth = evaluate(spelling);
        truth && truth->whereTrue == values)
      return pre::conjunctsOf(spelling);
  return std::nullopt;
}

} // namespace asap
