#include "dialects/pre/ExactDigits.h"

#include "dialects/pre/Expr.h"
#include "dialects/pre/SqlFailures.h"
#include "dialects/pre/SqlTypes.h"

using namespace mlir;

namespace asap::pre {
namespace {

using enum BinaryOperator;

/// DuckDB keeps arithmetic on decimals of up to this many digits within them.
constexpr unsigned narrowDigits = 18;

bool isExactNumber(Type type) {
  return type && (isInteger(type) || isa<DecimalType>(type));
}

bool isArithmetic(ExprAttr expr) {
  return expr.getKind() == ExprKind::Binary &&
         llvm::is_contained({Add, Sub, Mul}, expr.getOperator());
}

bool isCall(ExprAttr expr, StringRef name) {
  return expr.getKind() == ExprKind::Call && expr.getFunction() == name;
}

bool isCondition(ExprAttr choice, size_t operand) {
  return isCall(choice, "case") && operand % 2 == 0 &&
         operand + 1 < choice.getOperands().size();
}

unsigned digitsOfResult(BinaryOperator op, unsigned a, unsigned b) {
  return op == Mul ? a + b : std::max(a, b) + 1;
}

ExprAttr isOutsideBigint(ExprAttr value) {
  MLIRContext *context = value.getContext();
  ExprAttr least = makeCast(makeText(context, std::to_string(INT64_MIN)),
                            IntegerType::get(context, 128));
  return makeOr({makeBinary(Gt, value, makeInteger(context, INT64_MAX)),
                 makeBinary(Lt, value, least)});
}

/// `value`, or 0 where it does not fit 64 bits.
ExprAttr withinBigint(ExprAttr value) {
  MLIRContext *context = value.getContext();
  return makeCall(context, "case",
                  {isOutsideBigint(value), makeInteger(context, 0), value});
}

/// The most digits before the point. It may be fewer than the type has.
unsigned wholeDigits(ExprAttr expr, SchemaType row) {
  ArrayRef<ExprAttr> parts = expr.getOperands();
  Type type = typeIn(expr, row);
  if (!isExactNumber(type))
    return isa_and_present<NullType>(type) ? 0 : maxDecimalDigits;
  if (std::optional<int64_t> constant = expr.asInteger())
    return std::to_string(std::abs(*constant)).size();
  unsigned digits = maxDecimalDigits;
  if (expr.getKind() == ExprKind::Cast) {
    // Rounding may carry into one more digit.
    Type from = typeIn(parts[0], row);
    if (isExactNumber(from) && digitsOf(from).second <= digitsOf(type).second)
      digits = wholeDigits(parts[0], row);
  } else if (isArithmetic(expr)) {
    digits = digitsOfResult(expr.getOperator(), wholeDigits(parts[0], row),
                            wholeDigits(parts[1], row));
  } else if (isCall(expr, "case") && expr == withinBigint(parts.back())) {
    digits = digitsOf(IntegerType::get(expr.getContext(), 64)).first;
  } else if (isCall(expr, "case") || isCall(expr, "coalesce")) {
    digits = 0;
    for (auto [index, part] : llvm::enumerate(parts))
      if (!isCondition(expr, index))
        digits = std::max(digits, wholeDigits(part, row));
  }
  return std::min(digits, digitsOf(type).first);
}

/// Whether the engine surely holds `expr` in 128 bits. A column of i64 may be
/// narrower there, and so may what is computed from it.
bool isWide(ExprAttr expr, SchemaType row) {
  if (isArithmetic(expr))
    return llvm::any_of(expr.getOperands(),
                        [&](ExprAttr part) { return isWide(part, row); });
  if (expr.getKind() != ExprKind::Cast)
    return false;
  auto decimal = dyn_cast<DecimalType>(expr.getCastType());
  return decimal ? decimal.getPrecision() > narrowDigits
                 : expr.getCastType().isInteger(128);
}

class Widener {
public:
  explicit Widener(SchemaType row) : row(row), context(row.getContext()) {}

