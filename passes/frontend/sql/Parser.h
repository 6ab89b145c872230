// Parses one SQL statement with libpg_query, which has PostgreSQL's grammar.
// A few spellings that only DuckDB has are edited into that grammar first.

#ifndef ASAP_PASSES_FRONTEND_SQL_PARSER_H
#define ASAP_PASSES_FRONTEND_SQL_PARSER_H

#include "passes/frontend/sql/Tokens.h"

#include <llvm/ADT/ArrayRef.h>
#include <pg_query/pg_query.pb-c.h>

#include <memory>

namespace asap::sql {

constexpr size_t maxStatementBytes = size_t{1} << 20;
/// Brackets, operators, joins and set operations each count as a level.
constexpr size_t maxNesting = 1000;
/// The grammar would cut a longer name short.
constexpr size_t maxNameBytes = 63;
/// Derived tables with no alias are limited, since each costs another parse.
constexpr size_t maxUnnamedTables = 200;
/// The alias of a derived table that was written without one.
constexpr llvm::StringLiteral unnamedTable = "#";

using Node = PgQuery__Node;
using Nodes = llvm::ArrayRef<Node *>;

/// A repeated field of a message.
#define SQL_LIST(message, field)                                               \
  ::asap::sql::Nodes((message).field, (message).n_##field)
/// The message that a node holds, or null if it holds another kind.
#define SQL_AS(node, KIND, field)                                              \
  ((node).node_case == PG_QUERY__NODE__NODE_##KIND ? (node).field : nullptr)

/// The text of a node that holds a string, or else nothing.
inline llvm::StringRef stringOf(const Node *node) {
  const auto *string = SQL_AS(*node, STRING, string);
  return string ? string->sval : "";
}

/// A parsed statement. It points into the text, which must outlive it.
class Tree {
public:
  static Result<Tree> parse(llvm::StringRef text);

  const Node &root() const { return *parsed->stmts[0]->stmt; }
  llvm::ArrayRef<Token> getTokens() const { return tokens; }

  /// The byte of the text that a node's `location` stands for.
  size_t position(int location) const;
  /// The position of a node's own token, such as its operator, or `fallback`.
  size_t position(const Node &node, size_t fallback) const;
  /// The position of an expression's leftmost operand, or `fallback`.
  size_t start(const Node &node, size_t fallback) const;
  /// The position of the next `word`, or `from`. For clauses with no location.
  size_t find(llvm::StringRef word, size_t from) const;
  /// The token at or after a position, or else the last.
  const Token &tokenAt(size_t position) const;
  /// The text of the item of a select list that starts at `location`.
  llvm::StringRef textOfTarget(int location) const;
  /// The tokens from `location` on, as the user wrote them.
  llvm::ArrayRef<Token> tokensFrom(int location) const;
  /// Whether the token at `location` is `word`.
  bool isAt(int location, llvm::StringRef word) const;
  /// The grammar lowers the case of names. This is `name` as it is spelled
  /// where it next stands alone, from `location` on.
  llvm::StringRef spelling(llvm::StringRef name, int location) const;

private:
  struct Free {
    void operator()(PgQuery__ParseResult *result) const;
  };
  struct Insertion {
    size_t position;
    llvm::StringRef text;
  };

  std::string respell(llvm::StringRef text);
  std::string withInsertions(llvm::StringRef text);
  bool nameTableAt(size_t position);

  std::vector<Token> tokens;
  /// In order of position.
  std::vector<Insertion> insertions;
  /// For each insertion, where it ends in the text that was parsed.
  std::vector<size_t> insertionEnds;
  std::unique_ptr<PgQuery__ParseResult, Free> parsed;
};

} // namespace asap::sql

#endif // ASAP_PASSES_FRONTEND_SQL_PARSER_H
