#include "passes/frontend/sql/Tokens.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/ScopeExit.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/ConvertUTF.h>
#include <pg_query.h>
#include <pg_query/pg_query.pb-c.h>

using namespace llvm;

namespace asap::sql {

size_t byteOfCursor(StringRef text, int cursor) {
  size_t position = 0;
  for (; cursor > 1 && position < text.size(); --cursor)
    position += getNumBytesForUTF8(text[position]);
  return std::min(position, text.size());
}

std::string tidyMessage(StringRef message) {
  auto [cause, cited] = message.split(" at or near \"");
  return cited.empty() ? cause.str()
                       : cause.str() + " at " + quote(cited.drop_back());
}

static Token::Kind kindOf(const PgQuery__ScanToken &token) {
  switch (token.token) {
  case PG_QUERY__TOKEN__IDENT:
  case PG_QUERY__TOKEN__UIDENT:
    return Token::Kind::Name;
  case PG_QUERY__TOKEN__ICONST:
  case PG_QUERY__TOKEN__FCONST:
  case PG_QUERY__TOKEN__SCONST:
    return Token::Kind::Constant;
  default:
    return token.keyword_kind == PG_QUERY__KEYWORD_KIND__NO_KEYWORD
               ? Token::Kind::Symbol
               : Token::Kind::Keyword;
  }
}

/// libpg_query holds about 200 bytes for each token, and reads the rest of a
/// run of operator characters again after each sign or comment in it.
static Result<void> checkEffort(StringRef text) {
  constexpr size_t maxTokens = 5'000'000, maxRereads = 256;
  auto isWord = [](char c) { return isAlnum(c) || c == '_' || !isASCII(c); };
  size_t tokens = 0, rereads = 0;
  char previous = ' ';
  for (auto [position, c] : enumerate(text)) {
    if (!isSpace(c) && !(isWord(c) && isWord(previous)) && ++tokens > maxTokens)
      return fail(position, "the SQL has more than " + Twine(maxTokens) +
                                " words and symbols");
    if (!StringRef("~!@#^&|`?+-*/%<>=").contains(c))
      rereads = 0;
    else if ((c == '+' || (c == '*' && previous == '/')) &&
             ++rereads > maxRereads)
      return fail(position, "more than " + Twine(maxRereads) +
                                " of '+' and '/*' follow one another");
    previous = c;
  }
  return {};
}

Result<std::vector<Token>> scan(StringRef text) {
  if (Result<void> checked = checkEffort(text); !checked)
    return tl::unexpected(checked.error());
  if (size_t zero = text.find('\0'); zero != StringRef::npos)
    return fail(zero, "SQL cannot contain a NUL byte");
  const UTF8 *valid = text.bytes_begin();
  if (!isLegalUTF8String(&valid, text.bytes_end()))
    return fail(valid - text.bytes_begin(), "invalid UTF-8");

  PgQueryScanResult result = pg_query_scan(text.str().c_str());
  scope_exit freeResult([&] { pg_query_free_scan_result(result); });
  if (result.error)
    return fail(byteOfCursor(text, result.error->cursorpos),
                tidyMessage(result.error->message));
  PgQuery__ScanResult *scanned = pg_query__scan_result__unpack(
      nullptr, result.pbuf.len, reinterpret_cast<uint8_t *>(result.pbuf.data));
  std::vector<Token> tokens;
  for (const auto *token : ArrayRef(scanned->tokens, scanned->n_tokens))
    if (token->token != PG_QUERY__TOKEN__SQL_COMMENT &&
        token->token != PG_QUERY__TOKEN__C_COMMENT)
      tokens.push_back({kindOf(*token), static_cast<size_t>(token->start),
                        text.slice(token->start, token->end)});
  pg_query__scan_result__free_unpacked(scanned, nullptr);
  // Text pasted from a page has these, and the grammar takes them for letters.
  for (const Token &token : tokens)
    if (size_t space = token.text.find("\u00A0");
        space != StringRef::npos && token.kind == Token::Kind::Name &&
        !token.text.ends_with("\""))
      return fail(token.position + space,
                  "a no-break space (U+00A0); replace it with a plain space");
  return tokens;
}

static Statement::Kind kindOf(ArrayRef<Token> statement) {
  if (statement.front().isAny(
          {"select", "with", "values", "table", "from", "("}))
    return Statement::Kind::Query;
  // TEMPORARY and the like may come between the two words.
  bool createsTable =
      statement.front().is("create") &&
      any_of(statement.take_front(4), [](auto &t) { return t.is("table"); });
  return createsTable ? Statement::Kind::CreateTable : Statement::Kind::Other;
}

Result<std::vector<Statement>> split(StringRef script) {
  return scan(script).map([&](ArrayRef<Token> rest) {
    std::vector<Statement> statements;
    while (!rest.empty()) {
      auto own = rest.take_until([](const Token &t) { return t.is(";"); });
      rest = rest.drop_front(std::min(own.size() + 1, rest.size()));
      if (own.empty())
        continue;
      size_t start = own.front().position;
      size_t end = own.back().position + own.back().text.size();
      statements.push_back({kindOf(own), start, script.slice(start, end)});
    }
    return statements;
  });
}

} // namespace asap::sql
