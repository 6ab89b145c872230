// Natives that find the first row of each group as the extreme of nested pairs,
// which hold the sort keys and then the row's other values.

#include "rules/natives/Grouping.h"

using namespace mlir;
using namespace asap::pre;

namespace asap {
namespace {

/// The values that one `min` or `max` ranks and carries.
class Packed {
public:
  explicit Packed(SchemaType row) : row(row), context(row.getContext()) {}

  /// Ranks the rows that meet `condition` first.
  size_t addPreference(ExprAttr condition, bool takesGreatest) {
    // An engine's extreme of no rows may be 0, which must not pass for a row.
    return add(
        makeCall(context, "case",
                 {condition, makeInteger(context, takesGreatest ? 1 : -1),
                  makeInteger(context, 0)}));
  }

  /// Returns the value's place.
  size_t add(ExprAttr value) {
    // A store must not depend on the members of an engine's enumeration.
    if (Type type = typeIn(value, row); isa<TextType>(type))
      value = makeCast(value, type);
    if (!llvm::is_contained(values, value))
      values.push_back(value);
    return llvm::find(values, value) - values.begin();
  }

  ExprAttr pack() const {
    ExprAttr rest = values.back();
    for (ExprAttr value : llvm::reverse(ArrayRef(values).drop_back()))
      rest = makeCall(context, "pair", {value, rest});
    return rest;
  }

