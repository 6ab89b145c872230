#include "rules/natives/Grouping.h"

#include "dialects/pre/SqlUuid.h"
#include "dialects/pre/Syntax.h"
#include "rules/engine/Normalizer.h"

using namespace mlir;
using namespace asap::pre;

namespace asap {

Grouping Grouping::withKeysOf(AggregateOp aggregate) {
  Grouping grouping(aggregate.getContext());
  for (ColumnAttr key : aggregate.getReduction().getKeys())
    grouping.addResult(
        key, grouping.key(
                 overUnprojected(aggregate.getInput(), makeColumn(key)), key));
  return grouping;
}

ColumnAttr Grouping::nameFor(ExprAttr expr, StringRef kind) const {
  if (expr.asColumn())
    return expr.asColumn();
  return filtered.lookup_or(expr,
                            ColumnAttr::get(context, kind, toString(expr)));
}

ColumnAttr Grouping::define(ExprAttr expr, ColumnAttr name) {
  isValid &= columns.try_emplace(name, expr).first->second == expr;
  return name;
}

ExprAttr Grouping::key(ExprAttr expr, ColumnAttr name) {
  if (!expr) {
    isValid = false;
    return makeNull(context);
  }
  name = define(expr, name ? name : nameFor(expr, "asap.key"));
  keys.insert(name);
  return makeColumn(name);
}

ExprAttr Grouping::measure(MeasureAttr measure, ColumnAttr name) {
  if (!measure) {
    isValid = false;
    return makeNull(context);
  }
  auto arguments = llvm::to_vector(measure.getArguments());
  for (auto [index, argument] : llvm::enumerate(arguments))
    if (index == 0 || !argument.asNumber())
      argument = makeColumn(define(argument, nameFor(argument, "asap.value")));
  for (ColumnAttr column : columnsReadBy(measure.getFilter()))
    define(makeColumn(column), column);
  auto named = [&](ColumnAttr alias) {
    return MeasureAttr::get(context, measure.getName(), arguments,
                            measure.getDistinct(), measure.getFilter(), alias);
  };
  if (!name) {
    const auto *same = llvm::find_if(measures, [&](MeasureAttr known) {
      return known == named(known.getAlias());
    });
    name = same != measures.end()
               ? same->getAlias()
               : ColumnAttr::get(context, qualifier,
                                 std::to_string(measures.size()));
  }
  measures.insert(named(name));
  return makeColumn(name);
}

ExprAttr Grouping::measure(StringRef name, ArrayRef<ExprAttr> arguments,
                           ExprAttr filter) {
  if (llvm::is_contained(arguments, nullptr))
    return measure(MeasureAttr());
  return measure(MeasureAttr::get(context, name, arguments, /*distinct=*/false,
                                  filter, ColumnAttr()));
}

ExprAttr Grouping::onlyWhere(ExprAttr value, ExprAttr filter) {
  if (!filter)
    return value;
  value = makeCall(context, "case", {filter, value, makeNull(context)});
  filtered[value] =
      ColumnAttr::get(context, filteredQualifier, toString(value));
  return value;
}

void Grouping::addResult(ColumnAttr name, ExprAttr expr) {
  isValid &= expr && results.try_emplace(name, expr).second;
}

DictionaryAttr Grouping::toAttribute() const {
  if (!isValid || llvm::any_of(measures, [&](MeasureAttr measure) {
        return keys.contains(measure.getAlias());
      }))
    return {};
  Builder builder(context);
  return builder.getDictionaryAttr(
      {{"columns", listOf(builder, llvm::make_first_range(columns))},
       {"exprs", listOf(builder, llvm::make_second_range(columns))},
       {"keys", listOf(builder, keys)},
       {"measures", listOf(builder, measures)},
       {"outputs", listOf(builder, llvm::make_first_range(results))},
       {"results", listOf(builder, llvm::make_second_range(results))}});
}

ExprAttr overUnprojected(Value rows, ExprAttr expr) {
  if (!expr || beneathProjection(rows) == rows)
    return expr;
  ExprAttr inlined = inlineProjection(expr, rows.getDefiningOp<ProjectOp>());
  // Canonical form can drop the operator that gave a bare NULL its type.
  return inlined && typeIn(inlined, schemaOf(beneathProjection(rows))) ==
                        typeIn(expr, schemaOf(rows))
             ? inlined
             : nullptr;
}

MeasureAttr overUnprojected(AggregateOp aggregate, MeasureAttr measure) {
  auto restate = [&](ExprAttr expr) {
    return overUnprojected(aggregate.getInput(), expr);
  };
  auto arguments = llvm::map_to_vector(measure.getArguments(), restate);
  ExprAttr filter = restate(measure.getFilter());
  // A constant would pass for a parameter, such as a quantile's rank.
  bool losesColumn = llvm::any_of(
      llvm::drop_begin(llvm::zip(arguments, measure.getArguments()),
                       !arguments.empty()),
      [](auto pair) {
        auto [after, before] = pair;
        return after && after.asNumber() && !before.asNumber();
      });
  if (measure.picksRows() || losesColumn ||
      llvm::is_contained(arguments, nullptr) ||
      (measure.getFilter() && !filter))
    return {};
  return MeasureAttr::get(measure.getContext(), measure.getName(), arguments,
                          measure.getDistinct(), filter, ColumnAttr());
}

bool reachesTable(Value rows) {
  llvm::SmallSetVector<Value, 8> reached;
  reached.insert(rows);
  for (size_t i = 0; i < reached.size(); ++i) {
    Operation *op = reached[i].getDefiningOp();
    if (tableScanOf(reached[i]))
      return true;
    if (isa<JoinOp, FilterOp, ProjectOp>(op))
      reached.insert_range(op->getOperands().take_front(isa<JoinOp>(op) + 1));
  }
  return false;
}

bool isPlainKeyType(Type type) {
  return isa_and_present<IntegerType, DecimalType, TextType, UuidType, DateType,
                         TimestampType>(type);
}

Value copyOver(Match &match, Operation *op, Value input) {
  Operation *copy = op->clone();
  copy->setOperand(0, input);
  inferAgain(copy);
  return match.insert(copy)->getResult(0);
}

Value withScanCondition(Match &match, Value rows, ExprAttr condition) {
  auto scan = cast<ScanOp>(match.clone(*tableScanOf(rows)));
  scan.setPredicateAttr(condition);
  auto window = rows.getDefiningOp<TimeRangeOp>();
  return window ? copyOver(match, window, scan) : scan.getResult();
}

} // namespace asap
