#include "dialects/pre/PickedValues.h"

#include "dialects/pre/Definitions.h"
#include "dialects/pre/Expr.h"

using namespace mlir;

namespace asap::pre {

ColumnAttr columnPickedBy(ExprAttr term) {
  SmallVector<ColumnAttr> columns = columnsReadBy(term);
  auto isTest = [](ExprAttr test) {
    return (test.getKind() == ExprKind::In || isEquality(test)) &&
           llvm::any_of(test.getOperands(),
                        [](ExprAttr side) { return side.asColumn(); });
  };
  bool picks = term.getKind() == ExprKind::Or
                   ? llvm::all_of(term.getOperands(), isTest)
                   : isTest(term);
  return picks && columns.size() == 1 ? columns[0] : nullptr;
}

size_t otherValuesPicked(ExprAttr term, ScanOp own, size_t enough) {
  ColumnAttr column = columnPickedBy(term);
  llvm::SmallDenseSet<ExprAttr> others;
  for (auto scan : own->getBlock()->getOps<ScanOp>()) {
    if (!column || others.size() >= enough)
      break;
    if (scan.getSourceAttr() == own.getSourceAttr())
      for (ExprAttr other : conjunctsOf(scan.getPredicateAttr()))
        if (other != term && columnPickedBy(other) == column)
          others.insert(other);
  }
  return others.size();
}

} // namespace asap::pre
