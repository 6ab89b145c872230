// The grammar of durations, whose arithmetic is done as they are read.

#include "dialects/pre/Duration.h"
#include "passes/frontend/promql/Grammar.h"

#include <cmath>
#include <llvm/Support/SaveAndRestore.h>

namespace asap::promql {
namespace {
/// That of `*`, so that `-2 ^ 2` is -4.
constexpr int signPrecedence = powerPrecedence - 1;

double compute(char op, double a, double b) {
  switch (op) {
  case '+':
    return a + b;
  case '-':
    return a - b;
  case '*':
    return a * b;
  case '/':
    return a / b;
  case '%':
    return std::fmod(a, b);
  default:
    return std::pow(a, b);
  }
}
} // namespace

int64_t Grammar::parseLength() {
  size_t position = peek().position;
  int64_t length = toMilliseconds(position, parseDurationExpr());
  if (length <= 0)
    fail(position, "a range or a step must be at least 1ms");
  return length;
}

int64_t Grammar::parseOffsetLength() {
  size_t position = peek().position;
  // In `m offset 1m + 2` the sum is of values, but a parenthesis that comes
  // first opens a whole expression: `m offset (1m) + 2` is 62s back.
  if (peek().is("("))
    return toMilliseconds(position, parseDurationExpr());
  bool isNegative = !accept("+") && accept("-");
  int64_t length = toMilliseconds(position, parseDurationTerm());
  return isNegative ? -length : length;
}

int64_t Grammar::toMilliseconds(size_t position, Seconds seconds) {
  if (!(std::abs(seconds.value) * 1e9 < 0x1p63)) {
    fail(position, "this is out of range: a duration is at most 292 years");
    return 0;
  }
  if (seconds.milliseconds)
    return *seconds.milliseconds;
  return static_cast<int64_t>(seconds.value * msPerSecond);
}

Grammar::Seconds Grammar::parseDurationExpr(int minPrecedence) {
  llvm::SaveAndRestore nested(depth, depth + 1);
  if (!checkDepth(peek().position, depth))
    return {};
  Seconds left = parseDurationTerm();
  while (const OperatorInfo *op = findOperator(peek().text)) {
    if (op->kind != OperatorInfo::Arithmetic || peek().kind != Token::Symbol ||
        op->precedence < minPrecedence)
      break;
    size_t position = take().position;
    usesDurationArithmetic = true;
    double right =
        parseDurationExpr(std::min(op->precedence + 1, powerPrecedence)).value;
    if (right == 0 && (op->name == "/" || op->name == "%"))
      fail(position, "a duration is divided by zero");
    left = {compute(op->name.front(), left.value, right)};
  }
  return left;
}

Grammar::Seconds Grammar::parseDurationTerm() {
  const Token &token = peek();
  if (token.kind == Token::Duration)
    return {token.number, take().milliseconds};
  if (token.kind == Token::Number) {
    // Prometheus rounds to nanoseconds, and later cuts to milliseconds.
    double nanoseconds = std::round(take().number * 1e9);
    return {token.number, nanoseconds < 0x1p63
                              ? static_cast<int64_t>(nanoseconds) / 1'000'000
                              : 0};
  }
  if (accept("+") || accept("-")) {
    Seconds operand = parseDurationExpr(signPrecedence + 1);
    if (token.is("-")) {
      operand.value = -operand.value;
      if (operand.milliseconds)
        operand.milliseconds = -*operand.milliseconds;
    }
    return operand;
  }
  usesDurationArithmetic = true;
  if (!accept("("))
    return {parseDurationCall()};
  Seconds inner = parseDurationExpr();
  expect(")");
  return inner;
}

double Grammar::parseDurationCall() {
  const Token &name = peek();
  if (accept("step") || accept("range")) {
    expect("(");
    expect(")");
    return double(name.is("step") ? graph.step : graph.range) / msPerSecond;
  }
  if (!accept("min_of") && !accept("max_of")) {
    failExpecting("a duration");
    return 0;
  }
  expect("(");
  double a = parseDurationExpr().value;
  expect(",");
  double b = parseDurationExpr().value;
  expect(")");
  if (std::isnan(b))
    return b;
  return name.is("min_of") ? std::min(a, b) : std::max(a, b);
}

} // namespace asap::promql
