#include "rules/natives/Splitter.h"

#include "dialects/catalog/Functions.h"
#include "dialects/pre/TableFacts.h"
#include "rules/natives/Moments.h"

using namespace mlir;
using namespace asap::pre;

namespace asap {

using enum BinaryOperator;

static SchemaType allColumnsOf(Operation *op) {
  SmallVector<FieldAttr> fields(schemaOf(op->getResult(0)).getFields());
  if (isa<JoinOp>(op))
    for (Value side : op->getOperands())
      llvm::append_range(fields, schemaOf(side).getFields());
  return SchemaType::getRelation(op->getContext(), fields);
}

Splitter::Splitter(OpOperand &input)
    : input(input), context(input.get().getContext()),
      own(schemaOf(input.get())), row(allColumnsOf(input.getOwner())),
      lower(context, "asap.part"), upper(context) {
  using enum JoinKind;
  auto written = input.getOwner()->getAttrOfType<ExprAttr>("predicate");
  // An engine may move the condition beneath the grouping, and before the terms
  // that keep it from failing.
  isPossible = !written || !canFail(written, row);
  auto join = dyn_cast<JoinOp>(input.getOwner());
  if (!join) {
    condition = overKeys(written, /*onlyColumns=*/true);
    return;
  }
  condition =
      makeAnd(llvm::map_to_vector(conjunctsOf(written), [&](ExprAttr term) {
        return joinTermOverKeys(term);
      }));
  isPadded = join.getKind() == Full ||
             join.getKind() == (input.getOperandNumber() == 0 ? Right : Left);
}

bool Splitter::readsInput(ExprAttr expr) const {
  return llvm::any_of(columnsReadBy(expr), [&](ColumnAttr column) {
    return bool(own.getField(column));
  });
}

bool Splitter::isNullOnPadding(ExprAttr expr, bool isFilter) const {
  ArrayRef<ExprAttr> parts = expr.getOperands();
  if (isFilter && expr.getKind() == ExprKind::Not &&
      isCall(parts[0], "is_null"))
    return isNullOnPadding(parts[0].getOperands()[0], /*isFilter=*/false);
  bool passesNull =
      expr.getKind() == ExprKind::Call
          ? catalog::function(expr.getFunction()).sql.nulls ==
                catalog::SqlSignature::IfAny
          : expr.getKind() != ExprKind::And && expr.getKind() != ExprKind::Or;
  return expr.asColumn() || (passesNull && !isCall(expr, "pair") &&
                             llvm::any_of(parts, [&](ExprAttr part) {
                               return isNullOnPadding(part, /*isFilter=*/false);
                             }));
}

bool Splitter::isLocal(ExprAttr expr) const {
  return readsInput(expr) && typeIn(expr, own) && !canFail(expr, own) &&
         !readsClock(expr) &&
         (!isPadded || isNullOnPadding(expr, /*isFilter=*/false));
}

ExprAttr Splitter::key(ExprAttr local) {
  return lower.key(overUnprojected(input.get(), local), local.asColumn());
}

ExprAttr Splitter::overKeys(ExprAttr expr, bool onlyColumns) {
  return replaceParts(expr, [&](ExprAttr part) -> ExprAttr {
    if ((onlyColumns && !part.asColumn()) || !isLocal(part))
      return {};
    // Without a fact, a key may have as many values as there are rows.
    if (isPlainKeyType(typeIn(part, own)) && !findUncounted(input.get(), part))
      return key(part);
    isPossible &= !part.asColumn();
    return {};
  });
}

ExprAttr Splitter::joinTermOverKeys(ExprAttr term) {
  if (!isEquality(term))
    return overKeys(term, /*onlyColumns=*/true);
  Value other = input.getOwner()->getOperand(1 - input.getOperandNumber());
  ExprAttr mine = term.getOperands()[0], theirs = term.getOperands()[1];
  if (!readsInput(mine))
    std::swap(mine, theirs);
  if (readsInput(theirs) || columnsReadBy(theirs).empty())
    return overKeys(term, /*onlyColumns=*/true);
  // The other side has a row for each value of a foreign key.
  if (mine.asColumn() && isPlainKeyType(typeIn(mine, own)) &&
      theirs.asColumn() && joinableValues(other, theirs.asColumn())) {
    key(mine);
    return term;
  }
  return overKeys(term);
}

ExprAttr Splitter::partial(StringRef name, ArrayRef<ExprAttr> arguments) {
  auto restate = [&](ExprAttr expr) {
    ExprAttr restated = overUnprojected(input.get(), expr);
    isPossible &= !expr || restated;
    return restated;
  };
  return lower.measure(name, llvm::map_to_vector(arguments, restate),
                       restate(localFilter));
}

ExprAttr Splitter::rowsInGroup() {
  ExprAttr count = partial("count", {});
  if (localFilter)
    return makeCall(context, "nullif", {count, makeInteger(context, 0)});
  return isPadded
             ? makeCall(context, "coalesce", {count, makeInteger(context, 1)})
             : count;
}

ExprAttr Splitter::summedProduct(ExprAttr local, ExprAttr factor) {
  ExprAttr product = makeBinary(Mul, partial("sum", local), factor);
  if (!isa<FloatType>(typeIn(factor, row)))
    return product;
  // An infinite factor gives NaN if any value is 0, or their signs differ.
  ExprAttr isFinite =
      makeBinary(Eq, makeBinary(Sub, factor, factor), makeInteger(context, 0));
  ExprAttr ends =
      makeBinary(Add, makeBinary(Mul, partial("min", local), factor),
                 makeBinary(Mul, partial("max", local), factor));
  return makeCall(context, "case", {isFinite, product, ends});
}

ExprAttr Splitter::summed(ExprAttr expr) {
  Type type = typeIn(expr, row);
  if (isLocal(expr))
    return partial("sum", expr);
  if (isa<NullType>(type))
    return expr;
  // Each row's value is rounded to a single float, which its sum is not.
  isPossible &= !type.isF32();
  auto parts = llvm::to_vector(expr.getOperands());
  if (isCall(expr, "case")) {
    for (auto [index, part] : llvm::enumerate(parts))
      part = index % 2 || index + 1 == parts.size() ? summed(part)
                                                    : overKeys(part);
    return makeCall(context, "case", parts);
  }
  if (isBinary(expr, Mul) && !canFail(expr, row))
    for (int side : {0, 1})
      if (isLocal(parts[side]) && !readsInput(parts[1 - side]))
        return summedProduct(parts[side], parts[1 - side]);
  Type wide = typeOfStatistic("sum", type).type;
  return makeBinary(Mul, converted(overKeys(expr), type, wide), rowsInGroup());
}

ExprAttr Splitter::counted(ExprAttr expr) {
  if (!expr)
    return rowsInGroup();
  if (isLocal(expr))
    return partial("count", expr);
  auto parts = llvm::to_vector(expr.getOperands());
  ExprAttr null = makeNull(context);
  auto unlessNull = [&](ExprAttr tested, ExprAttr count) {
    return makeCall(context, "case",
                    {makeCall(context, "is_null", tested), null, count});
  };
  if (isBinary(expr, Mul) && !canFail(expr, row))
    for (int side : {0, 1})
      if (isLocal(parts[side]) && !readsInput(parts[1 - side]))
        return unlessNull(parts[1 - side], partial("count", parts[side]));
  return unlessNull(overKeys(expr), rowsInGroup());
}

static bool ignoresRepeats(MeasureAttr measure) {
  return measure.getDistinct() || llvm::is_contained({"cardinality", "bool_and",
                                                      "bool_or", "min", "max"},
                                                     measure.getName());
}

static bool isExtreme(MeasureAttr measure) {
  return measure.getName() == "min" || measure.getName() == "max";
}

ExprAttr Splitter::combined(MeasureAttr measure, ExprAttr filter) {
  StringRef name = measure.getName();
  ArrayRef<ExprAttr> arguments = measure.getArguments();
  ExprAttr value = arguments.empty() ? nullptr : arguments[0];
  if (isExtreme(measure) && isLocal(value))
    return upper.measure(name, partial(name, value), filter);
  if (ignoresRepeats(measure))
    return upper.measure(MeasureAttr::get(
        context, name,
        llvm::map_to_vector(arguments,
                            [&](ExprAttr each) { return overKeys(each); }),
        measure.getDistinct(), filter, ColumnAttr()));
  auto count = [&] {
    ExprAttr total = upper.measure("sum", counted(value), filter);
    return makeCast(
        makeCall(context, "coalesce", {total, makeInteger(context, 0)}),
        IntegerType::get(context, 64));
  };
  if (name == "count")
    return count();
  Type type = value ? typeIn(value, row) : nullptr;
  if (!type || !isNumeric(type) ||
      (name != "sum" && (name != "avg" || !hasMeanFromSum(type))))
    return {};
  ExprAttr sum = upper.measure("sum", summed(value), filter);
  return name == "sum"
             ? sum
             : meanOf(sum, typeOfStatistic("sum", type).type, count());
}

void Splitter::addAggregate(AggregateOp aggregate) {
  for (ColumnAttr name : aggregate.getReduction().getKeys()) {
    ExprAttr expr = overUnprojected(aggregate.getInput(), makeColumn(name));
    if (expr)
      expr = isLocal(expr) ? key(expr) : overKeys(expr);
    upper.addResult(name, upper.key(expr, name));
  }
  SmallVector<MeasureAttr> measures;
  for (auto written : aggregate.getMeasures().getAsRange<MeasureAttr>())
    if (!measures.emplace_back(overUnprojected(aggregate, written))) {
      isPossible = false;
      return;
    }

  // Unlike a key, a lower measure's filter may depend on the time of the run.
  auto staysBelow = [&](ExprAttr term) {
    return typeIn(term, own) && readsInput(term) &&
           (!isPadded || isNullOnPadding(term, /*isFilter=*/true));
  };
  // If one filter needs a key, they all get one, so that none splits another.
  bool filtersBelow = llvm::all_of(measures, [&](MeasureAttr measure) {
    bool hasPartial =
        !ignoresRepeats(measure) ||
        (isExtreme(measure) && isLocal(measure.getArguments()[0]));
    return llvm::all_of(conjunctsOf(measure.getFilter()), [&](ExprAttr term) {
      if (canFail(term, row))
        return false;
      return !readsInput(term) || (hasPartial && staysBelow(term));
    });
  });
  for (auto [measure, written] :
       llvm::zip(measures, aggregate.getMeasures().getAsRange<MeasureAttr>())) {
    SmallVector<ExprAttr> below, above;
    for (ExprAttr term : conjunctsOf(measure.getFilter())) {
      if (filtersBelow && readsInput(term))
        below.push_back(term);
      else
        above.push_back(overKeys(term, /*onlyColumns=*/!isLocal(term)));
    }
    localFilter = makeAnd(below);
    upper.addResult(written.getOutput(), combined(measure, makeAnd(above)));
  }
  localFilter = {};
}

DictionaryAttr Splitter::toAttribute() {
  if (!lower.hasMeasures())
    partial("count", {});
  DictionaryAttr below = lower.toAttribute(), above = upper.toAttribute();
  // With no keys there would be a group even where there are no rows.
  if (!isPossible || !below || !above || !lower.hasKeys())
    return {};
  Builder builder(context);
  return builder.getDictionaryAttr(
      {{"lower", below},
       {"upper", above},
       {"condition", condition ? condition : makeBool(context, true)},
       {"input", builder.getI64IntegerAttr(input.getOperandNumber())}});
}

} // namespace asap