  Widened widen(ExprAttr expr) {
    if (!canFail(expr, row))
      return {expr, {}};
    if (isCall(expr, "case"))
      return widenCase(expr);
    Type type = typeIn(expr, row);
    if (!isArithmetic(expr) || !isExactNumber(type))
      return {expr, {}};
    Widened lhs = widen(expr.getOperands()[0]),
            rhs = widen(expr.getOperands()[1]);
    SmallVector<ExprAttr> overflows = {lhs.overflows, rhs.overflows};
    llvm::erase(overflows, nullptr);
    if (isa<DecimalType>(type)) {
      // Only one side is made wide, since engines add up the digits of both.
      ExprAttr a = asDecimal(lhs.value, /*isWide=*/true),
               b = asDecimal(rhs.value, /*isWide=*/false);
      return {makeBinary(expr.getOperator(), a, b), makeOr(overflows)};
    }
    Type huge = IntegerType::get(context, 128);
    ExprAttr value = makeBinary(expr.getOperator(), makeCast(lhs.value, huge),
                                makeCast(rhs.value, huge));
    if (type == huge)
      return {value, makeOr(overflows)};
    overflows.push_back(isOutsideBigint(value));
    // A store's sum of rows that overflow could itself do so.
    return {withinBigint(value), makeOr(overflows)};
  }

private:
  ExprAttr asDecimal(ExprAttr expr, bool isWide) {
    Type type = typeIn(expr, row);
    if (!isExactNumber(type))
      return expr;
    unsigned scale = digitsOf(type).second;
    unsigned digits =
        std::clamp(wholeDigits(expr, row) + scale,
                   isWide ? narrowDigits + 1 : 1, maxDecimalDigits);
    Type wanted = DecimalType::get(context, digits, scale);
    return wanted == type && !isWide ? expr : makeCast(expr, wanted);
  }

  Widened widenCase(ExprAttr expr) {
    SmallVector<ExprAttr> values, overflows;
    bool mayOverflow = false;
    for (auto [index, part] : llvm::enumerate(expr.getOperands())) {
      Widened wide =
          isCondition(expr, index) ? Widened{part, part} : widen(part);
      mayOverflow |= wide.overflows && !isCondition(expr, index);
      values.push_back(wide.value);
      overflows.push_back(wide.overflows ? wide.overflows
                                         : makeBool(context, false));
    }
    return {makeCall(context, "case", values),
            mayOverflow ? makeCall(context, "case", overflows) : nullptr};
  }

  SchemaType row;
  MLIRContext *context;
};

} // namespace

bool cannotOverflow(ExprAttr step, SchemaType row) {
  ArrayRef<ExprAttr> parts = step.getOperands();
  if (step.getKind() == ExprKind::Cast) {
    auto to = dyn_cast<DecimalType>(step.getCastType());
    Type from = typeIn(parts[0], row);
    return to && isExactNumber(from) &&
           digitsOf(from).second <= to.getScale() &&
           wholeDigits(parts[0], row) <= digitsOf(to).first;
  }
  if (!isArithmetic(step) || !isWide(step, row))
    return false;
  Type a = typeIn(parts[0], row), b = typeIn(parts[1], row);
  if (!isExactNumber(a) || !isExactNumber(b) || isInteger(a) != isInteger(b))
    return false;
  if (isInteger(a))
    return digitsOfResult(step.getOperator(), wholeDigits(parts[0], row),
                          wholeDigits(parts[1], row)) <= maxDecimalDigits;
  // Spark rounds a result whose type would need more digits than there are.
  return digitsOfResult(step.getOperator(), digitsOf(a).first,
                        digitsOf(b).first) +
             digitsOf(typeIn(step, row)).second <=
         maxDecimalDigits;
}

std::optional<Widened> widenArithmetic(ExprAttr expr, SchemaType row) {
  // Each integer step repeats its operands three times.
  constexpr int mostSteps = 5;
  int steps = 0;
  if (anyPart(expr, [&](ExprAttr part) {
        return isArithmetic(part) && ++steps > mostSteps;
      }))
    return std::nullopt;
  Widened wide = Widener(row).widen(expr);
  if (canFail(wide.value, row))
    return std::nullopt;
  return wide;
}

} // namespace asap::pre