  ExprAttr unpack(ExprAttr packed, size_t place) const {
    for (size_t i = 0; i < place; ++i)
      packed = makeCall(context, "second_of", packed);
    return place + 1 == values.size() ? packed
                                      : makeCall(context, "first_of", packed);
  }

private:
  SchemaType row;
  MLIRContext *context;
  SmallVector<ExprAttr> values;
};

bool isOrdered(Type type) {
  return isPlainKeyType(type) || isa_and_present<FloatType>(type);
}

ExprAttr isNull(ExprAttr value) {
  return makeCall(value.getContext(), "is_null", value);
}

Attribute withExtremePairs(Match &match, AggregateOp aggregate) {
  auto picksValue = [](MeasureAttr measure) {
    return measure.getName() == "arg_max" || measure.getName() == "arg_min";
  };
  auto measures = aggregate.getMeasures().getAsRange<MeasureAttr>();
  if (!isPlainRelation(aggregate) || llvm::none_of(measures, picksValue))
    return {};
  MLIRContext *context = match.getContext();
  SchemaType row = schemaOf(beneathProjection(aggregate.getInput()));
  Grouping grouping = Grouping::withKeysOf(aggregate);
  for (MeasureAttr written : measures) {
    MeasureAttr measure = overUnprojected(aggregate, written);
    if (!measure || !picksValue(measure)) {
      grouping.addResult(written.getOutput(), grouping.measure(measure));
      continue;
    }
    ExprAttr value = measure.getArguments()[0],
             order = measure.getArguments()[1];
    if (!isOrdered(typeIn(value, row)) || !isOrdered(typeIn(order, row)))
      return {};
    SmallVector<ExprAttr> terms = conjunctsOf(measure.getFilter());
    terms.append({makeNot(isNull(value)), makeNot(isNull(order))});
    bool takesGreatest = measure.getName() == "arg_max";
    Packed packed(row);
    size_t counts = packed.addPreference(makeAnd(terms), takesGreatest);
    packed.add(order);
    size_t place = packed.add(value);
    ExprAttr best =
        grouping.measure(takesGreatest ? "max" : "min", packed.pack());
    ExprAttr isFound =
        makeBinary(BinaryOperator::Ne, packed.unpack(best, counts),
                   makeInteger(context, 0));
    grouping.addResult(
        written.getOutput(),
        makeCall(context, "case",
                 {isFound, packed.unpack(best, place), makeNull(context)}));
  }
  return grouping.toAttribute();
}

/// An op that keeps the first of `rows`, in `order`, for each of `keys`.
struct Pick {
  Value rows;
  SmallVector<ColumnAttr> keys;
  SmallVector<SortKeyAttr> order;
};

std::optional<Pick> pickOf(Operation *op) {
  if (auto top = dyn_cast<AggregateOp>(op)) {
    if (top.getMeasures().empty() || !top.getMeasure().picksRows() ||
        top.getMeasure().getArguments()[1].asNumber() != 1)
      return std::nullopt;
    return Pick{top.getInput(),
                llvm::to_vector(top.getReduction().getKeys()),
                {SortKeyAttr::get(op->getContext(),
                                  top.getMeasure().getArguments()[0].asColumn(),
                                  top.getMeasure().getName() == "topk")}};
  }
  auto limit = dyn_cast<LimitOp>(op);
  auto sort = limit ? limit.getInput().getDefiningOp<SortOp>() : nullptr;
  if (!sort || limit.getCount() != 1 || limit.getSkip().value_or(0) != 0 ||
      sort.getPartitionAttr() != limit.getPartitionAttr())
    return std::nullopt;
  Pick pick{sort.getInput(), columnsIn(limit.getPartitionAttr()), {}};
  for (auto key : sort.getKeys().getAsRange<SortKeyAttr>())
    if (!llvm::is_contained(pick.keys, key.getColumn()))
      pick.order.push_back(key);
  return pick;
}

/// The columns of `op` that anything reads, or all of them if that is unsure.
DenseSet<ColumnAttr> columnsReadFrom(Operation *op) {
  DenseSet<ColumnAttr> read;
  SmallVector<ColumnAttr> all = schemaOf(op->getResult(0)).getColumns();
  while (op->hasOneUse() && op->use_begin()->getOperandNumber() == 0) {
    op = *op->user_begin();
    op->getAttrDictionary().walk(
        [&](ColumnAttr column) { read.insert(column); });
    auto aggregate = dyn_cast<AggregateOp>(op);
    if (isa<ProjectOp>(op) ||
        (aggregate && (aggregate.getMeasures().empty() ||
                       !aggregate.getMeasure().picksRows())))
      return read;
    if (!isa<SortOp, FilterOp, LimitOp, WindowOp, AggregateOp>(op))
      break;
  }
  return {all.begin(), all.end()};
}

/// Whether something above may count on the order in which `op` gives its rows.
bool hasOrderedReader(Operation *op) {
  if (!isa<LimitOp>(op))
    return false;
  while (op->hasOneUse() && isa<ProjectOp, FilterOp>(*op->user_begin()))
    op = *op->user_begin();
  return !llvm::all_of(op->getUsers(),
                       llvm::IsaPred<SortOp, AggregateOp, JoinOp>);
}

Value pickedRows(Match &, Operation *op) {
  std::optional<Pick> pick = isPlainRelation(op) ? pickOf(op) : std::nullopt;
  return pick ? beneathProjection(pick->rows) : Value();
}

Attribute firstRowAsExtreme(Match &match, Operation *op) {
  constexpr size_t mostColumns = 32;
  Value table = pickedRows(match, op);
  if (!table || !tableScanOf(table) || !schemaOf(table).getTime() ||
      hasOrderedReader(op))
    return {};
  Pick pick = *pickOf(op);
  DenseSet<ColumnAttr> read = columnsReadFrom(op);
  auto project = pick.rows.getDefiningOp<ProjectOp>();
  if (pick.keys.empty() || pick.order.empty() || read.size() > mostColumns ||
      (project && canFail(project)))
    return {};
  MLIRContext *context = match.getContext();
  SchemaType row = schemaOf(pick.rows);
  auto valueOf = [&](ColumnAttr column) {
    return isOrdered(row.lookup(column))
               ? overUnprojected(pick.rows, makeColumn(column))
               : nullptr;
  };
  ColumnAttr time = schemaOf(table).getTime();
  bool isBounded =
      table.getDefiningOp<TimeRangeOp>() ||
      llvm::is_contained(columnsReadBy(tableScanOf(table).getPredicateAttr()),
                         time);
  if (!isBounded && valueOf(pick.order[0].getColumn()) != makeColumn(time))
    return {};
  bool takesGreatest = pick.order[0].getDescending();
  Packed packed(schemaOf(table));
  for (SortKeyAttr key : pick.order) {
    ExprAttr value = valueOf(key.getColumn());
    if (!value || key.getDescending() != takesGreatest)
      return {};
    if (row.getField(key.getColumn()).getNullable())
      packed.addPreference(key.getNullsFirst() ? isNull(value)
                                               : makeNot(isNull(value)),
                           takesGreatest);
    packed.add(value);
  }
  DenseMap<ColumnAttr, size_t> places;
  for (ColumnAttr column : row.getColumns()) {
    if (!read.contains(column) || llvm::is_contained(pick.keys, column))
      continue;
    if (!valueOf(column))
      return {};
    places[column] = packed.add(valueOf(column));
  }

  Grouping grouping(context);
  ExprAttr best =
      grouping.measure(takesGreatest ? "max" : "min", packed.pack());
  for (FieldAttr field : row.getFields()) {
    ColumnAttr column = field.getColumn();
    ExprAttr result = makeCast(makeNull(context), field.getType());
    if (llvm::is_contained(pick.keys, column))
      result =
          grouping.key(overUnprojected(pick.rows, makeColumn(column)), column);
    else if (places.contains(column))
      result = packed.unpack(best, places[column]);
    grouping.addResult(column, result);
  }
  return grouping.toAttribute();
}

} // namespace

std::vector<Native> latestRowNatives() {
  using enum Native::Kind;
  return {
      define("WithExtremePairs", Constraint, withExtremePairs),
      define("PickedRows", Constraint, pickedRows),
      define("FirstRowAsExtreme", Constraint, firstRowAsExtreme),
  };
}

} // namespace asap
