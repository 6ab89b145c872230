#include "passes/target/prometheus/Spans.h"

#include "passes/frontend/Origin.h"
#include "passes/frontend/promql/Lexer.h"
#include "passes/frontend/promql/Parser.h"

using namespace mlir;

namespace asap::prometheus {
namespace {

using promql::Expr, promql::Reference;

/// The tree keeps one position a node, so its ends are found among the tokens.
class SpanFinder {
public:
  SpanFinder(const promql::Interpolation &filled,
             std::vector<promql::Token> tokens,
             std::vector<Reference> variables)
      : filled(filled), tokens(std::move(tokens)),
        variables(std::move(variables)), partners(this->tokens.size()) {
    std::vector<size_t> open;
    for (auto [index, token] : llvm::enumerate(this->tokens)) {
      if (token.is("(") || token.is("[") || token.is("{")) {
        open.push_back(index);
      } else if (token.is(")") || token.is("]") || token.is("}")) {
        partners[index] = open.back();
        partners[open.back()] = index;
        open.pop_back();
      }
    }
  }

  struct Extent {
    /// Tokens, both included.
    size_t first, last;
    bool hasOpenStep = false;
  };

  /// Adds the spans of `expr` and all beneath it. The result takes in any
  /// parentheses around it.
  Extent visit(const Expr &expr, bool isArgument = false) {
    size_t own = std::ranges::lower_bound(tokens, expr.position, {},
                                          &promql::Token::position) -
                 tokens.begin();
    bool isCall = expr.as<promql::Call>() || expr.as<promql::Aggregation>();
    const auto *subquery = expr.as<promql::Subquery>();
    Extent extent = {own, own, subquery && !subquery->step};
    if (isCall)
      extent.last = endOfCall(own);
    else if (subquery || expr.as<promql::Selector>())
      extent.last = endOfSelector(own);
    for (const Expr &operand : expr.operands) {
      Extent inner = visit(operand, isCall);
      extent = {std::min(extent.first, inner.first),
                std::max(extent.last, inner.last),
                extent.hasOpenStep || inner.hasOpenStep};
    }
    add(expr, extent);
    while (!isArgument && extent.first > 0 &&
           tokens[extent.first - 1].is("(") &&
           partners[extent.first - 1] == extent.last + 1) {
      --extent.first;
      ++extent.last;
    }
    return extent;
  }

  std::map<size_t, Span> spans;

private:
  size_t endOfCall(size_t at) const {
    auto skipGrouping = [&] {
      if (tokens[at + 1].is("by") || tokens[at + 1].is("without"))
        at = partners[at + 2];
    };
    skipGrouping();
    at = partners[at + 1];
    skipGrouping();
    return at;
  }

  size_t endOfSelector(size_t at) const {
    if (tokens[at].kind == promql::Token::Symbol)
      at = partners[at];
    while (true) {
      const promql::Token &next = tokens[at + 1];
      if (next.is("{") || next.is("[")) {
        at = partners[at + 1];
        continue;
      }
      if (!next.is("offset") && !next.is("@"))
        return at;
      // After a parenthesis, arithmetic still belongs to the offset.
      bool isExpression = tokens[at + 2].is("(");
      at = endOfTerm(at + 2);
      while (isExpression && tokens[at + 1].kind == promql::Token::Symbol &&
             StringRef("+-*/%^").contains(tokens[at + 1].text))
        at = endOfTerm(at + 2);
    }
  }

  /// Of a number or a duration, with its signs.
  size_t endOfTerm(size_t at) const {
    while (tokens[at].is("-") || tokens[at].is("+"))
      ++at;
    if (tokens[at].kind == promql::Token::Word && tokens[at + 1].is("("))
      ++at;
    return tokens[at].is("(") ? partners[at] : at;
  }

  void add(const Expr &expr, const Extent &extent) {
    const promql::Token &last = tokens[extent.last];
    Span span = {filled.toWritten(tokens[extent.first].position),
                 filled.toWritten(last.position + last.text.size() - 1) + 1};
    // In a rule, both would be 0.
    bool readsGraph = false;
    for (size_t at = extent.first; at < extent.last; ++at)
      readsGraph |= (tokens[at].is("step") || tokens[at].is("range")) &&
                    tokens[at + 1].is("(");
    bool isOpen = extent.hasOpenStep || readsGraph ||
                  llvm::any_of(variables, [&](const Reference &variable) {
                    return variable.position >= span.begin &&
                           variable.position < span.end;
                  });
    if (!isOpen)
      spans.try_emplace(filled.toWritten(expr.position), span);
  }

  const promql::Interpolation &filled;
  std::vector<promql::Token> tokens;
  /// Those that are not parameters.
  std::vector<Reference> variables;
  /// For each bracket, the other of its pair.
  std::vector<size_t> partners;
};
} // namespace

Spans::Spans(pre::QueryOp query)
    : start(dyn_cast<FileLineColLoc>(query.getLoc())) {
  StringRef text = *query.getText();
  for (auto [index, c] : llvm::enumerate(text))
    if (c == '\n')
      lineStarts.push_back(index + 1);

  promql::Bindings bindings = bindingsOf(query);
  std::vector<Reference> variables = promql::findReferences(text);
  std::erase_if(variables, [&](const Reference &variable) {
    return variable.isParameter() || !bindings.contains(variable.written);
  });
  // Another value could change how the text around it is parsed.
  if (llvm::any_of(variables, [&](const Reference &variable) {
        return variable.place == Reference::Code &&
               !text.take_front(variable.position).rtrim().ends_with("[");
      }))
    return;

  // The frontend has done all this before, so none of it fails.
  auto filled = promql::Interpolation::of(text, bindings);
  SpanFinder finder(*filled, *promql::tokenize(filled->getText()), variables);
  finder.visit(*promql::parse(filled->getText(), graphOf(query)));
  spans = std::move(finder.spans);
}

std::optional<Span> Spans::of(Operation *op) const {
  // Of the ops that one token stands for, only the last is its value.
  if (llvm::any_of(op->getUsers(), [&](Operation *reader) {
        return reader->getLoc() == op->getLoc() && !isa<pre::QueryOp>(reader);
      }))
    return std::nullopt;
  auto at = dyn_cast<FileLineColLoc>(op->getLoc());
  FileLineColLoc origin = start;
  if (!at || at.getLine() - origin.getLine() >= lineStarts.size())
    return std::nullopt;
  auto span = spans.find(lineStarts[at.getLine() - origin.getLine()] +
                         at.getColumn() - origin.getColumn());
  return span == spans.end() ? std::nullopt : std::optional(span->second);
}

} // namespace asap::prometheus
