#include "passes/frontend/metricsql/Parser.h"

#include "dialects/pre/Duration.h"
#include "passes/frontend/promql/TokenReader.h"

#include <cmath>
#include <llvm/Support/SaveAndRestore.h>

namespace asap::metricsql {
namespace {
using promql::Error;
using promql::Token;

constexpr int anyPrecedence = -1;

class Grammar : promql::TokenReader {
public:
  using TokenReader::TokenReader;

  tl::expected<Expr, Error> parseQuery() {
    return parseWhole([&] { return parseExpr(); });
  }

private:
  std::string parseName(const std::string &expected) {
    if (peek().kind != Token::Word)
      failExpecting(expected);
    return take().string;
  }

  std::vector<std::string> parseLabels() {
    std::vector<std::string> labels;
    expect("(");
    parseList(")", [&] { labels.push_back(parseName("a label name")); });
    return labels;
  }

  bool acceptGrouping(Expr &expr, std::string_view only,
                      std::string_view allBut) {
    if (!peek().is(only) && !peek().is(allBut))
      return false;
    expr.grouping =
        take().is(only) ? Expr::Grouping::Only : Expr::Grouping::AllBut;
    expr.labels = parseLabels();
    return true;
  }

  Expr parseExpr(int minPrecedence = anyPrecedence) {
    llvm::SaveAndRestore nested(depth, depth + 1);
    if (!checkDepth(peek().position, depth))
      return {};
    Expr left = parseUnary();
    while (const OperatorInfo *op = findOperator(peek().text)) {
      if (op->precedence < minPrecedence)
        break;
      Expr binary = parseOperator(*op);
      addOperand(binary, std::move(left));
      addOperand(binary, parseExpr(std::min(op->precedence + 1,
                                            promql::powerPrecedence)));
      left = std::move(binary);
    }
    return left;
  }

  Expr parseOperator(const OperatorInfo &op) {
    Expr binary{.kind = Expr::Binary, .position = take().position, .op = &op};
    binary.returnsBool = accept("bool");
    if (acceptGrouping(binary, "on", "ignoring") &&
        (peek().is("group_left") || peek().is("group_right"))) {
      using Group = promql::Binary::Group;
      binary.group = take().is("group_left") ? Group::Left : Group::Right;
      if (peek().is("("))
        binary.copied = parseLabels();
    }
    return binary;
  }

  Expr parseUnary() {
    size_t position = peek().position;
    if (accept("+"))
      return parseExpr(promql::powerPrecedence);
    if (accept("-")) {
      Expr negation{
          .kind = Expr::Binary, .position = position, .op = findOperator("-")};
      addOperand(negation, Expr{Expr::Number, position});
      addOperand(negation, parseExpr(promql::powerPrecedence));
      return negation;
    }
    if (peek().is("with") && peek(1).is("("))
      return parseWith();
    Expr expr = parsePrimary();
    if (peek().is("keep_metric_names"))
      fail(peek().position,
           "not supported: 'keep_metric_names' after anything but a function");
    if (peek().is("[") || peek().is("offset") || peek().is("@"))
      return parseWindow(std::move(expr));
    return expr;
  }

  Expr parseWith() {
    Expr with{Expr::With, take().position};
    expect("(");
    parseList(")", [&] {
      Expr definition{Expr::Template, peek().position,
                      parseName("a template's name")};
      if (peek().is("("))
        definition.labels = parseLabels();
      expect("=");
      addOperand(definition, parseExpr());
      addOperand(with, std::move(definition));
    });
    addOperand(with, parseExpr());
    return with;
  }

