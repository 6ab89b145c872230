// The steps for each relational op of the `pre` dialect.

#include "passes/target/sql/Statement.h"

#include "dialects/pre/Definitions.h"
#include "dialects/pre/Expr.h"
#include "dialects/pre/Relations.h"
#include "llvm/ADT/StringExtras.h"

using namespace mlir;
using namespace asap::pre;

namespace asap::sql {

static Order orderOf(ArrayAttr keys, const RowScope &scope) {
  Order order;
  for (auto key : keys.getAsRange<SortKeyAttr>())
    order.push_back(
        {scope[key.getColumn()], key.getDescending(), key.getNullsFirst()});
  return order;
}

static MeasureAttr measureOf(StatisticAttr statistic, ColumnAttr column) {
  SmallVector<ExprAttr> arguments = {makeColumn(column)};
  for (double argument : statistic.getArguments())
    arguments.push_back(makeNumber(column.getContext(), argument));
  return MeasureAttr::get(column.getContext(), statistic.getName(), arguments);
}

Relation Statement::emit(Operation *op) {
  if (schemaOf(op->getResult(0)).isSeries()) {
    writer.refuse("'" + op->getName().getStringRef() + "' over series");
    return {};
  }
  return llvm::TypeSwitch<Operation *, Relation>(op)
      .Case<ScanOp, ValuesOp, TimeRangeOp, FilterOp, ProjectOp, AggregateOp,
            JoinOp, SetOp, ConcatOp, DedupOp, SortOp, LimitOp, WindowOp,
            SummaryAggOp, SummaryMergeOp, SummarySliceOp, WindowMergeOp,
            RangeMergeOp>([&](auto known) { return emit(known); })
      .Case<SummaryEstimateOp, FinalizeOp>(
          [&](Operation *) { return emitRead(op); })
      .Case<MaterializeOp, MaintainPopulationOp>(
          [&](auto same) { return relationOf(same.getInput()); })
      .Case([&](EvaluatePopulationOp read) {
        auto all = cast<MaintainPopulationOp>(buildOf(read.getInput()));
        Relation rows = relationOf(read.getInput());
        RowScope scope = scopeOf(all.getInput(), rows);
        Names keys = scope[all.getReduction().getKeys()];
        StatisticAttr statistic = read.getStatistic();
        if (statistic.isTopK())
          return pickRows(rows, keys, {{scope[all.getColumn()], true}}, 0,
                          uint64_t(statistic.getArguments()[0]));
        return group(
            rows, keys,
            writer.measure(measureOf(statistic, all.getColumn()), scope));
      })
      .Default([&](Operation *) {
        writer.refuse("'" + op->getName().getStringRef() + "'");
        return Relation();
      });
}

Relation Statement::emit(ScanOp op) {
  Relation table;
  for (ColumnAttr column : op.getType().getColumns())
    table.columns.push_back(
        environment.columnsRead && !environment.columnsRead->contains(column)
            ? "NULL"
            : "s." + writer.profile.quoteName(column.getName()));
  RowScope scope = scopeOf(op, table);

  Names conditions;
  if (std::string arrived = timesKeptBy(op, scope); !arrived.empty())
    conditions.push_back(arrived);
  if (ExprAttr predicate = op.getPredicateAttr())
    conditions.push_back(writer.condition(predicate, scope));
  if (!environment.scanCondition.empty())
    conditions.push_back(environment.scanCondition);
  std::string name =
      environment.isExported
          ? nameOfTable(sourceOf(op), writer.profile, environment.tableSuffix)
          : writer.profile.quoteName(*op.getSource());
  return select(table.columns,
                " FROM " + name + " AS s" +
                    clause(" WHERE ", conditions, " AND "),
                /*isCheap=*/true);
}

Relation Statement::emit(ValuesOp op) {
  ArrayRef<FieldAttr> fields = op.getType().getFields();
  if (op.getRows().empty())
    return select(
        llvm::map_to_vector(fields,
                            [&](FieldAttr field) {
                              return isa<NullType>(field.getType())
                                         ? "NULL"
                                         : writer.cast("NULL", field.getType());
                            }),
        " WHERE false");
  Names columns, rows;
  for (size_t i = 0; i < std::max<size_t>(fields.size(), 1); ++i)
    columns.push_back(newColumn());
  for (auto row : op.getRows().getAsRange<ArrayAttr>()) {
    Names values;
    for (auto value : row.getAsRange<ExprAttr>())
      values.push_back(writer.expression(value, RowScope()));
    rows.push_back("(" + (values.empty() ? "1" : llvm::join(values, ", ")) +
                   ")");
  }
  return select(ArrayRef(columns).take_front(fields.size()),
                " FROM " + writer.spell("values", {llvm::join(rows, ", "),
                                                   llvm::join(columns, ", ")}));
}

Span Statement::windowOf(int64_t length, int64_t offset,
                         WindowEnds ends) const {
  int64_t end = environment.now - offset * 1000, start = end - length * 1000;
  return {start + !includesStart(ends),
          isEndless(ends) ? std::numeric_limits<int64_t>::max()
                          : end + includesEnd(ends)};
}

std::string Statement::within(const std::string &time, Span span) {
  Names conditions;
  if (span.from != INT64_MIN)
    conditions.push_back(time + " >= " + writer.instant(span.from));
  if (span.to != INT64_MAX)
    conditions.push_back(time + " < " + writer.instant(span.to));
  return conditions.empty() ? time + " IS NOT NULL"
                            : llvm::join(conditions, " AND ");
}

std::string Statement::timesKeptBy(Operation *op, const RowScope &scope) {
  SchemaType row = schemaOf(op->getResult(0));
  if (!row.getTime())
    return {};
  std::string time = scope[row.getTime()];
  if (auto range = dyn_cast<TimeRangeOp>(op)) {
    if (!environment.isExported)
      return within(time, windowOf(range.getLength(), range.getOffset(),
                                   range.getEnds()));
    return writer.expression(boundsOf(range), scope);
  }
  if (!isa<ScanOp>(op) || environment.isExported ||
      sourceOf(cast<ScanOp>(op)).getGuessedTime())
    return {};
  std::string arrived = time + " <= " + writer.instant(environment.now);
  return row.getField(row.getTime()).getNullable()
             ? "(" + arrived + " OR " + time + " IS NULL)"
             : arrived;
}

Relation Statement::emit(TimeRangeOp op) {
  return where(relationOf(op.getInput()),
               timesKeptBy(op, scopeOf(op.getInput())),
               /*isCheap=*/true);
}

Relation Statement::emit(FilterOp op) {
  return where(relationOf(op.getInput()),
               conditionOver(op.getInput(), op.getPredicate(),
                             scopeOf(op.getInput(), op.getScalars())),
               op.getScalars().empty());
}

Relation Statement::emit(ProjectOp op) {
  Relation input = relationOf(op.getInput());
  RowScope scope = scopeOf(op.getInput(), op.getScalars());
  Names values;
  bool isCheap = steps[input.step].isCheap;
  for (auto expr : op.getExprs().getAsRange<ExprAttr>())
    values.push_back(writer.expression(expr, scope));
  return compute(input, values, isCheap && op.getScalars().empty());
}

Relation Statement::pickRows(const Relation &input, const Names &partition,
                             const Order &order, uint64_t skip,
                             std::optional<uint64_t> count) {
  if (environment.keepsTies) {
    count = count ? std::optional(skip + *count) : count;
    skip = 0;
  }
  if (partition.empty() && !environment.keepsTies)
    return selectInOrder(input.columns,
                         " FROM " + read(input) + orderBy(order) +
                             (count ? " LIMIT " + std::to_string(*count) : "") +
                             (skip ? " OFFSET " + std::to_string(skip) : ""),
                         input);
  Relation placed = extend(
      input, (environment.keepsTies ? "rank() OVER (" : "row_number() OVER (") +
                 clause("PARTITION BY ", partition) + orderBy(order) + ")");
  std::string place = placed.columns.pop_back_val();
  std::string condition = place + " > " + std::to_string(skip);
  if (count)
    condition += " AND " + place + " <= " + std::to_string(skip + *count);
  return where(placed, condition);
}

Relation Statement::emit(AggregateOp op) {
  Relation input = relationOf(op.getInput());
  RowScope scope = scopeOf(op.getInput());
  Names keys = scope[op.getReduction().getKeys()], measures;
  for (auto measure : op.getMeasures().getAsRange<MeasureAttr>()) {
    if (!measure.picksRows()) {
      measures.push_back(writer.measure(measure, scope));
      continue;
    }
    // DuckDB's greatest LIMIT is 2^62, and no table has as many rows.
    double k = measure.getArguments()[1].asNumber().value_or(0);
    input.order.clear();
    return pickRows(input, keys,
                    {{scope[measure.getArguments()[0].asColumn()],
                      measure.getName() == "topk"}},
                    0, static_cast<uint64_t>(k >= 1 ? std::min(k, 0x1p61) : 0));
  }
  return group(input, keys, measures);
}

/// Whether a term of the join's condition equates something of each side.
static bool hasKey(JoinOp op) {
  auto reads = [](ExprAttr expr, Value rows) {
    return anyPart(expr, [&](ExprAttr part) {
      return part.asColumn() && schemaOf(rows).getField(part.asColumn());
    });
  };
  return llvm::any_of(conjunctsOf(op.getPredicateAttr()), [&](ExprAttr term) {
    bool equates = term.getKind() == ExprKind::Binary
                       ? term.getOperator() == BinaryOperator::Eq
                       : term.getKind() == ExprKind::Call &&
                             term.getFunction() == "is_not_distinct";
    return equates && reads(term, op.getLhs()) && reads(term, op.getRhs()) &&
           llvm::none_of(term.getOperands(), [&](ExprAttr side) {
             return reads(side, op.getLhs()) && reads(side, op.getRhs());
           });
  });
}

Relation Statement::emit(JoinOp op) {
  using enum JoinKind;
  JoinKind kind = op.getKind();
  if (kind != Inner && op.getPredicate() && !hasKey(op) &&
      writer.profile.has("lacks.keyless_join"))
    writer.refuse("a " + stringifyEnum(kind) + " join with no equality");
  Relation lhs = relationOf(op.getLhs()), rhs = relationOf(op.getRhs());
  // The kinds that stand for a subquery give each left row at most once.
  if (kind != Semi && kind != Anti && kind != Single && kind != Mark)
    lhs.order.clear();
  bool countsMatches = kind == Single &&
                       llvm::none_of(schemaOf(op.getRhs()).getKeys(),
                                     [](ArrayAttr key) { return key.empty(); });
  std::string leftRow;
  if (countsMatches) {
    lhs = extend(lhs, "row_number() OVER ()");
    leftRow = "l." + lhs.columns.pop_back_val();
  }

  RowScope pair = scopeOf(op.getLhs(), lhs, "l."),
           right = scopeOf(op.getRhs(), rhs, "r.");
  Names values = pair[pair.row.getColumns()];
  pair.columns.insert(right.columns.begin(), right.columns.end());
  pair.row = SchemaType::getRelation(
      op.getContext(), llvm::to_vector(llvm::concat<const FieldAttr>(
                           pair.row.getFields(), right.row.getFields())));
  std::string condition =
      op.getPredicate()
          ? conditionOver(op->getOperands(), op.getPredicateAttr(), pair)
          : "true";

  std::string from = " FROM " + read(lhs) + " AS l",
              other = read(rhs) + " AS r";
  if (kind == Mark) {
    values.push_back(writer.spell("join.mark", {other, condition}));
    return selectInOrder(values, from, lhs, "l.");
  }
  if (kind != Semi && kind != Anti)
    values.append(right[right.row.getColumns()]);
  if (countsMatches)
    values.push_back("count(*) OVER (PARTITION BY " + leftRow + ")");
  Relation joined =
      selectInOrder(values,
                    from + " " + writer.spell("join." + stringifyEnum(kind)) +
                        " " + other + " ON " + condition,
                    lhs, "l.");
  if (!countsMatches)
    return joined;
  std::string matches = joined.columns.pop_back_val();
  return where(
      joined, writer.spell("fail_if", {matches + " > 1",
                                       writer.profile.quoteText(
                                           "More than one row returned by a "
                                           "subquery used as an expression")}));
}

/// The op's inputs, with their columns in the types of its own.
SmallVector<Relation> Statement::widenedInputs(Operation *op) {
  return llvm::map_to_vector(op->getOperands(), [&](Value input) {
    Relation rows = relationOf(input);
    Names values = rows.columns;
    for (auto [value, own, common] :
         llvm::zip(values, schemaOf(input).getFields(),
                   schemaOf(op->getResult(0)).getFields()))
      value = writer.widen(value, own.getType(), common.getType());
    if (values != rows.columns)
      rows = select(values, " FROM " + read(rows));
    // An engine gives a step's column of bare NULLs a type, such as an integer,
    // and would convert the other inputs to it. The word itself has none.
    for (auto [column, own] :
         llvm::zip(rows.columns, schemaOf(input).getFields()))
      if (isa<NullType>(own.getType()))
        column = "NULL";
    return rows;
  });
}

Relation Statement::emit(SetOp op) {
  return stack(widenedInputs(op),
               writer.spell("set." + stringifyEnum(op.getKind()) +
                            (op.getAll() ? ".all" : "")));
}

Relation Statement::emit(ConcatOp op) { return stack(widenedInputs(op)); }

Relation Statement::emit(DedupOp op) {
  Relation input = relationOf(op.getInput());
  if (!op.getColumns() && !input.columns.empty())
    return group(input, input.columns, {});
  // The first row of each set, as DISTINCT ON takes it.
  return pickRows(input, scopeOf(op.getInput())[columnsIn(op.getColumnsAttr())],
                  input.order, 0, 1);
}

Relation Statement::emit(SortOp op) {
  Relation sorted = relationOf(op.getInput());
  RowScope scope = scopeOf(op.getInput());
  sorted.order.clear();
  for (ColumnAttr column : columnsIn(op.getPartitionAttr()))
    sorted.order.push_back({scope[column]});
  sorted.order.append(orderOf(op.getKeys(), scope));
  return sorted;
}

Relation Statement::emit(LimitOp op) {
  Relation input = relationOf(op.getInput());
  return pickRows(input,
                  scopeOf(op.getInput())[columnsIn(op.getPartitionAttr())],
                  input.order, op.getSkip().value_or(0), op.getCount());
}

/// The distance that `offset` stands for if it is written as a negative one.
static ExprAttr distanceBack(ExprAttr offset) {
  MLIRContext *context = offset.getContext();
  if (offset.getKind() == ExprKind::Negate)
    return offset.getOperands()[0];
  if (offset.asNumber().value_or(0) < 0)
    return makeNegate(offset);
  if (offset.getKind() == ExprKind::Cast)
    if (StringAttr text = offset.getOperands()[0].asText();
        text && text.getValue().starts_with("-"))
      return makeCast(makeText(context, text.getValue().drop_front()),
                      offset.getCastType());
  if (offset.getKind() == ExprKind::Call &&
      offset.getFunction() == "interval" &&
      llvm::any_of(offset.getOperands(), distanceBack))
    return makeNegate(offset);
  return {};
}

static bool isRanking(WindowOp op) {
  return llvm::is_contained({"row_number", "rank", "dense_rank"},
                            op.getFunction().getName());
}

std::string Statement::frameOf(WindowOp op) {
  std::optional<FrameUnit> unit = op.getFrame();
  // A ranking has no frame, though some engines would apply one.
  if (!unit || isRanking(op))
    return "";
  auto bound = [&](ExprAttr offset, const char *unbounded) -> std::string {
    if (!offset)
      return unbounded;
    if (offset.asInteger() == 0)
      return "CURRENT ROW";
    if (unit == FrameUnit::Range && writer.profile.has("lacks.range_offset"))
      writer.refuse("a RANGE frame with an offset");
    if (ExprAttr distance = distanceBack(offset))
      return writer.expression(distance, RowScope()) + " PRECEDING";
    return writer.expression(offset, RowScope()) + " FOLLOWING";
  };
  return " " + writer.spell("frame." + stringifyEnum(*unit)) + " BETWEEN " +
         bound(op.getFrameStartAttr(), "UNBOUNDED PRECEDING") + " AND " +
         bound(op.getFrameEndAttr(), "UNBOUNDED FOLLOWING");
}

Relation Statement::emit(WindowOp op) {
  Relation input = relationOf(op.getInput());
  RowScope scope = scopeOf(op.getInput());
  Order order = orderOf(op.getOrder(), scope);
  // Where any order is valid, users expect that of a sorted subquery.
  if (order.empty() &&
      (op.getFrame() == FrameUnit::Rows ||
       llvm::is_contained({"row_number", "ntile", "lag", "lead"},
                          op.getFunction().getName())))
    order = input.order;
  if (order.empty() && writer.profile.has("lacks.unordered_ranking") &&
      isRanking(op))
    writer.refuse("a ranking with no ORDER BY");
  return extend(input,
                writer.measure(op.getFunction(), scope,
                               clause("PARTITION BY ",
                                      scope[columnsIn(op.getPartition())]) +
                                   orderBy(order) + frameOf(op)));
}

} // namespace asap::sql
