// The base of the recursive-descent parsers of PromQL and MetricsQL: a cursor
// in the tokens, the first error, and the limit on depth.

#ifndef ASAP_PASSES_FRONTEND_PROMQL_TOKENREADER_H
#define ASAP_PASSES_FRONTEND_PROMQL_TOKENREADER_H

#include "passes/frontend/promql/AST.h"
#include "passes/frontend/promql/Lexer.h"

#include <optional>

namespace asap::promql {

/// After a mistake it skips to the end of the tokens, so that every rule
/// returns soon, with a value that is then thrown away.
class TokenReader {
public:
  explicit TokenReader(std::vector<Token> tokens) : tokens(std::move(tokens)) {}

protected:
  const Token &peek(size_t ahead = 0) const {
    return tokens[std::min(cursor + ahead, tokens.size() - 1)];
  }
  const Token &take() {
    const Token &token = peek();
    ++cursor;
    return token;
  }
  bool accept(std::string_view spelling);
  void expect(std::string_view spelling);
  void fail(size_t position, std::string message);
  void failExpecting(const std::string &expected);
  void parseMatchOperator(Matcher &matcher);
  /// Fails, and returns false, if `level` is past the limit.
  bool checkDepth(size_t position, unsigned level);

  /// Runs `parse`, which must consume every token without an error.
  template <typename Parse>
  tl::expected<std::invoke_result_t<Parse>, Error> parseWhole(Parse parse) {
    if (peek().kind == Token::End)
      return tl::unexpected(Error{0, "the query is empty"});
    auto root = parse();
    if (peek().kind != Token::End)
      failExpecting("an operator or the end of the query");
    if (mistake)
      return tl::unexpected(*mistake);
    return root;
  }

  /// Items up to `closer`, with a comma after each but perhaps the last.
  template <typename Item>
  void parseList(std::string_view closer, Item parseItem) {
    while (!peek().is(closer)) {
      parseItem();
      if (!accept(","))
        break;
    }
    if (!accept(closer))
      failExpecting("',' or '" + std::string(closer) + "'");
  }

  template <typename Tree>
  void addOperand(Tree &parent, Tree operand) {
    parent.height = std::max(parent.height, operand.height + 1);
    parent.operands.push_back(std::move(operand));
    checkDepth(parent.position, parent.height);
  }

  unsigned depth = 0;
  std::optional<Error> mistake;

private:
  std::vector<Token> tokens;
  size_t cursor = 0;
};

} // namespace asap::promql

#endif // ASAP_PASSES_FRONTEND_PROMQL_TOKENREADER_H
