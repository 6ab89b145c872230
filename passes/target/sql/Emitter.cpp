#include "passes/target/sql/Emitter.h"

#include "passes/target/sql/Statement.h"

using namespace mlir;

namespace asap::sql {

bool isRelational(pre::QueryOp query) {
  return query.getInput() && pre::schemaOf(query.getInput()).isRelation();
}

static Names resultNames(pre::QueryOp query, const Profile &profile) {
  Names names;
  for (pre::ColumnAttr column : pre::schemaOf(query.getInput()).getColumns()) {
    StringRef name = column.getName();
    if (ArrayAttr shown = query.getColumnsAttr())
      name = cast<StringAttr>(shown[names.size()]);
    names.push_back(profile.quoteName(name.empty() ? "?column?" : name));
  }
  return names;
}

Emitted emitQuery(pre::QueryOp query, const Environment &environment) {
  Statement statement(environment, query);
  if (environment.isExported)
    statement.findViews(query.getInput());
  return statement.finish(statement.relationOf(query.getInput()),
                          resultNames(query, environment.profile));
}

static Emitted finishStored(Statement &statement, const Relation &rows) {
  Names names;
  while (names.size() < rows.columns.size())
    names.push_back(storedColumn(names.size()));
  return statement.finish(rows, names);
}

Emitted emitPanes(Value panes, Span span, const Environment &environment) {
  Statement statement(environment, panes.getDefiningOp());
  Relation rows = statement.panesIn(panes, span);
  // In time order, a window's panes can be found without reading the others.
  rows.order = {{rows.columns.end()[-2]}};
  return finishStored(statement, rows);
}

Emitted emitStored(Value value, const Environment &environment) {
  Statement statement(environment, value.getDefiningOp());
  Relation rows = statement.relationOf(value);
  if (!rows.order.empty())
    return tl::unexpected<std::string>("a table cannot keep its rows in order");
  return finishStored(statement, rows);
}

Emitted emitLevel(const Rollup &rollup, const Rollup::Level &level,
                  const Filling &filling, const Environment &environment) {
  return Statement(environment, rollup.scan).define(rollup, level, filling);
}

std::optional<std::string> whyUnwritable(Operation *op,
                                         const Profile &profile) {
  Environment environment{.profile = profile, .isExported = true};
  if (auto query = dyn_cast<pre::QueryOp>(op)) {
    Names names = resultNames(query, profile);
    llvm::sort(names);
    if (profile.has("query.repeated_names") ||
        llvm::adjacent_find(names) == names.end())
      return std::nullopt;
    return (profile.name + " cannot run a result with two columns of one name")
        .str();
  }
  std::string refusal = Statement(environment, op).tryAlone(op);
  return refusal.empty() ? std::nullopt : std::optional(refusal);
}

Emitted emitType(Type type, const Profile &profile) {
  ExpressionWriter writer(profile, 0);
  std::string text = writer.type(type);
  if (!writer.refusal.empty())
    return tl::unexpected(writer.refusal);
  return text;
}

} // namespace asap::sql
