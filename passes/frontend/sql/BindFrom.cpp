// The FROM clause: tables, derived tables and joins.

#include "passes/frontend/sql/Binder.h"
#include "passes/frontend/sql/Decorrelate.h"
#include "passes/frontend/sql/Table.h"

using namespace mlir;

namespace asap::sql {
using pre::JoinKind;
using pre::makeColumn;

Relation Binder::bindFrom(Nodes items, const Scope *outer, size_t position) {
  if (items.empty())
    return {plans.add({.kind = Plan::Kind::Values,
                       .position = position,
                       .rows = {std::vector<ExprAttr>()}})};
  Relation from = bindFromItem(*items[0], outer, position);
  for (const Node *item : items.drop_front()) {
    // As in DuckDB, LATERAL goes without saying.
    Scope earlier{from.columns, outer};
    Relation next = bindFromItem(*item, &earlier, position);
    from.plan = joinDependent(plans, JoinKind::Cross, from.plan, next.plan, {});
    llvm::append_range(from.columns, next.columns);
  }
  return from;
}

Relation Binder::bindFromItem(const Node &node, const Scope *outer,
                              size_t position) {
  Relation relation;
  const PgQuery__Alias *alias = nullptr;
  if (const auto *table = SQL_AS(node, RANGE_VAR, range_var)) {
    relation = bindTable(*table);
    alias = table->alias;
  } else if (const auto *derived =
                 SQL_AS(node, RANGE_SUBSELECT, range_subselect)) {
    relation = bindQuery(*derived->subquery, outer, position);
    alias = derived->alias;
  } else if (const auto *join = SQL_AS(node, JOIN_EXPR, join_expr)) {
    relation = bindJoin(*join, outer, position);
    alias = join->alias;
  } else if (const auto *function =
                 SQL_AS(node, RANGE_FUNCTION, range_function)) {
    reject(tree.position(*function->functions[0]->list->items[0], position),
           "not supported: a function in FROM");
  } else {
    reject(tree.position(node, position),
           SQL_AS(node, RANGE_TABLE_SAMPLE, range_table_sample)
               ? "not supported: TABLESAMPLE"
               : "not supported: XMLTABLE");
  }
  if (alias)
    rename(relation, alias->aliasname, SQL_LIST(*alias, colnames),
           relation.plan->position);
  return relation;
}

Relation Binder::bindTable(const PgQuery__RangeVar &table) {
  StringRef name = table.relname;
  Relation result;
  for (const auto &[known, common] : llvm::reverse(commonTables)) {
    if (!StringRef(table.schemaname).empty() || !known.equals_insensitive(name))
      continue;
    // Each use shares the plan, and has columns of its own.
    std::vector<Definition> copies;
    for (const Named &column : common.columns) {
      copies.push_back(plans.define(column.name, column.expr));
      result.columns.push_back(
          {name, column.name, makeColumn(copies.back().column)});
    }
    result.plan = plans.project(common.plan, std::move(copies));
    return result;
  }

  size_t position = at(table.location);
  Plan scan{.kind = Plan::Kind::Scan,
            .position = position,
            .source =
                valueOrReject(catalog.find(pathOf(tree, table), position))};
  auto schema = cast<pre::SchemaType>(scan.source.getTableAttr().getValue());
  for (pre::FieldAttr field : schema.getFields()) {
    StringRef column = field.getColumn().getName();
    scan.outputs.push_back(
        plans.addColumn(column, {field.getType(), field.getNullable()}));
    result.columns.push_back({name, column, makeColumn(scan.outputs.back())});
  }
  result.plan = plans.add(std::move(scan));
  return result;
}

void Binder::rename(Relation &relation, StringRef table, Nodes columns,
                    size_t position) {
  llvm::erase_if(relation.columns,
                 [](const Named &column) { return column.needsTable; });
  if (columns.size() > relation.columns.size())
    reject(position, quote(table) + " names " + Twine(columns.size()) +
                         " columns, but has " + Twine(relation.columns.size()));
  for (auto [index, column] : llvm::enumerate(relation.columns)) {
    column.table = table;
    if (index < columns.size())
      column.name = stringOf(columns[index]);
  }
}

/// The index of the one column that a bare `name` reaches, if there is any.
static std::optional<size_t> findBare(ArrayRef<Named> columns, StringRef name,
                                      size_t position) {
  std::optional<size_t> found;
  for (auto [index, column] : llvm::enumerate(columns)) {
    if (column.needsTable || !column.name.equals_insensitive(name))
      continue;
    if (found)
      reject(position, "the join column " + quote(name) +
                           " is ambiguous: one side has it twice");
    found = index;
  }
  return found;
}

/// Puts one column in place of each pair that USING or NATURAL equates, and
/// returns the equalities.
ExprAttr Binder::mergeColumns(const PgQuery__JoinExpr &join, Relation &left,
                              Relation &right) {
  size_t position = right.plan->position;
  auto names = llvm::map_to_vector(SQL_LIST(join, using_clause), stringOf);
  if (join.is_natural) {
    for (const Named &column : left.columns)
      if (!column.needsTable && findBare(right.columns, column.name, position))
        names.push_back(column.name);
    if (names.empty())
      reject(position, "the sides of NATURAL JOIN have no column in common");
  }

  Exprs equalities;
  for (StringRef name : names) {
    std::optional<size_t> leftIndex = findBare(left.columns, name, position);
    std::optional<size_t> rightIndex = findBare(right.columns, name, position);
    if (!leftIndex || !rightIndex)
      reject(position, Twine("the ") + (leftIndex ? "right" : "left") +
                           " side of the join has no column " + quote(name));
    Named &a = left.columns[*leftIndex], &b = right.columns[*rightIndex];
    equalities.push_back(
        compare(pre::BinaryOperator::Eq, a.expr, b.expr, position));
    Named merged{.name = a.name, .expr = a.expr};
    if (join.jointype == PG_QUERY__JOIN_TYPE__JOIN_RIGHT)
      merged.expr = b.expr;
    if (join.jointype == PG_QUERY__JOIN_TYPE__JOIN_FULL)
      merged.expr = call("coalesce", {a.expr, b.expr});
    a.needsTable = b.needsTable = true;
    left.columns.insert(
        left.columns.begin() + static_cast<ptrdiff_t>(*leftIndex), merged);
  }
  return pre::makeAnd(equalities);
}

Relation Binder::bindJoin(const PgQuery__JoinExpr &join, const Scope *outer,
                          size_t position) {
  Relation result = bindFromItem(*join.larg, outer, position);
  Scope leftScope{result.columns, outer};
  Relation next = bindFromItem(*join.rarg, &leftScope, position);
  position = next.plan->position;
  if (join.join_using_alias)
    reject(position, "not supported: an alias for USING");
  ExprAttr predicate = mergeColumns(join, result, next);
  llvm::append_range(result.columns, next.columns);

  const Plan *left = result.plan, *right = next.plan;
  bool isRight = join.jointype == PG_QUERY__JOIN_TYPE__JOIN_RIGHT;
  JoinKind kind = JoinKind::Left;
  if (join.jointype == PG_QUERY__JOIN_TYPE__JOIN_INNER)
    kind = JoinKind::Inner;
  if (join.jointype == PG_QUERY__JOIN_TYPE__JOIN_FULL)
    kind = JoinKind::Full;
  if ((isRight || kind == JoinKind::Full) &&
      right->free.intersects(left->columns))
    reject(position,
           "the right side of a RIGHT or FULL join cannot read the left");
  if (isRight)
    std::swap(left, right);

  Select on{.scope = {result.columns, outer},
            .firstColumn = plans.columnCount(),
            .clause = {"ON"}};
  if (join.quals)
    bindFilter(*join.quals, on);
  ArrayRef<Step> steps = on.early;
  if (!steps.empty() && std::holds_alternative<ExprAttr>(steps[0].work))
    predicate = std::get<ExprAttr>(steps.consume_front().work);
  if (predicate && predicate.asBool() == true)
    predicate = {};

  // Subqueries filter an inner join's result. For a left join they filter the
  // right side, once for each left row.
  if (kind == JoinKind::Full && !steps.empty())
    reject(steps[0].position,
           "not supported: a subquery in the condition of a FULL join");
  if (kind == JoinKind::Left)
    right = apply(right, std::exchange(steps, {}));
  result.plan =
      apply(joinDependent(plans, kind, left, right, predicate), steps);
  if (kind != JoinKind::Inner)
    for (unsigned number :
         kind == JoinKind::Full ? result.plan->columns : right->columns)
      plans.setNullable(number);
  return result;
}

} // namespace asap::sql
