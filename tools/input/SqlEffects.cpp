#include "tools/input/SqlEffects.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace asap::input {

std::optional<Alteration> findAlteration(ArrayRef<sql::Token> statement,
                                         const Position &position) {
  if (statement.size() < 2 || !statement[0].is("alter") ||
      !statement[1].is("table"))
    return std::nullopt;
  ArrayRef<sql::Token> rest =
      statement.drop_front(2).drop_while([](const sql::Token &token) {
        return token.isAny({"if", "exists", "only"});
      });
  while (rest.size() > 2 && rest[1].is("."))
    rest = rest.drop_front(2);

  bool drops = false, changesType = false;
  for (size_t i = 1; i + 1 < rest.size(); ++i) {
    const sql::Token &before = rest[i - 1], &word = rest[i],
                     &after = rest[i + 1];
    bool startsAction = i == 1 || before.is(",");
    drops |= word.is("drop") && !after.isAny({"default", "partition"});
    // ALTER [COLUMN] name TYPE, SET DATA TYPE, and MySQL's and ClickHouse's
    // forms.
    changesType |= (word.is("type") && i > 2 && !before.is("column") &&
                    rest[i - 2].isAny({"alter", "column", "set"})) ||
                   (startsAction && word.isAny({"modify", "change"}) &&
                    !after.isAny({"ttl", "setting", "comment", "order"}));
  }
  if (!drops && !changesType)
    return std::nullopt;
  return Alteration{rest[0].text.trim('"').str(), changesType, position};
}

bool applyAlterations(sql::Table &table, ArrayRef<Alteration> alterations,
                      Messages &messages) {
  for (const auto &[name, changesType, position] : alterations) {
    if (!StringRef(name).equals_insensitive(table.name))
      continue;
    if (changesType) {
      messages.add(Severity::Warning, position,
                   "skipped the table " + quote(table.name) +
                       ", since this changes a column's type: declare it as it "
                       "is now");
      return false;
    }
    table.keys.clear();
    for (sql::Table::Column &column : table.columns)
      column.nullable = true;
  }
  return true;
}

bool changesMeaning(ArrayRef<sql::Token> statement) {
  auto mentions = [&](std::initializer_list<StringRef> words) {
    return any_of(statement,
                  [&](const sql::Token &token) { return token.isAny(words); });
  };
  if (!statement.front().isAny({"set", "pragma"}))
    return false;
  if (mentions({"timezone", "zone", "time_zone", "session_timezone"}))
    return !mentions({"utc", "'UTC'", "'Etc/UTC'", "'GMT'", "'+00:00'"});
  return mentions({"calendar", "default_collation", "default_null_order",
                   "default_order", "ieee_floating_point_ops",
                   "integer_division"});
}

} // namespace asap::input