  Expr parsePrimary() {
    const Token &token = peek();
    switch (token.kind) {
    case Token::Number:
      return {.position = token.position, .number = take().number};
    case Token::Duration:
      return {.kind = Expr::Span,
              .position = token.position,
              .span = parseDuration()};
    case Token::String:
      return {Expr::String, token.position, take().string};
    case Token::Word:
      if (peek(1).is("(") || peek(1).is("by") || peek(1).is("without"))
        return parseCall();
      return parseSelector();
    default:
      break;
    }
    if (token.is("{"))
      return parseSelector();
    Expr list{Expr::List, token.position};
    if (!accept("("))
      failExpecting("an expression");
    parseList(")", [&] { addOperand(list, parseExpr()); });
    return list.operands.size() == 1 ? std::move(list.operands[0])
                                     : std::move(list);
  }

  /// The checker says which modifiers a function takes.
  Expr parseCall() {
    Expr call{Expr::Call, peek().position, take().string};
    bool isGrouped = acceptGrouping(call, "by", "without");
    expect("(");
    parseList(")", [&] { addOperand(call, parseExpr()); });
    if (!isGrouped)
      acceptGrouping(call, "by", "without");
    if (accept("limit")) {
      if (peek().kind != Token::Number ||
          !(peek().number < 1e15 && peek().number == std::floor(peek().number)))
        failExpecting("a whole number");
      call.limit = take().number;
    }
    call.keepsNames = accept("keep_metric_names");
    return call;
  }

  Expr parseSelector() {
    Expr selector{Expr::Selector, peek().position};
    selector.named = peek().kind == Token::Word;
    if (selector.named) {
      selector.matchers.push_back({.label = std::string(promql::nameLabel),
                                   .position = selector.position});
      selector.operands.push_back(
          {Expr::String, selector.position, take().string});
    }
    if (accept("{"))
      parseList("}", [&] { parseMatcher(selector); });
    return selector;
  }

  void parseMatcher(Expr &selector) {
    promql::Matcher &matcher = selector.matchers.emplace_back();
    matcher.position = peek().position;
    matcher.label = parseName("a label name or '}'");
    Expr value{Expr::List, matcher.position};
    if (!peek().is(",") && !peek().is("}")) {
      parseMatchOperator(matcher);
      // Strings and templates of strings, to be joined.
      do {
        const Token &part = peek();
        matcher.end = part.position + part.text.size();
        if (part.kind == Token::String)
          value.operands.push_back(
              {Expr::String, part.position, take().string});
        else
          value.operands.push_back(
              {Expr::Call, part.position, parseName("a string in quotes")});
      } while (accept("+"));
    }
    if (peek().is("or"))
      fail(peek().position, "not supported: 'or' between matchers");
    selector.operands.push_back(std::move(value));
  }

  Duration parseDuration() {
    if (!peek().isNumeric())
      failExpecting("a duration");
    const Token &token = take();
    if (token.kind == Token::Duration)
      return {double(token.milliseconds), token.steps};
    return {token.number * msPerSecond};
  }

  Expr parseWindow(Expr inner) {
    Expr outer{Expr::Window, peek().position};
    addOperand(outer, std::move(inner));
    if (accept("[")) {
      if (!peek().is(":"))
        outer.window = parseDuration();
      outer.isSubquery = accept(":");
      if (outer.isSubquery && !peek().is("]"))
        outer.step = parseDuration();
      expect("]");
    }
    auto acceptAt = [&] {
      llvm::SaveAndRestore nested(depth, depth + 1);
      if (outer.operands.size() == 1 && accept("@"))
        addOperand(outer, parsePrimary());
    };
    acceptAt();
    if (accept("offset")) {
      double sign = accept("-") ? -1 : 1;
      Duration offset = parseDuration();
      outer.offset = {sign * offset.milliseconds, sign * offset.steps};
    }
    acceptAt();
    return outer;
  }
};
} // namespace

tl::expected<Expr, Error> parse(std::string_view text) {
  return tokenize(text, promql::Syntax::MetricsQL)
      .and_then([](std::vector<Token> &&tokens) {
        return Grammar(std::move(tokens)).parseQuery();
      })
      .and_then(expandTemplates)
      .and_then([](Expr &&root) {
        return check(root).map([&] { return std::move(root); });
      });
}

} // namespace asap::metricsql
