// Scalar expressions: columns, operators and CASE.

#include "dialects/pre/Syntax.h"
#include "passes/frontend/sql/Binder.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace mlir;

namespace asap::sql {
using pre::BinaryOperator;
using pre::makeNot;

std::optional<BinaryOperator> comparisonNamed(StringRef name) {
  return llvm::StringSwitch<std::optional<BinaryOperator>>(name)
      .Case("=", BinaryOperator::Eq)
      .Case("<>", BinaryOperator::Ne)
      .Case("<", BinaryOperator::Lt)
      .Case("<=", BinaryOperator::Le)
      .Case(">", BinaryOperator::Gt)
      .Case(">=", BinaryOperator::Ge)
      .Default(std::nullopt);
}

static void expectShallow(size_t depth, size_t position) {
  if (depth > maxNesting)
    reject(position, "the expression nests more than " + Twine(maxNesting) +
                         " levels deep");
}

Binder::Extent Binder::extentOf(ExprAttr expr) {
  if (auto known = extents.find(expr); known != extents.end())
    return known->second;
  Extent extent;
  for (ExprAttr operand : expr.getOperands()) {
    Extent part = extentOf(operand);
    extent.terms += part.terms;
    extent.depth = std::max(extent.depth, part.depth + 1);
  }
  return extents[expr] = extent;
}

ExprAttr Binder::checked(ExprAttr expr, size_t position) {
  Extent extent = extentOf(expr);
  expectShallow(extent.depth, position);
  if (extent.terms > maxExprTerms)
    reject(position,
           "the expression has more than " + Twine(maxExprTerms) + " terms");
  if (pre::Typed type = plans.check(expr); !type)
    reject(position, "the expression " + type.error());
  return expr;
}

ExprAttr Binder::bindExpr(const Node &node, Select &select) {
  size_t position = tree.position(node, 0);
  llvm::SaveAndRestore deeper(depth, depth + 1);
  expectShallow(depth, position);
  return checked(bindUnchecked(node, select), position);
}

Binder::Exprs Binder::bindExprs(Nodes nodes, Select &select) {
  Exprs exprs;
  for (const Node *node : nodes)
    exprs.push_back(bindExpr(*node, select));
  return exprs;
}

ExprAttr Binder::bindCondition(const Node &node, Select &select) {
  size_t position = tree.position(node, 0);
  ExprAttr condition =
      coerce(bindExpr(node, select), IntegerType::get(context, 1), position);
  Type type = plans.typeOf(condition).type;
  if (!type.isInteger(1) && !isa<pre::NullType>(type))
    reject(position, "expected a condition, found " + pre::spellType(type));
  return condition;
}

ExprAttr Binder::bindConstant(const Node &node, StringRef clause) {
  Select alone{.firstColumn = plans.columnCount(), .clause = {clause}};
  ExprAttr constant = bindExpr(node, alone);
  if (!alone.early.empty())
    reject(alone.early[0].position, "not supported: a subquery in " + clause);
  return constant;
}

ExprAttr Binder::bindUnchecked(const Node &node, Select &select) {
  size_t position = tree.position(node, 0);
  switch (node.node_case) {
  case PG_QUERY__NODE__NODE_COLUMN_REF:
    return bindColumn(*node.column_ref, select);
  case PG_QUERY__NODE__NODE_A_CONST:
    return bindLiteral(*node.a_const);
  case PG_QUERY__NODE__NODE_TYPE_CAST:
    return bindCast(*node.type_cast, select);
  case PG_QUERY__NODE__NODE_A_EXPR:
    return bindOperator(*node.a_expr, select);
  case PG_QUERY__NODE__NODE_FUNC_CALL:
    return bindCall(*node.func_call, select);
  case PG_QUERY__NODE__NODE_CASE_EXPR:
    return bindCase(*node.case_expr, select);
  case PG_QUERY__NODE__NODE_SUB_LINK:
    return bindSubqueryValue(*node.sub_link, select);
  case PG_QUERY__NODE__NODE_GROUPING_FUNC:
    return bindGrouping(*node.grouping_func, select);
  case PG_QUERY__NODE__NODE_COALESCE_EXPR:
    return bindFunction("coalesce",
                        bindExprs(SQL_LIST(*node.coalesce_expr, args), select),
                        position);
  case PG_QUERY__NODE__NODE_MIN_MAX_EXPR:
    return bindFunction(
        node.min_max_expr->op == PG_QUERY__MIN_MAX_OP__IS_LEAST ? "least"
                                                                : "greatest",
        bindExprs(SQL_LIST(*node.min_max_expr, args), select), position);
  case PG_QUERY__NODE__NODE_BOOL_EXPR: {
    Exprs terms;
    for (const Node *term : SQL_LIST(*node.bool_expr, args))
      terms.push_back(bindCondition(*term, select));
    if (node.bool_expr->boolop == PG_QUERY__BOOL_EXPR_TYPE__NOT_EXPR)
      return makeNot(terms[0]);
    return node.bool_expr->boolop == PG_QUERY__BOOL_EXPR_TYPE__AND_EXPR
               ? pre::makeAnd(terms)
               : pre::makeOr(terms);
  }
  case PG_QUERY__NODE__NODE_NULL_TEST: {
    ExprAttr test = call("is_null", bindExpr(*node.null_test->arg, select));
    return node.null_test->nulltesttype == PG_QUERY__NULL_TEST_TYPE__IS_NULL
               ? test
               : makeNot(test);
  }
  case PG_QUERY__NODE__NODE_BOOLEAN_TEST: {
    // TRUE, FALSE and UNKNOWN, each followed by its negation.
    int kind =
        node.boolean_test->booltesttype - PG_QUERY__BOOL_TEST_TYPE__IS_TRUE;
    ExprAttr tested = bindCondition(*node.boolean_test->arg, select);
    ExprAttr test = kind / 2 == 2
                        ? call("is_null", tested)
                        : call("is_not_distinct",
                               {tested, pre::makeBool(context, kind / 2 == 0)});
    return kind % 2 == 0 ? test : makeNot(test);
  }
  case PG_QUERY__NODE__NODE_SQLVALUE_FUNCTION: {
    PgQuery__SQLValueFunctionOp op = node.sqlvalue_function->op;
    if (op == PG_QUERY__SQLVALUE_FUNCTION_OP__SVFOP_CURRENT_DATE)
      return pre::makeCast(call("now", {}), pre::DateType::get(context));
    if (op == PG_QUERY__SQLVALUE_FUNCTION_OP__SVFOP_CURRENT_TIMESTAMP ||
        op == PG_QUERY__SQLVALUE_FUNCTION_OP__SVFOP_LOCALTIMESTAMP)
      return call("now", {});
    // To DuckDB, `user` and the like are columns if there are such.
    StringRef word = tree.tokenAt(position).text;
    for (const Scope *scope = &select.scope; scope; scope = scope->outer)
      if (ExprAttr column = scope->find("", word, position))
        return column;
    break;
  }
  case PG_QUERY__NODE__NODE_ROW_EXPR:
    reject(position, "not supported: a row as a value");
  case PG_QUERY__NODE__NODE_A_ARRAY_EXPR:
    reject(position, "not supported: ARRAY");
  case PG_QUERY__NODE__NODE_A_INDIRECTION:
    reject(position, "not supported: subscripts and fields");
  case PG_QUERY__NODE__NODE_COLLATE_CLAUSE:
    reject(position, "not supported: COLLATE");
  case PG_QUERY__NODE__NODE_PARAM_REF:
    return bindParameter(*node.param_ref);
  case PG_QUERY__NODE__NODE_NAMED_ARG_EXPR:
    reject(position, "not supported: a named argument");
  default:
    break;
  }
  reject(position, "not supported: " + tree.tokenAt(position).text.upper());
}

ExprAttr Scope::find(StringRef table, StringRef name, size_t position) const {
  const Named *found = nullptr;
  for (const Named &column : columns) {
    if (!column.name.equals_insensitive(name) ||
        (table.empty() ? column.needsTable
                       : !column.table.equals_insensitive(table)))
      continue;
    if (found) {
      bool tablesDiffer = found->table != column.table &&
                          !found->table.empty() && !column.table.empty();
      reject(position,
             "the column " + quote(name) + " is ambiguous: " +
                 (tablesDiffer ? "both " + quote(found->table) + " and " +
                                     quote(column.table) + " have it"
                               : "FROM has it twice"));
    }
    found = &column;
  }
  return found ? found->expr : nullptr;
}

[[noreturn]] static void rejectUnknown(const Scope &innermost, StringRef table,
                                       StringRef name, size_t position) {
  bool hasTable = table.empty();
  SmallVector<StringRef> names;
  for (const Scope *scope = &innermost; scope; scope = scope->outer) {
    for (const Named &column : scope->columns) {
      if (!table.empty() && !column.table.equals_insensitive(table))
        continue;
      hasTable = true;
      names.push_back(column.name);
    }
  }
  if (!hasTable)
    reject(position, "FROM has no table " + quote(table));
  reject(position,
         "unknown column " + quote(name) +
             (table.empty() ? "" : " in " + quote(table)) +
             didYouMean(findNearest(
                 name, names, std::min<size_t>(2, (name.size() - 1) / 2))));
}

ExprAttr Binder::bindColumn(const PgQuery__ColumnRef &reference,
                            Select &select) {
  size_t position = at(reference.location);
  Nodes path = SQL_LIST(reference, fields);
  StringRef name = stringOf(path.back());
  StringRef table = path.size() > 1 ? stringOf(path[path.size() - 2]) : "";
  if (name.empty())
    reject(position, "not supported: '*' inside an expression");

  ExprAttr found = select.scope.find(table, name, position);
  bool yields = !found || (select.clause.prefersAliases &&
                           llvm::none_of(select.keys, [&](const auto &key) {
                             return key.expr == found;
                           }));
  if (table.empty() && yields)
    if (ExprAttr aliased = bindAlias(name, select, position))
      return aliased;
  for (const Scope *scope = select.scope.outer; scope && !found;
       scope = scope->outer)
    found = scope->find(table, name, position);
  if (!found)
    rejectUnknown(select.scope, table, name, position);
  if (select.clause.aggregates)
    select.mentions.emplace_back(found.asColumn(), position);
  return found;
}

ExprAttr Binder::bindAlias(StringRef name, Select &select, size_t position) {
  ExprAttr found;
  for (size_t index = 0; index < select.visibleTargets; ++index) {
    const Select::Target &target = select.targets[index];
    if (!target.isAlias || !target.name.equals_insensitive(name))
      continue;
    if (found)
      reject(position,
             quote(name) + " is ambiguous: several results have that name");
    found = bindTarget(index, select);
  }
  if (!select.clause.aggregates &&
      plans.readsOf(found).intersects(select.lateColumns))
    reject(position, quote(name) + " is computed too late to be used in " +
                         select.clause.name);
  return found;
}

ExprAttr Binder::compare(BinaryOperator op, ExprAttr lhs, ExprAttr rhs,
                         size_t position) {
  ExprAttr sides[] = {lhs, rhs};
  unify(sides, position);
  return checked(pre::makeBinary(op, sides[0], sides[1]), position);
}

ExprAttr Binder::bindInfix(StringRef name, ExprAttr lhs, ExprAttr rhs,
                           int location) {
  size_t position = at(location);
  if (std::optional<BinaryOperator> op = comparisonNamed(name))
    return compare(*op, lhs, rhs, position);
  if (tree.isAt(location, "//"))
    return call("divide", {lhs, rhs});
  if (name == "||") {
    if (isa<pre::ListType>(plans.typeOf(lhs).type) ||
        isa<pre::ListType>(plans.typeOf(rhs).type))
      reject(position, "not supported: '||' on lists");
    return call("append", {lhs, rhs});
  }
  auto op = llvm::StringSwitch<std::optional<BinaryOperator>>(name)
                .Case("+", BinaryOperator::Add)
                .Case("-", BinaryOperator::Sub)
                .Case("*", BinaryOperator::Mul)
                .Case("/", BinaryOperator::Div)
                .Case("%", BinaryOperator::Mod)
                .Case("^", BinaryOperator::Pow)
                .Default(std::nullopt);
  for (ExprAttr side : {lhs, rhs})
    if (op && takesTypeFromPlace(side) && !side.asText())
      reject(position, "a parameter in arithmetic needs a cast, as in "
                       "$1::double or $1::interval");
  if (op)
    return pre::makeBinary(*op, lhs, rhs);

  StringRef positive = name.drop_front(name.starts_with("!") ? 1 : 0);
  StringRef function = llvm::StringSwitch<StringRef>(positive)
                           .Case("~~", "like")
                           .Case("~~*", "ilike")
                           .Case("~", "regexp_full_match")
                           .Default("");
  if (function.empty())
    reject(position, "not supported: the operator " + quote(name));
  ExprAttr test = call(function, {lhs, rhs});
  return positive == name ? test : makeNot(test);
}

ExprAttr Binder::bindOperator(const PgQuery__AExpr &expr, Select &select) {
  size_t position = at(expr.location);
  StringRef name = stringOf(SQL_LIST(expr, name).back());
  if (!expr.lexpr) {
    if (name != "-" && name != "+")
      reject(position, "not supported: the operator " + quote(name));
    ExprAttr operand = bindExpr(*expr.rexpr, select);
    ExprAttr negated = checked(pre::makeNegate(operand), position);
    return name == "-" ? negated : operand;
  }

  ExprAttr lhs = bindExpr(*expr.lexpr, select);
  switch (expr.kind) {
  case PG_QUERY__A__EXPR__KIND__AEXPR_LIKE:
  case PG_QUERY__A__EXPR__KIND__AEXPR_ILIKE:
    // The grammar wraps a pattern that has an ESCAPE in a call.
    if (const auto *escape = SQL_AS(*expr.rexpr, FUNC_CALL, func_call);
        escape && escape->n_funcname == 2 &&
        stringOf(escape->funcname[1]) == "like_escape") {
      Exprs arguments = bindExprs(SQL_LIST(*escape, args), select);
      arguments.insert(arguments.begin(), lhs);
      ExprAttr test = call(name.ends_with("*") ? "ilike" : "like", arguments);
      return name.starts_with("!") ? makeNot(test) : test;
    }
    [[fallthrough]];
  case PG_QUERY__A__EXPR__KIND__AEXPR_OP:
    return bindInfix(name, lhs, bindExpr(*expr.rexpr, select), expr.location);
  case PG_QUERY__A__EXPR__KIND__AEXPR_NULLIF:
    return bindFunction("nullif", {lhs, bindExpr(*expr.rexpr, select)},
                        position);
  case PG_QUERY__A__EXPR__KIND__AEXPR_DISTINCT:
  case PG_QUERY__A__EXPR__KIND__AEXPR_NOT_DISTINCT: {
    Exprs sides = {lhs, bindExpr(*expr.rexpr, select)};
    unify(sides, position);
    ExprAttr same = call("is_not_distinct", sides);
    return expr.kind == PG_QUERY__A__EXPR__KIND__AEXPR_DISTINCT ? makeNot(same)
                                                                : same;
  }
  case PG_QUERY__A__EXPR__KIND__AEXPR_IN: {
    Exprs values = bindExprs(SQL_LIST(*expr.rexpr->list, items), select);
    values.push_back(lhs);
    unify(values, position);
    lhs = values.pop_back_val();
    Exprs constants, terms;
    for (ExprAttr value : values)
      if (value.isConstant())
        constants.push_back(value);
      else
        terms.push_back(pre::makeBinary(BinaryOperator::Eq, lhs, value));
    if (extentOf(lhs).terms * terms.size() > maxExprTerms)
      reject(position,
             "the expression has more than " + Twine(maxExprTerms) + " terms");
    if (!constants.empty())
      terms.push_back(pre::makeIn(lhs, constants));
    return name == "=" ? pre::makeOr(terms) : makeNot(pre::makeOr(terms));
  }
  case PG_QUERY__A__EXPR__KIND__AEXPR_BETWEEN:
  case PG_QUERY__A__EXPR__KIND__AEXPR_NOT_BETWEEN: {
    Exprs all = bindExprs(SQL_LIST(*expr.rexpr->list, items), select);
    all.push_back(lhs);
    unify(all, position);
    ExprAttr within =
        pre::makeAnd({compare(BinaryOperator::Ge, all[2], all[0], position),
                      compare(BinaryOperator::Le, all[2], all[1], position)});
    return name.starts_with("NOT") ? makeNot(within) : within;
  }
  case PG_QUERY__A__EXPR__KIND__AEXPR_SIMILAR:
    reject(position, "not supported: SIMILAR TO");
  case PG_QUERY__A__EXPR__KIND__AEXPR_OP_ANY:
  case PG_QUERY__A__EXPR__KIND__AEXPR_OP_ALL:
    reject(position, "not supported: ANY or ALL over an array");
  default:
    reject(position, "not supported: BETWEEN SYMMETRIC");
  }
}

ExprAttr Binder::bindCase(const PgQuery__CaseExpr &expr, Select &select) {
  ExprAttr subject = expr.arg ? bindExpr(*expr.arg, select) : nullptr;
  Exprs conditions, values;
  for (const Node *node : SQL_LIST(expr, args)) {
    const PgQuery__CaseWhen &when = *node->case_when;
    conditions.push_back(subject ? compare(BinaryOperator::Eq, subject,
                                           bindExpr(*when.expr, select),
                                           at(when.location))
                                 : bindCondition(*when.expr, select));
    values.push_back(bindExpr(*when.result, select));
  }
  values.push_back(expr.defresult ? bindExpr(*expr.defresult, select)
                                  : pre::makeNull(context));
  unify(values, at(expr.location));

  Exprs arguments;
  for (auto [condition, value] : llvm::zip(conditions, values))
    arguments.append({condition, value});
  arguments.push_back(values.back());
  return call("case", arguments);
}

} // namespace asap::sql
