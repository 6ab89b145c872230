#include "tools/input/SqlFile.h"

#include "passes/frontend/sql/Tokens.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace asap::input {
namespace {
/// What common statements that ask for no rows start with.
constexpr StringRef commands[] = {
    "ALTER",   "ANALYZE",  "ATTACH", "BEGIN",   "CALL",    "CHECKPOINT",
    "COMMENT", "COMMIT",   "COPY",   "CREATE",  "DELETE",  "DESCRIBE",
    "DETACH",  "DROP",     "END",    "EXPLAIN", "GRANT",   "INSERT",
    "INSTALL", "LOAD",     "MERGE",  "PRAGMA",  "REFRESH", "RESET",
    "REVOKE",  "ROLLBACK", "SET",    "SHOW",    "START",   "TRUNCATE",
    "UPDATE",  "USE",      "VACUUM"};

/// Turns byte offsets, in ascending order, into positions.
class Locator {
public:
  Locator(const std::string &path, StringRef text)
      : text(text), position{path, 1, 1} {}

  Position operator()(size_t offset) {
    for (; reached < std::min(offset, text.size()); ++reached) {
      bool endsLine = text[reached] == '\n';
      position.line += endsLine;
      position.column = endsLine ? 1 : position.column + 1;
    }
    return position;
  }

private:
  StringRef text;
  Position position;
  size_t reached = 0;
};

/// The word that starts a statement which asks for no rows, in upper case. It
/// is empty for a query, and for a misspelled one, which is thus reported.
std::string commandOf(StringRef statement) {
  std::string word = statement.take_while(isAlpha).upper();
  bool isQuery = !is_contained(commands, word) &&
                 !findNearest(word, {"SELECT", "WITH", "FROM", "VALUES",
                                     "TABLE", "PIVOT", "UNPIVOT", "SUMMARIZE"})
                      .empty();
  return isQuery ? "" : word;
}

/// Blanks what only psql reads in a dump: its own commands, such as `\connect`,
/// and the rows after `COPY ... FROM stdin`. Neither ends with a semicolon.
std::string withoutPsqlLines(StringRef text) {
  std::string kept = text.str();
  bool isInRows = false, isBetweenStatements = true;
  for (StringRef whole : split(text, '\n')) {
    StringRef line = whole.trim();
    if (isInRows || (isBetweenStatements && line.starts_with("\\"))) {
      std::fill_n(kept.begin() + (whole.begin() - text.begin()), whole.size(),
                  ' ');
      isInRows &= line != "\\.";
    } else if (!line.empty() && !line.starts_with("--")) {
      isInRows = isBetweenStatements && line.starts_with("COPY ") &&
                 line.ends_with(" FROM stdin;");
      isBetweenStatements = line.ends_with(";");
    }
  }
  return kept;
}

/// Whether a `CREATE TABLE` has `AS` before any list of columns.
bool takesColumnsFromQuery(StringRef statement) {
  auto tokens = sql::scan(statement);
  auto first = find_if(*tokens, [](const sql::Token &token) {
    return token.isAny({"as", "("});
  });
  return first != tokens->end() && first->is("as");
}

Query makeQuery(StringRef text, Position position) {
  // Messages take every line of a query to start in the same column.
  std::string margin;
  if (text.contains('\n'))
    margin.assign(std::exchange(position.column, 1) - 1, ' ');
  return {.text = margin + text.str(),
          .position = std::move(position),
          .settings = {Language::SQL}};
}
} // namespace

bool looksLikeSql(StringRef text) {
  for (text = text.ltrim(); text.starts_with("-- ");)
    text = text.split('\n').second.ltrim();
  std::string word = getToken(text).first.upper();
  return text.starts_with("/*") || word == "SELECT" || word == "WITH" ||
         is_contained(commands, word);
}

SqlFile readSqlFile(const std::string &path, StringRef text,
                    Messages &messages) {
  Locator locate(path, text);
  std::string script = withoutPsqlLines(text);
  auto statements = sql::split(script);
  if (!statements) {
    messages.error(locate(statements.error().position),
                   statements.error().message);
    return {};
  }
  if (statements->empty())
    messages.add(Severity::Note, {path}, "skipped an empty file");

  SqlFile file;
  // Why the queries from here on cannot be planned, if they cannot.
  std::string rejection;
  MapVector<std::string, std::pair<Position, unsigned>, StringMap<unsigned>>
      skipped;
  for (const auto &[kind, offset, statement] : *statements) {
    Position position = locate(offset);
    std::string command = commandOf(statement);
    if (kind == sql::Statement::Kind::CreateTable &&
        !takesColumnsFromQuery(statement)) {
      // A large schema may well have a table that no query needs. A query that
      // does is rejected.
      if (auto table = sql::parseCreateTable(statement))
        file.tables.emplace_back(std::move(*table), position);
      else
        messages.add(Severity::Warning, locate(offset + table.error().position),
                     "skipped a table: " + table.error().message);
    } else if (!command.empty()) {
      ++skipped.try_emplace(command, position, 0).first->second.second;
      if (!is_contained<StringRef>({"ALTER", "SET", "PRAGMA"}, command))
        continue;
      std::vector<sql::Token> tokens = *sql::scan(statement);
      if (auto alteration = findAlteration(tokens, position))
        file.alterations.push_back(*alteration);
      if (changesMeaning(tokens))
        rejection = "the " + command + " on line " +
                    std::to_string(position.line) +
                    " may change its answer, and is not supported";
    } else {
      file.queries.emplace_back(makeQuery(statement, position)).rejected =
          rejection;
    }
  }

  for (const auto &[command, where] : skipped) {
    const auto &[first, count] = where;
    std::string text = "skipped " + std::to_string(count) + " " + command +
                       (count == 1 ? " statement" : " statements");
    if (command == "ALTER")
      messages.add(
          Severity::Warning, first,
          text + ": a table has the columns that its CREATE TABLE declares");
    else
      messages.add(Severity::Note, first, text);
  }
  if (path != "<stdin>")
    for (auto [index, query] : enumerate(file.queries))
      query.name =
          sys::path::stem(path).str() +
          (file.queries.size() > 1 ? "." + std::to_string(index + 1) : "");
  return file;
}

} // namespace asap::input
