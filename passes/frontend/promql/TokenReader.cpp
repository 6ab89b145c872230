#include "passes/frontend/promql/TokenReader.h"

#include "passes/frontend/promql/Parser.h"

namespace asap::promql {

bool TokenReader::accept(std::string_view spelling) {
  if (!peek().is(spelling))
    return false;
  take();
  return true;
}

void TokenReader::expect(std::string_view spelling) {
  if (!accept(spelling))
    failExpecting(quote(spelling));
}

void TokenReader::fail(size_t position, std::string message) {
  if (!mistake)
    mistake = Error{position, std::move(message)};
  cursor = tokens.size();
}

void TokenReader::failExpecting(const std::string &expected) {
  const Token &found = peek();
  fail(found.position, "expected " + expected + ", found " +
                           (found.kind == Token::End ? "the end of the query"
                                                     : quote(found.text)));
}

void TokenReader::parseMatchOperator(Matcher &matcher) {
  matcher.regex = peek().is("=~") || peek().is("!~");
  matcher.negated = peek().is("!=") || peek().is("!~");
  if (!matcher.regex && !matcher.negated && !peek().is("="))
    failExpecting("'=', '!=', '=~' or '!~'");
  take();
}

bool TokenReader::checkDepth(size_t position, unsigned level) {
  if (level > maxDepth)
    fail(position, "the query nests or chains more than " +
                       std::to_string(maxDepth) + " operations");
  return level <= maxDepth;
}

} // namespace asap::promql
