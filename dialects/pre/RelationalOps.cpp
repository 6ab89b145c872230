// Each operator that only relations have: its schema, its checks and its
// answers to `Interfaces.td`.

#include "dialects/pre/Estimator.h"
#include "dialects/pre/Expr.h"
#include "dialects/pre/Relations.h"
#include "dialects/pre/Syntax.h"
#include "dialects/pre/TableFacts.h"

using namespace mlir;
using namespace asap;
using namespace asap::pre;

static ArrayAttr keyOf(MLIRContext *context, ArrayRef<ColumnAttr> columns) {
  return ArrayAttr::get(context, SmallVector<Attribute>(columns));
}

static SchemaType withKey(SchemaType schema, ArrayRef<ColumnAttr> key) {
  SmallVector<ArrayAttr> keys(schema.getKeys());
  keys.push_back(keyOf(schema.getContext(), key));
  return SchemaType::getRelation(schema.getContext(), schema.getFields(),
                                 schema.getTime(), keys);
}

static SchemaType withField(SchemaType schema, FieldAttr field) {
  SmallVector<FieldAttr> fields(schema.getFields());
  fields.push_back(field);
  return SchemaType::getRelation(schema.getContext(), fields, schema.getTime(),
                                 schema.getKeys());
}

static LogicalResult expectRelations(Operation *op) {
  return expectKind(op, op->getOperands(), ResultKind::Relation);
}

/// The type that all of a column's values have in common.
static Typed typeOfValues(ArrayAttr rows, size_t column) {
  SqlType common{NullType::get(rows.getContext()), false};
  for (auto row : rows.getAsRange<ArrayAttr>()) {
    if (column >= row.size())
      continue;
    Typed value = sqlTypeOf(cast<ExprAttr>(row[column]), {});
    if (!value)
      return value;
    Type wider = commonType(common.type, value->type);
    if (!wider)
      return tl::unexpected("cannot mix " + spellType(common.type) + " with " +
                            spellType(value->type));
    common = {wider, common.nullable || value->nullable};
  }
  return common;
}

SchemaType ValuesOp::deriveSchema(MLIRContext *context, Adaptor op) {
  SmallVector<FieldAttr> fields;
  for (ColumnAttr column : columnsIn(op.getColumns()))
    fields.push_back(
        fieldOf(column, typeOfValues(op.getRows(), fields.size())));
  SchemaType schema = SchemaType::getRelation(context, fields);
  return op.getRows().size() <= 1 ? withKey(schema, {}) : schema;
}

LogicalResult ValuesOp::verify() {
  for (auto row : getRows().getAsRange<ArrayAttr>())
    if (row.size() != getColumns().size())
      return emitOpError("needs ")
             << getColumns().size() << " values in each row, found "
             << row.size();
  for (size_t column = 0; column < getColumns().size(); ++column)
    if (failed(expectTyped(*this, typeOfValues(getRows(), column))))
      return failure();
  return expectDistinct(*this, columnsIn(getColumns()));
}

void ValuesOp::estimate(Estimate &out, Estimator &) {
  out.count = getRows().size();
}

/// Whether `predicate` equates a whole key of `side` with columns of `other`,
/// so that a row of `other` has at most one match. Types must agree, because a
/// coercion can make two keys equal.
static bool matchesOnce(SchemaType side, SchemaType other, ExprAttr predicate) {
  SmallVector<Attribute> equated;
  for (ExprAttr term : conjunctsOf(predicate)) {
    if (!isEquality(term))
      continue;
    for (int own : {0, 1}) {
      FieldAttr mine = side.getField(term.getOperands()[own].asColumn());
      FieldAttr theirs = other.getField(term.getOperands()[1 - own].asColumn());
      if (mine && theirs && mine.getType() == theirs.getType())
        equated.push_back(mine.getColumn());
    }
  }
  return llvm::any_of(side.getKeys(), [&](ArrayAttr key) {
    return llvm::all_of(key, [&](Attribute column) {
      return llvm::is_contained(equated, column);
    });
  });
}

