// The recursive-descent parser behind `parse`. Parser.cpp has its rules for
// expressions, Selectors.cpp those for labels, ranges and modifiers, and
// Durations.cpp those for durations.

#ifndef ASAP_PASSES_FRONTEND_PROMQL_GRAMMAR_H
#define ASAP_PASSES_FRONTEND_PROMQL_GRAMMAR_H

#include "passes/frontend/promql/Parser.h"
#include "passes/frontend/promql/TokenReader.h"

namespace asap::promql {

class Grammar : TokenReader {
public:
  Grammar(std::vector<Token> tokens, Graph graph)
      : TokenReader(std::move(tokens)), graph(graph) {}

  tl::expected<Expr, Error> parseQuery();

private:
  void noteUnsupported(size_t position, Feature feature);

  Expr parseExpr(int minPrecedence = 0);
  Expr parseUnary();
  Expr parsePrimary();
  Expr parseCall();
  Expr parseAggregation(const FunctionInfo &aggregator);
  void parseArguments(Expr &call);
  Binary parseOperator(const OperatorInfo &op);
  void parseFill();

  Expr parseSelector();
  Matcher parseMatcher();
  std::vector<std::string> parseLabels();
  void checkLabel(size_t position, std::string_view label);
  void parseModifiers(Expr &expr);
  void parseBrackets(Expr &expr);
  void parseOffset(Shift &shift);
  void parseAt(Shift &shift);
  double parseSignedNumber(const std::string &expected);

  struct Seconds {
    double value = 0;
    /// Of a literal, which is not rounded as the result of arithmetic is.
    std::optional<int64_t> milliseconds;
  };
  int64_t parseLength();
  int64_t parseOffsetLength();
  int64_t toMilliseconds(size_t position, Seconds seconds);
  Seconds parseDurationExpr(int minPrecedence = 0);
  Seconds parseDurationTerm();
  double parseDurationCall();

  Graph graph;
  bool usesDurationArithmetic = false;
  std::optional<Error> unsupported;
};

} // namespace asap::promql

#endif // ASAP_PASSES_FRONTEND_PROMQL_GRAMMAR_H
