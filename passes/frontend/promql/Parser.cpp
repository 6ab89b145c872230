#include "passes/frontend/promql/Parser.h"

#include "passes/frontend/promql/Grammar.h"
#include "passes/frontend/promql/TypeChecker.h"

#include <llvm/ADT/StringRef.h>
#include <llvm/Support/SaveAndRestore.h>

namespace asap::promql {
namespace {
/// The keywords that cannot be a metric's name.
bool isReserved(const Token &token) {
  return std::ranges::any_of(
      std::initializer_list<std::string_view>{"atan2", "bool", "group_left",
                                              "group_right", "ignoring", "on"},
      [&](std::string_view word) { return token.is(word); });
}

std::string unknownFunction(llvm::StringRef name) {
  std::string message = "unknown function " + quote(name);
  std::vector<llvm::StringRef> names;
  for (auto table : {functions(), aggregators()})
    for (const FunctionInfo &function : table)
      names.emplace_back(function.name);
  llvm::StringRef nearest = findNearest(name, names, /*maxEdits=*/2);
  return nearest.empty() ? message
                         : message + ": did you mean " + quote(nearest) + "?";
}
} // namespace

void Grammar::noteUnsupported(size_t position, Feature feature) {
  if (!unsupported)
    unsupported = Error{position, unsupportedMessage(feature)};
}

tl::expected<Expr, Error> Grammar::parseQuery() {
  auto root = parseWhole([&] { return parseExpr(); });
  if (!root)
    return root;
  if (auto checked = checkTypes(*root); !checked)
    return tl::unexpected(checked.error());
  if (unsupported)
    return tl::unexpected(*unsupported);
  root->usesDurationArithmetic = usesDurationArithmetic;
  return root;
}

Expr Grammar::parseExpr(int minPrecedence) {
  llvm::SaveAndRestore nested(depth, depth + 1);
  if (!checkDepth(peek().position, depth))
    return {};

  Expr left = parseUnary();
  while (const OperatorInfo *op = findOperator(peek().text)) {
    if (op->precedence < minPrecedence)
      break;
    size_t position = peek().position;
    Expr binary{parseOperator(*op), position};
    addOperand(binary, std::move(left));
    addOperand(binary,
               parseExpr(std::min(op->precedence + 1, powerPrecedence)));
    left = std::move(binary);
  }
  return left;
}

Binary Grammar::parseOperator(const OperatorInfo &op) {
  take();
  Binary binary{&op};
  binary.returnsBool = accept("bool");
  binary.on = accept("on");
  bool hasMatching = binary.on || accept("ignoring");
  if (hasMatching)
    binary.labels = parseLabels();
  if (peek().is("group_left") || peek().is("group_right")) {
    if (!hasMatching)
      failExpecting("'on' or 'ignoring'");
    binary.group =
        take().is("group_left") ? Binary::Group::Left : Binary::Group::Right;
    if (peek().is("("))
      binary.copied = parseLabels();
  }
  parseFill();
  return binary;
}

void Grammar::parseFill() {
  auto acceptFill = [&](std::string_view keyword) {
    // With no parenthesis after it, the word is a metric.
    if (!peek().is(keyword) || !peek(1).is("("))
      return false;
    noteUnsupported(take().position, Feature::Fill);
    expect("(");
    parseSignedNumber("a number");
    expect(")");
    return true;
  };
  if (acceptFill("fill_left"))
    acceptFill("fill_right");
  else if (acceptFill("fill_right"))
    acceptFill("fill_left");
  else
    acceptFill("fill");
}

Expr Grammar::parseUnary() {
  if (peek().is("-") || peek().is("+")) {
    const Token &sign = take();
    Expr unary{Unary{sign.is("-")}, sign.position};
    addOperand(unary, parseExpr(powerPrecedence));
    return unary;
  }
  Expr expr = parsePrimary();
  parseModifiers(expr);
  return expr;
}

Expr Grammar::parsePrimary() {
  const Token &token = peek();
  if (token.isNumeric())
    return {Number{take().number}, token.position};
  if (token.kind == Token::String)
    return {String{take().string}, token.position};
  if (accept("(")) {
    Expr inner = parseExpr();
    expect(")");
    inner.parenthesized = true;
    return inner;
  }
  if (token.is("{"))
    return parseSelector();
  if (token.kind != Token::Word || isReserved(token)) {
    failExpecting("an expression");
    return {};
  }

  const Token &next = peek(1);
  const FunctionInfo *aggregator = findAggregator(token.text);
  if (aggregator && (next.is("(") || next.is("by") || next.is("without")))
    return parseAggregation(*aggregator);
  return next.is("(") ? parseCall() : parseSelector();
}

Expr Grammar::parseCall() {
  const Token &name = take();
  bool hasOldName = name.text == "holt_winters";
  const FunctionInfo *function =
      findFunction(hasOldName ? "double_exponential_smoothing" : name.text);
  if (!function)
    fail(name.position, unknownFunction(name.text));
  else if (function->kind == FunctionInfo::StartTimestamp)
    noteUnsupported(name.position, Feature::StartTimestamps);
  Expr call{Call{function, hasOldName}, name.position};
  parseArguments(call);
  return call;
}

Expr Grammar::parseAggregation(const FunctionInfo &aggregator) {
  Expr expr{Aggregation{&aggregator}, take().position};
  auto acceptGrouping = [&] {
    auto &aggregation = std::get<Aggregation>(expr.node);
    aggregation.without = accept("without");
    if (!aggregation.without && !accept("by"))
      return false;
    aggregation.labels = parseLabels();
    return true;
  };
  bool grouped = acceptGrouping();
  parseArguments(expr);
  if (!grouped)
    acceptGrouping();
  return expr;
}

void Grammar::parseArguments(Expr &call) {
  expect("(");
  if (accept(")"))
    return;
  do
    addOperand(call, parseExpr());
  while (accept(","));
  if (!accept(")"))
    failExpecting("',' or ')'");
}

tl::expected<Expr, Error> parse(std::string_view text, Graph graph) {
  return tokenize(text).and_then([&](std::vector<Token> &&tokens) {
    return Grammar(std::move(tokens), graph).parseQuery();
  });
}

} // namespace asap::promql
