// What the statements that are skipped do to the rest of their script. `ALTER`
// may make a table's declaration false, and `SET` may change what queries mean.

#ifndef ASAP_TOOLS_INPUT_SQLEFFECTS_H
#define ASAP_TOOLS_INPUT_SQLEFFECTS_H

#include "passes/frontend/sql/Table.h"
#include "tools/input/Messages.h"

namespace asap::input {

struct Alteration {
  /// Without its schema.
  std::string table;
  /// If false, the statement drops something, such as a key or a NOT NULL.
  bool changesType;
  Position position;
};

/// Nothing for a statement after which every declaration still holds.
std::optional<Alteration> findAlteration(llvm::ArrayRef<sql::Token> statement,
                                         const Position &position);

/// Removes the constraints that may no longer hold. Returns false, with a
/// warning, if the types of its columns are in doubt.
bool applyAlterations(sql::Table &table, llvm::ArrayRef<Alteration> alterations,
                      Messages &messages);

/// Whether it sets the time zone to other than UTC, or changes how a query
/// sorts, compares or divides.
bool changesMeaning(llvm::ArrayRef<sql::Token> statement);

} // namespace asap::input

#endif // ASAP_TOOLS_INPUT_SQLEFFECTS_H
