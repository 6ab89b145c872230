// The grammar of selectors, label lists, ranges and time modifiers.

#include "dialects/pre/Duration.h"
#include "passes/frontend/promql/Grammar.h"
#include "passes/frontend/promql/Pattern.h"
#include "passes/frontend/promql/TypeChecker.h"

#include <cmath>
#include <utility>

namespace asap::promql {
namespace {
/// In seconds. It leaves room to add durations to a time in milliseconds.
constexpr double maxTimestamp = 1e15;

/// Null if `expr` takes no modifiers.
Shift *shiftOf(Expr &expr) {
  if (expr.parenthesized)
    return nullptr;
  if (auto *selector = std::get_if<Selector>(&expr.node))
    return &selector->shift;
  if (auto *subquery = std::get_if<Subquery>(&expr.node))
    return &subquery->shift;
  return nullptr;
}
} // namespace

Expr Grammar::parseSelector() {
  size_t position = peek().position;
  Selector selector;
  selector.named = peek().kind == Token::Word;
  if (selector.named)
    selector.matchers.push_back({.label = std::string(nameLabel),
                                 .value = std::string(take().text),
                                 .position = position});
  if (accept("{"))
    parseList("}", [&] { selector.matchers.push_back(parseMatcher()); });
  return {std::move(selector), position};
}

Matcher Grammar::parseMatcher() {
  if (peek().kind != Token::Word && peek().kind != Token::String) {
    failExpecting("a label name or '}'");
    return {};
  }
  const Token &name = take();
  bool quoted = name.kind == Token::String;
  Matcher matcher{.label = quoted ? name.string : std::string(name.text),
                  .position = name.position};
  if (quoted && (peek().is(",") || peek().is("}"))) {
    matcher.value = std::exchange(matcher.label, nameLabel);
    return matcher;
  }
  checkLabel(name.position, matcher.label);

  parseMatchOperator(matcher);
  if (peek().kind != Token::String)
    failExpecting("a string in quotes");
  const Token &value = take();
  matcher.value = value.string;
  matcher.end = value.position + value.text.size();
  if (matcher.regex) {
    if (auto pattern = checkPattern(value.string))
      matcher.value = std::move(*pattern);
    else
      fail(value.position, pattern.error());
  }
  return matcher;
}

std::vector<std::string> Grammar::parseLabels() {
  std::vector<std::string> labels;
  expect("(");
  parseList(")", [&] {
    const Token &token = peek();
    if (token.kind == Token::String)
      labels.push_back(take().string);
    else if (token.kind == Token::Word && !token.is("without"))
      labels.emplace_back(take().text);
    else
      return failExpecting("a label name or ')'");
    checkLabel(token.position, labels.back());
  });
  return labels;
}

void Grammar::checkLabel(size_t position, std::string_view label) {
  if (auto checked = checkLabelName(label); !checked)
    fail(position, checked.error());
  if (label == "__type__" || label == "__unit__")
    noteUnsupported(position, Feature::TypeAndUnitLabels);
}

void Grammar::parseModifiers(Expr &expr) {
  while (true) {
    const Token &token = peek();
    if (token.is("[")) {
      parseBrackets(expr);
    } else if (token.is("offset") || token.is("@")) {
      Shift *shift = shiftOf(expr);
      if (!shift)
        return fail(token.position, quote(token.text) +
                                        " must directly follow a selector or "
                                        "a subquery");
      token.is("@") ? parseAt(*shift) : parseOffset(*shift);
    } else if (token.is("anchored") || token.is("smoothed")) {
      if (!expr.as<Selector>() || expr.parenthesized)
        return fail(token.position,
                    quote(token.text) + " must directly follow a selector");
      noteUnsupported(take().position, token.is("anchored")
                                           ? Feature::Anchored
                                           : Feature::Smoothed);
    } else {
      return;
    }
  }
}

void Grammar::parseBrackets(Expr &expr) {
  size_t position = take().position;
  int64_t range = parseLength();
  if (accept(":")) {
    Subquery subquery{range};
    if (!peek().is("]"))
      subquery.step = parseLength();
    expect("]");
    Expr outer{subquery, position};
    addOperand(outer, std::move(expr));
    expr = std::move(outer);
    return;
  }
  if (!accept("]"))
    return failExpecting("':' or ']'");

  auto *selector = std::get_if<Selector>(&expr.node);
  if (!selector || selector->range || expr.parenthesized)
    return fail(position, "a range must directly follow an instant selector: "
                          "for a subquery, add a colon, as in [5m:]");
  if (selector->shift.offset || selector->shift.at)
    return fail(position, "a range must come before 'offset' and '@'");
  selector->range = range;
}

void Grammar::parseOffset(Shift &shift) {
  size_t position = take().position;
  if (shift.offset)
    return fail(position, "'offset' is given twice");
  shift.offset = parseOffsetLength();
}

void Grammar::parseAt(Shift &shift) {
  size_t position = take().position;
  if (shift.isPinned())
    return fail(position, "'@' is given twice");
  if (peek().is("start") || peek().is("end")) {
    shift.anchor =
        take().is("start") ? Shift::Anchor::Start : Shift::Anchor::End;
    expect("(");
    expect(")");
    return;
  }
  position = peek().position;
  double seconds = parseSignedNumber("a time in seconds, start() or end()");
  if (!(std::abs(seconds) <= maxTimestamp))
    return fail(position, "the time after '@' is out of range");
  shift.at = std::llround(seconds * msPerSecond);
}

double Grammar::parseSignedNumber(const std::string &expected) {
  bool negative = !accept("+") && accept("-");
  if (!peek().isNumeric())
    failExpecting(expected);
  return negative ? -take().number : take().number;
}

} // namespace asap::promql
