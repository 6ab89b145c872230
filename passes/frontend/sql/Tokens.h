// SQL text as tokens, and a script as statements.

#ifndef ASAP_PASSES_FRONTEND_SQL_TOKENS_H
#define ASAP_PASSES_FRONTEND_SQL_TOKENS_H

#include "passes/frontend/promql/Error.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringRef.h>
#include <llvm/ADT/Twine.h>
#include <tl/expected.hpp>

#include <vector>

namespace asap::sql {

using promql::Error;
template <typename T>
using Result = tl::expected<T, Error>;

inline tl::unexpected<Error> fail(size_t position, const llvm::Twine &message) {
  return tl::unexpected(Error{position, message.str()});
}

struct Token {
  enum class Kind { Name, Keyword, Constant, Symbol };

  Kind kind;
  size_t position;
  llvm::StringRef text;

  /// Whether this is the given symbol or unquoted word, in any case.
  bool is(llvm::StringRef word) const { return text.equals_insensitive(word); }
  bool isAny(std::initializer_list<llvm::StringRef> words) const {
    return llvm::any_of(words, [&](llvm::StringRef word) { return is(word); });
  }
};

/// The tokens of `text`, which they point into. Comments are left out.
Result<std::vector<Token>> scan(llvm::StringRef text);

struct Statement {
  enum class Kind { Query, CreateTable, Other };

  Kind kind;
  /// Where `text` starts in the script, in bytes.
  size_t position;
  /// From the first token to the last, without the semicolon.
  llvm::StringRef text;
};

/// The statements of a script, unparsed. Only a fault that hides where they
/// end, such as an unclosed string, is an error here.
Result<std::vector<Statement>> split(llvm::StringRef script);

/// The byte that libpg_query means by a cursor, which counts characters from 1.
size_t byteOfCursor(llvm::StringRef text, int cursor);

/// A message of libpg_query's, with the text that it cites made safe to print.
std::string tidyMessage(llvm::StringRef message);

} // namespace asap::sql

#endif // ASAP_PASSES_FRONTEND_SQL_TOKENS_H
