#include "tools/asap/input/SqlFile.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace asap::input {
namespace {
/// What the statements that ask for no rows start with. One that starts with
/// another word is taken for a query, so that a misspelling is reported.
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
  auto statements = sql::split(text);
  if (!statements) {
    messages.error(locate(statements.error().position),
                   statements.error().message);
    return {};
  }
  if (statements->empty())
    messages.add(Severity::Note, {path}, "skipped an empty file");

  SqlFile file;
  MapVector<StringRef, std::pair<Position, unsigned>> skipped;
  for (const auto &[kind, offset, statement] : *statements) {
    Position position = locate(offset);
    const StringRef *command =
        find(commands, statement.take_while(isAlpha).upper());
    if (kind == sql::Statement::Kind::CreateTable) {
      auto table = sql::parseCreateTable(statement);
      if (table) {
        file.tables.emplace_back(std::move(*table), position);
        continue;
      }
      // A large schema may well have a table that no query needs.
      const auto &[inStatement, why] = table.error();
      if (why.starts_with("not supported"))
        messages.add(Severity::Warning, locate(offset + inStatement),
                     "skipped a table: " + why);
      else
        messages.error(locate(offset + inStatement), why);
    } else if (command != std::end(commands)) {
      ++skipped.try_emplace(*command, position, 0).first->second.second;
    } else {
      file.queries.push_back(makeQuery(statement, position));
    }
  }

  for (const auto &[command, where] : skipped) {
    const auto &[first, count] = where;
    std::string text = "skipped " + std::to_string(count) + " " +
                       command.str() +
                       (count == 1 ? " statement" : " statements");
    if (command == "ALTER")
      messages.add(Severity::Warning, first,
                   text + ": a table is as its CREATE TABLE declares it");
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
