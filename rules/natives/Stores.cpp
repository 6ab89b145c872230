// The natives that say what is worth storing, and what has another algorithm.

#include "dialects/asap/Windows.h"
#include "dialects/pre/Duration.h"
#include "dialects/pre/Served.h"
#include "rules/engine/RecordedPanes.h"
#include "rules/natives/Define.h"

using namespace mlir;

namespace asap {
namespace {

bool isReadRepeatedly(Match &match, Operation *root) {
  return llvm::any_of(match.index().readers().of(root),
                      [](pre::QueryOp query) { return query.getEvery(); });
}

bool hasDisk(Match &match, Operation *root) {
  // A window reads narrower panes by the hundred, which is slow from a file.
  constexpr int64_t narrowestByDefault = msPerHour;
  PanesType panes = panesOf(root->getResult(0));
  const pre::Deployment &facts = match.deployment();
  return match.index().hasDisk() ||
         (panes && panes.getWidth() >= narrowestByDefault && !facts.target &&
          !pre::isRelation(finestPanesOf(root->getResult(0)).getInput()) &&
          facts.model != pre::CostModelKind::Cluster);
}

bool isReadByBatch(Match &match, Operation *root) {
  if (!llvm::is_contained({WindowForm::Tumbling, WindowForm::Exponential},
                          formOf(root->getResult(0))))
    return false;
  const pre::Deployment &facts = match.deployment();
  std::set<Grid> seen;
  for (pre::QueryOp query : match.index().readers().of(root)) {
    Grid grid = Grid::of(query);
    bool canLast = facts.keepsQueryState ||
                   (grid.predictable && facts.arrival != pre::Arrival::AtRest);
    bool isRare = !grid.every || grid.every > msPerHour;
    if ((isRare || !canLast) && (grid.range || !seen.insert(grid).second))
      return true;
  }
  return false;
}

bool hasLastingSteps(Match &match, Operation *root) {
  Value value = root->getResult(0);
  auto repeatsSteps = [&](Operation *user) {
    if (auto query = dyn_cast<pre::QueryOp>(user))
      return query.getEvery() && query.getRange();
    return isa<pre::SubqueryOp>(user) && isReadRepeatedly(match, user);
  };
  return pre::schemaOf(value).getKind() == pre::ResultKind::Instant &&
         !isa<MaterializeOp>(root) &&
         llvm::any_of(value.getUsers(), repeatsSteps) && !whyStepsChange(value);
}

bool isServed(Match &match, Operation *) {
  return pre::isServed(match.deployment());
}

bool canBeAsked(Match &match, Operation *root) {
  if (!isServed(match, root) || !isa<pre::PreDialect>(root->getDialect()))
    return false;
  Value value = root->getResult(0);
  // What a rule has built is no part of a query as written.
  auto isWritten = [&](OpOperand &use) {
    return !isa<ChoiceOp>(use.getOwner()) || use.getOperandNumber() == 0;
  };
  return pre::schemaOf(value).getKind() == pre::ResultKind::Instant
             ? llvm::any_of(value.getUses(), isWritten)
             : !pre::isRelation(value) &&
                   llvm::any_of(value.getUsers(), llvm::IsaPred<pre::QueryOp>);
}

bool picksWithHeap(Match &, pre::AggregateOp root) {
  return !pre::isRelation(root) && root.getMeasure().picksRows() &&
         !root->hasAttr(algorithmAttrName) && isExact(root);
}

Value sorting(Match &match, Operation *pick) {
  pick->setAttr(algorithmAttrName, match.getStringAttr("sort"));
  return pick->getResult(0);
}

Value fromRecordedPanes(Match &, Operation *sum, Attribute width) {
  sum->setAttr(recordedPanesAttrName, width);
  return sum->getResult(0);
}

bool readsRecordedPanes(Match &, Operation *sum) {
  return sum->hasAttr(recordedPanesAttrName);
}

} // namespace

std::vector<Native> storeNatives() {
  using enum Native::Kind;
  return {
      define("IsReadRepeatedly", Constraint, isReadRepeatedly),
      define("HasDisk", Constraint, hasDisk),
      define("IsReadByBatch", Constraint, isReadByBatch),
      define("HasLastingSteps", Constraint, hasLastingSteps),
      define("IsServed", Constraint, isServed),
      define("CanBeAsked", Constraint, canBeAsked),
      define("PicksWithHeap", Constraint, picksWithHeap),
      define("Sorting", Rewrite, sorting),
      define("FromRecordedPanes", Rewrite, fromRecordedPanes),
      define("ReadsRecordedPanes", Constraint, readsRecordedPanes),
  };
}

} // namespace asap