SchemaType JoinOp::deriveSchema(MLIRContext *context, Adaptor op) {
  using enum JoinKind;
  SchemaType lhs = schemaOf(op.getLhs()), rhs = schemaOf(op.getRhs());
  JoinKind kind = op.getKind();
  if (kind == Mark && op.getMark())
    return withField(
        lhs,
        fieldOf(*op.getMark(), SqlType{IntegerType::get(context, 1), false}));
  if (kind == Semi || kind == Anti || kind == Mark)
    return lhs;

  bool padsLeft = kind == Right || kind == Full;
  bool padsRight = kind == Left || kind == Full || kind == Single;
  SmallVector<FieldAttr> fields;
  for (auto [side, isPadded] :
       {std::pair(lhs, padsLeft), std::pair(rhs, padsRight)})
    for (FieldAttr field : side.getFields())
      fields.push_back(
          fieldOf(field.getColumn(),
                  SqlType{field.getType(), field.getNullable() || isPadded}));

  // A key has no repeats even among NULLs, so padding a side spoils its own.
  SmallVector<ArrayAttr> keys;
  if (!padsLeft &&
      (kind == Single || matchesOnce(rhs, lhs, op.getPredicateAttr())))
    llvm::append_range(keys, lhs.getKeys());
  if (!padsRight && matchesOnce(lhs, rhs, op.getPredicateAttr()))
    llvm::append_range(keys, rhs.getKeys());
  if (keys.empty() && kind != Full && !lhs.getKeys().empty() &&
      !rhs.getKeys().empty()) {
    SmallVector<ColumnAttr> both = columnsIn(lhs.getKeys()[0]);
    both.append(columnsIn(rhs.getKeys()[0]));
    keys.push_back(keyOf(context, both));
  }
  return SchemaType::getRelation(context, fields,
                                 padsLeft ? nullptr : lhs.getTime(), keys);
}

LogicalResult JoinOp::verify() {
  if (failed(expectRelations(*this)))
    return failure();
  if (getMark().has_value() != (getKind() == JoinKind::Mark))
    return emitOpError("takes 'as' if and only if it is a mark join");
  if (getPredicate() && getKind() == JoinKind::Cross)
    return emitOpError("takes no condition as a cross join");

  SchemaType lhs = schemaOf(getLhs()), rhs = schemaOf(getRhs());
  SmallVector<ColumnAttr> columns = lhs.getColumns();
  columns.append(rhs.getColumns());
  if (getMark())
    columns.push_back(*getMark());
  if (failed(expectDistinct(*this, columns)))
    return failure();
  if (!getPredicate())
    return success();
  auto pair = llvm::to_vector(
      llvm::concat<const FieldAttr>(lhs.getFields(), rhs.getFields()));
  return expectTyped(
      *this, typeOfCondition(*getPredicate(),
                             SchemaType::getRelation(getContext(), pair)));
}

namespace {
/// One side of an equality in a join.
struct JoinKey {
  JoinKey(Value side, ColumnAttr column, const Estimator &estimator)
      : rows(estimator.of(side).count) {
    TableColumn origin = tableColumnOf(side, column);
    if (!origin)
      return;
    table = origin.scan;
    const Estimate &scanned = estimator.of(origin.scan);
    rows =
        statedRows(scanned.source).value_or(scanned.count * scanned.readEach);
    values = statedValues(scanned.source, origin.column);
  }

  /// Null if the column is computed.
  Operation *table = nullptr;
  /// Of that table before any condition, or else of the side.
  double rows;
  std::optional<double> values;
};
} // namespace

/// The share of all pairs of rows that meet the join's condition.
static double matchingShare(JoinOp join, const Estimator &estimator) {
  SchemaType left = schemaOf(join.getLhs()), right = schemaOf(join.getRhs());
  // Several equalities between two tables are one key, and not independent.
  llvm::MapVector<std::pair<Operation *, Operation *>, double> shares;
  double share = 1;
  for (ExprAttr term : conjunctsOf(join.getPredicateAttr())) {
    ArrayRef<ExprAttr> sides = term.getOperands();
    bool isSwapped = isEquality(term) && !left.getField(sides[0].asColumn());
    if (!isEquality(term) || !left.getField(sides[isSwapped].asColumn()) ||
        !right.getField(sides[!isSwapped].asColumn())) {
      share *= isEquality(term) ? 0.1 : unknownShare;
      continue;
    }
    JoinKey a(join.getLhs(), sides[isSwapped].asColumn(), estimator),
        b(join.getRhs(), sides[!isSwapped].asColumn(), estimator);
    // The side with fewer keys is taken to have only keys that the other has.
    // With no facts, the smaller table has a row for each.
    double smaller = std::max(1.0, std::min(a.rows, b.rows));
    double values = a.values || b.values
                        ? std::max(a.values.value_or(1), b.values.value_or(1))
                        : smaller;
    auto [both, isFirst] = shares.try_emplace({a.table, b.table}, 1 / values);
    if (!isFirst)
      both->second =
          std::min(both->second, std::max(both->second / values, 1 / smaller));
  }
  for (double own : llvm::make_second_range(shares))
    share *= own;
  return share;
}

