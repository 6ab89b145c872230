// Calls of functions and aggregates, under the names that SQL has for them.

#include "dialects/catalog/Functions.h"
#include "dialects/catalog/Measures.h"
#include "passes/frontend/sql/Binder.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace mlir;

namespace asap::sql {
using pre::BinaryOperator;

static bool isOneOf(StringRef word, std::initializer_list<StringRef> words) {
  return llvm::is_contained(words, word);
}

/// The one spelling of a part of a date, or nothing.
static std::string datePartNamed(StringRef spelled) {
  std::string part = spelled.lower();
  if (StringRef(part).ends_with("s"))
    part.pop_back();
  bool known = isOneOf(part, {"millennium", "century", "decade", "year",
                              "quarter", "month", "week", "day", "hour",
                              "minute", "second", "millisecond", "microsecond",
                              "dow", "isodow", "doy", "isoyear", "epoch"});
  return known ? part : "";
}

ExprAttr Binder::bindCall(const FuncCall &call, Select &select) {
  size_t position = at(call.location);
  Nodes path = SQL_LIST(call, funcname);
  std::string name = stringOf(path.back()).lower();
  if (path.size() > 1 && stringOf(path[0]) != "pg_catalog")
    reject(position, "not supported: a function of another schema");
  if (call.func_variadic)
    reject(position, "not supported: VARIADIC");
  if (const catalog::Measure &measure = catalog::measureInSql(name);
      measure.sql) {
    if (call.over)
      return bindWindow(call, name, select);
    if (!measure.is(catalog::Measure::NeedsOver))
      return bindAggregate(call, name, select);
    reject(position, "the window function " + quote(name) + " needs OVER");
  }

  StringRef function = catalog::functionInSql(name).name;
  bool isSpecial =
      isOneOf(name, {"pow", "power", "mod", "if", "year", "quarter", "month",
                     "week", "day", "hour", "minute", "second"});
  if (!isSpecial && function.empty())
    reject(position, name == "timezone"
                         ? "not supported: time zones"
                         : "not supported: the function " + quote(name));
  if (call.over || call.agg_star || call.agg_distinct || call.agg_filter ||
      call.n_agg_order != 0)
    reject(position, quote(name) + " is not an aggregate");
  Exprs arguments = bindExprs(SQL_LIST(call, args), select);
  if (!isSpecial)
    return bindFunction(function, arguments, position);

  bool isOperator = isOneOf(name, {"pow", "power", "mod"});
  size_t wanted = 1;
  if (isOperator || name == "if")
    wanted = isOperator ? 2 : 3;
  if (arguments.size() != wanted)
    reject(position, "cannot call " + quote(name) + " with " +
                         Twine(arguments.size()) + " arguments");
  if (isOperator)
    return pre::makeBinary(name == "mod" ? BinaryOperator::Mod
                                         : BinaryOperator::Pow,
                           arguments[0], arguments[1]);
  if (name != "if")
    return bindFunction("date_part",
                        {pre::makeText(context, name), arguments[0]}, position);
  unify(MutableArrayRef(arguments).drop_front(), position);
  return this->call("case", arguments);
}

ExprAttr Binder::bindFunction(StringRef name, Exprs arguments,
                              size_t position) {
  if (name == "time_bucket")
    return bindTimeBucket(arguments, position);
  if (isOneOf(name, {"coalesce", "greatest", "least", "nullif"}))
    unify(arguments, position);
  if (name == "nullif" && arguments.size() == 2)
    compare(BinaryOperator::Eq, arguments[0], arguments[1], position);
  if (isOneOf(name, {"date_part", "date_trunc"}) && arguments.size() == 2) {
    StringAttr spelled = arguments[0].asText();
    if (!spelled)
      reject(position, "not supported: a part of a date that is not constant");
    std::string part = datePartNamed(spelled);
    if (part.empty())
      reject(position,
             "not supported: the date part " + quote(spelled.getValue()));
    if (name == "date_part" && part == "epoch")
      return call("epoch", arguments[1]);
    arguments[0] = pre::makeText(context, part);
  }
  return call(name, arguments);
}

ExprAttr Binder::bindTimeBucket(const Exprs &arguments, size_t position) {
  constexpr int64_t dayMs = 86'400'000;
  // DuckDB's grid starts on Monday, 3 January 2000, and the IR's in 1970.
  constexpr int64_t originMs = 10'959 * dayMs;
  int64_t widthMs = 0;
  if (arguments.size() == 2) {
    ExprAttr width =
        coerce(arguments[0], pre::IntervalType::get(context), position);
    if (width.getKind() == pre::ExprKind::Call &&
        width.getFunction() == "interval") {
      auto part = [&](size_t index) {
        return width.getOperands()[index].asInteger().value_or(-1);
      };
      if (part(0) == 0 && part(2) % 1000 == 0)
        widthMs = part(1) * dayMs + part(2) / 1000;
    }
  }
  if (widthMs <= 0)
    reject(position, "time_bucket needs a constant interval of whole "
                     "milliseconds, with no months, and then a time");

  auto bucketOf = [&](ExprAttr time) {
    return checked(
        call("time_bucket", {time, pre::makeInteger(context, widthMs)}),
        position);
  };
  ExprAttr time = arguments[1], bucket = bucketOf(time);
  if (int64_t shiftMs = originMs % widthMs) {
    ExprAttr shift = makeInterval(0, 0, shiftMs * 1000);
    bucket = pre::makeBinary(
        BinaryOperator::Add,
        bucketOf(pre::makeBinary(BinaryOperator::Sub, time, shift)), shift);
  }
  Type type = plans.typeOf(time).type;
  return isa<pre::DateType>(type) ? pre::makeCast(bucket, type) : bucket;
}

/// A quantile's rank, which may be written as a decimal.
static double rankOf(ExprAttr expr, size_t position) {
  if (expr.getKind() == pre::ExprKind::Cast && expr.getCastType().isF64())
    return rankOf(expr.getOperands()[0], position);
  double rank = expr.asNumber().value_or(-1);
  if (expr.getKind() == pre::ExprKind::Cast &&
      isa<pre::DecimalType>(expr.getCastType()))
    if (StringAttr text = expr.getOperands()[0].asText())
      if (text.getValue().getAsDouble(rank))
        rank = -1;
  if (rank >= 0 && rank <= 1)
    return rank;
  reject(position, "a quantile needs a constant from 0 to 1");
}

MeasureAttr Binder::bindMeasure(const FuncCall &call, StringRef name,
                                Select &select) {
  size_t position = at(call.location);
  StringRef measure = catalog::measureInSql(name).name;
  bool distinct = call.agg_distinct != 0;
  if (call.agg_star && name != "count")
    reject(position, "only count takes '*'");
  Nodes nodes = SQL_LIST(call, args);
  const auto *row = name == "count" && distinct && nodes.size() == 1
                        ? SQL_AS(*nodes[0], ROW_EXPR, row_expr)
                        : nullptr;
  Exprs arguments = bindExprs(row ? SQL_LIST(*row, args) : nodes, select);
  if (row && llvm::any_of(arguments, [&](ExprAttr argument) {
        return plans.typeOf(argument).nullable;
      }))
    reject(position, "not supported: counting distinct rows that may hold "
                     "NULL; count(DISTINCT a, b) leaves those out");

  bool isQuantile = measure.starts_with("quantile"), fromTop = false;
  if (call.n_agg_order != 0) {
    if (!call.agg_within_group)
      reject(position, "not supported: ORDER BY in an aggregate");
    if (!isQuantile || call.n_agg_order != 1 || arguments.size() != 1)
      reject(position, "WITHIN GROUP needs a percentile of one sort key");
    const PgQuery__SortBy &key = *call.agg_order[0]->sort_by;
    Order order = orderOf(key, bindExpr(*key.node, select));
    arguments.insert(arguments.begin(), order.expr);
    fromTop = order.descending;
    if (fromTop && measure == "quantile_disc")
      reject(position, "not supported: percentile_disc in descending order");
  }
  if (name.ends_with("median"))
    arguments.push_back(pre::makeNumber(context, 0.5));
  // SQL has (q, upper bound, cumulative count).
  if (measure == "histogram_quantile")
    std::reverse(arguments.begin(), arguments.end());
  if ((isQuantile && arguments.size() == 2) ||
      (measure == "histogram_quantile" && arguments.size() == 3)) {
    double rank = rankOf(arguments.back(), position);
    arguments.back() = pre::makeNumber(context, fromTop ? 1 - rank : rank);
  }

  if (measure == "count" && distinct)
    measure = "cardinality";
  if (measure == "count" && arguments.size() == 1 &&
      arguments[0].isConstant() && !plans.typeOf(arguments[0]).nullable)
    arguments.clear();
  if (isOneOf(measure, {"lag", "lead"}) && arguments.size() == 3)
    arguments[2] =
        coerce(arguments[2], plans.typeOf(arguments[0]).type, position);
  distinct &= !catalog::measure(measure).is(catalog::Measure::IgnoresRepeats);
  ExprAttr filter =
      call.agg_filter ? bindCondition(*call.agg_filter, select) : nullptr;
  auto bound =
      MeasureAttr::get(context, measure, arguments, distinct, filter, {});
  if (pre::Typed type = plans.check(bound, call.over != nullptr); !type)
    reject(position, quote(name) + " " + type.error());
  return bound;
}

ExprAttr Binder::bindAggregate(const FuncCall &call, StringRef name,
                               Select &select) {
  size_t position = at(call.location);
  if (!select.clause.aggregates)
    reject(position, "an aggregate is not allowed in " + select.clause.name);
  llvm::SaveAndRestore clause(select.clause, Clause{"an aggregate"});
  MeasureAttr measure = bindMeasure(call, name, select);
  // SQL gives such an aggregate to the query whose columns it reads.
  ColumnSet reads = plans.readsOf(measure);
  if (!reads.empty() && std::cmp_less(reads.find_last(), select.firstColumn))
    reject(position,
           "not supported: an aggregate of an outer query's columns alone");

  select.isGrouped = true;
  ColumnAttr &column = select.measures[measure];
  if (!column)
    column = plans.addColumn(name, *plans.check(measure, /*inWindow=*/false));
  select.lateColumns.set(plans.numberOf(column));
  return pre::makeColumn(column);
}

} // namespace asap::sql
