#include "tools/server/state/Matching.h"

#include "dialects/pre/Expr.h"
#include "tools/runtime/compile/Expressions.h"

using namespace mlir;

namespace asap::server {

using pre::ExprAttr, pre::ExprKind;

/// What an op computes from its inputs, but for a scan's condition.
static std::tuple<OperationName, Attribute, unsigned> outlineOf(Operation *op) {
  auto scan = dyn_cast<pre::ScanOp>(op);
  return {op->getName(),
          scan ? scan.getSourceAttr() : op->getPropertiesAsAttribute(),
          op->getNumOperands()};
}

size_t shapeOf(Value value) {
  Operation *op = value.getDefiningOp();
  llvm::hash_code hash = llvm::hash_value(outlineOf(op));
  for (Value input : op->getOperands())
    hash = llvm::hash_combine(hash, shapeOf(input));
  // A DenseMap reserves the greatest keys.
  return size_t(hash) >> 1;
}

static bool bind(Operation *planned, Operation *requested, Binding &binding) {
  if (outlineOf(planned) != outlineOf(requested))
    return false;
  if (auto scan = dyn_cast<pre::ScanOp>(planned)) {
    ExprAttr condition = cast<pre::ScanOp>(requested).getPredicateAttr();
    return binding.try_emplace(keyOf(scan), condition).first->second ==
           condition;
  }
  return llvm::all_of_zip(
      planned->getOperands(), requested->getOperands(), [&](Value a, Value b) {
        return bind(a.getDefiningOp(), b.getDefiningOp(), binding);
      });
}

std::optional<Binding> match(Value planned, Value requested) {
  Binding binding;
  if (!bind(planned.getDefiningOp(), requested.getDefiningOp(), binding))
    return std::nullopt;
  return binding;
}

/// Whether `term` lists a label's values, and `other` reads only that label and
/// holds for each, as `job="a"` and `job=~"a|b"` do.
static bool implies(ExprAttr term, ExprAttr other) {
  if (term.getKind() != ExprKind::In && !pre::isEquality(term))
    return false;
  pre::ColumnAttr label = term.getOperands()[0].asColumn();
  if (!label || pre::anyPart(other, [&](ExprAttr part) {
        return part.asColumn() && part.asColumn() != label;
      }))
    return false;
  runtime::LabelTest test = runtime::compileTest(other);
  return llvm::all_of(term.getOperands().drop_front(), [&](ExprAttr value) {
    LabelSet labels;
    if (value.asText())
      runtime::setLabel(labels, label.getName(), value.asText().strref());
    return value.asText() && test(labels);
  });
}

std::optional<ExprAttr> within(ExprAttr narrow, ExprAttr wide) {
  SmallVector<ExprAttr> terms = pre::conjunctsOf(narrow);
  for (ExprAttr needed : pre::conjunctsOf(wide)) {
    if (llvm::none_of(terms, [&](ExprAttr term) {
          return term == needed || implies(term, needed);
        }))
      return std::nullopt;
    terms.push_back(needed);
  }
  return pre::makeAnd(terms);
}

} // namespace asap::server