static double joinedRows(JoinOp join, const Estimator &estimator) {
  using enum JoinKind;
  const Estimate &left = estimator.of(join.getLhs()),
                 &right = estimator.of(join.getRhs());
  double matches = right.count * matchingShare(join, estimator);
  switch (join.getKind()) {
  case Semi:
    return left.count * std::min(1.0, matches);
  case Anti:
  case Single:
  case Mark:
    return left.count;
  default:
    return std::max(
        {left.count * matches,
         llvm::is_contained({Left, Full}, join.getKind()) ? left.count : 0,
         llvm::is_contained({Right, Full}, join.getKind()) ? right.count : 0});
  }
}

void JoinOp::estimate(Estimate &out, Estimator &estimator) {
  out.count = joinedRows(*this, estimator);
}

std::string JoinOp::describe() {
  return stringifyEnum(getKind()).str() + " join";
}

SchemaType SetOp::deriveSchema(MLIRContext *, Adaptor op) {
  SchemaType rows = stackRelations(op.getOperands(), {});
  return op.getAll() ? rows : withKey(rows, rows.getColumns());
}

LogicalResult SetOp::verify() { return expectStackable(*this); }

std::string SetOp::describe() { return stringifyEnum(getKind()).str(); }

SchemaType DedupOp::deriveSchema(MLIRContext *, Adaptor op) {
  SchemaType input = schemaOf(op.getInput());
  return withKey(input, op.getColumns() ? columnsIn(op.getColumnsAttr())
                                        : input.getColumns());
}

LogicalResult DedupOp::verify() {
  return failure(
      failed(expectRelations(*this)) ||
      failed(expectColumns(*this, getType(), columnsIn(getColumnsAttr()))));
}

LogicalResult LimitOp::verify() {
  return failure(
      failed(expectRelations(*this)) ||
      failed(expectColumns(*this, getType(), columnsIn(getPartitionAttr()))));
}

void LimitOp::estimate(Estimate &out, Estimator &) {
  if (getCount() && !getPartition())
    out.count = std::min(out.count, double(*getCount()));
}

SchemaType WindowOp::deriveSchema(MLIRContext *, Adaptor op) {
  SchemaType input = schemaOf(op.getInput());
  return withField(
      input, fieldOf(op.getFunction().getOutput(),
                     sqlTypeOf(op.getFunction(), input, /*inWindow=*/true)));
}

LogicalResult WindowOp::verify() {
  SchemaType input = schemaOf(getInput());
  SmallVector<ColumnAttr> columns = input.getColumns();
  columns.push_back(getFunction().getOutput());
  if (failed(expectRelations(*this)) ||
      failed(expectDistinct(*this, columns)) ||
      failed(expectTyped(*this,
                         sqlTypeOf(getFunction(), input, /*inWindow=*/true))) ||
      failed(expectColumns(*this, input, columnsIn(getPartition()))) ||
      failed(expectColumns(*this, input, columnsIn(getOrder()))))
    return failure();

  for (ExprAttr offset : {getFrameStartAttr(), getFrameEndAttr()}) {
    if (!offset)
      continue;
    if (!getFrame())
      return emitOpError("takes 'from' and 'to' only with a 'frame'");
    Typed type = sqlTypeOf(offset, {});
    if (failed(expectTyped(*this, type)))
      return failure();
    bool byValue = *getFrame() == FrameUnit::Range;
    if (byValue ? !isNumeric(type->type) && !isa<IntervalType>(type->type)
                : !offset.asInteger())
      return emitOpError("cannot offset a frame of ")
             << stringifyEnum(*getFrame()) << " by '" << toString(offset)
             << "'";
    if (byValue && offset.asInteger() != 0 && getOrder().size() != 1)
      return emitOpError("needs one sort key to offset a range frame");
  }
  return success();
}

std::optional<Lift> WindowOp::lift() {
  Lift result{"window " + toString(getFunction()),
              (*this)->getPropertiesAsAttribute()};
  result.keepOnly(columnsIn(getPartition()));
  return result;
}
