#include "dialects/asap/Items.h"

#include "dialects/pre/Expr.h"
#include "dialects/pre/SqlTypes.h"
#include "dialects/pre/SqlUuid.h"

using namespace mlir;

namespace asap {

std::optional<std::string> whyNotItems(pre::SchemaType rows,
                                       ArrayRef<pre::ColumnAttr> columns) {
  for (pre::ColumnAttr column : columns) {
    Type type = rows.lookup(column);
    if (!pre::isNumeric(type) && !type.isInteger(1) &&
        !isa<pre::TextType, pre::UuidType, pre::DateType, pre::TimestampType>(
            type))
      return "a summary cannot tell values of '" + pre::toString(column) +
             "' apart, since it is " + pre::spellType(type);
  }
  return std::nullopt;
}

bool suitsGrouping(const Family &family, pre::SchemaType rows,
                   pre::ReductionAttr keys) {
  if (!family.holdsAllGroups() || keys.getKind() == pre::ReductionKind::Without)
    return true;
  return !keys.getKeys().empty() && !whyNotItems(rows, keys.getKeys());
}

static pre::ScanOp scanBeneath(Value rows) {
  if (auto window = rows.getDefiningOp<pre::TimeRangeOp>())
    rows = window.getInput();
  return rows.getDefiningOp<pre::ScanOp>();
}

pre::ColumnAttr lookedUpIn(pre::ExprAttr term) {
  return term && term.getKind() == pre::ExprKind::Binary &&
                 term.getOperator() == pre::BinaryOperator::Eq &&
                 term.getOperands()[1].isConstant()
             ? term.getOperands()[0].asColumn()
             : nullptr;
}

SmallVector<pre::ExprAttr> lookupsOf(pre::AggregateOp count) {
  if (!pre::isRelation(count) || count.getMeasures().size() != 1 ||
      count.getMeasure().getName() != "count" ||
      !count.getMeasure().getArguments().empty())
    return {};
  ArrayRef<pre::ColumnAttr> keys = count.getReduction().getKeys();
  pre::ScanOp scan = scanBeneath(count.getInput());
  SmallVector<pre::ExprAttr> terms;
  if (pre::ExprAttr filter = count.getMeasure().getFilter())
    terms = {filter};
  else if (keys.empty() && scan)
    terms = pre::conjunctsOf(scan.getPredicateAttr());

  return llvm::filter_to_vector(terms, [&](pre::ExprAttr term) {
    pre::ColumnAttr column = lookedUpIn(term);
    if (!column || llvm::is_contained(keys, column))
      return false;
    // Any other comparison coerces, and may equal several items or none.
    Type type = pre::schemaOf(count.getInput()).lookup(column);
    pre::ExprAttr constant = term.getOperands()[1];
    return constant.asText() ? isa<pre::TextType>(type)
                             : constant.asInteger() && type.isInteger(64);
  });
}

Value withoutTerm(OpBuilder &builder, Value rows, pre::ExprAttr term) {
  pre::ScanOp scan = scanBeneath(rows);
  auto terms =
      pre::conjunctsOf(scan ? scan.getPredicateAttr() : pre::ExprAttr());
  if (!llvm::is_contained(terms, term))
    return rows;
  llvm::erase(terms, term);
  auto wider = cast<pre::ScanOp>(builder.clone(*scan));
  wider.setPredicateAttr(pre::makeAnd(terms));
  if (rows == scan.getResult())
    return wider;
  Operation *window = builder.clone(*rows.getDefiningOp());
  window->setOperand(0, wider);
  return window->getResult(0);
}

} // namespace asap
