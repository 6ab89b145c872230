#include "dialects/asap/Windows.h"
#include "rules/natives/Define.h"

using namespace mlir;

namespace asap {
namespace {

Value earlierTwin(Match &match, Operation *root) {
  Operation *twin = match.index().earlierTwin(root);
  return twin ? twin->getResult(0) : Value();
}

bool isSharedWork(Match &match, Operation *root) {
  // Samples and a table's windows are views, and panes have rules of their own.
  Value value = root->getResult(0);
  auto window = dyn_cast<pre::TimeRangeOp>(root);
  if (isa<pre::ScanOp, pre::TimeShiftOp, MaterializeOp>(root) ||
      panesOf(value) || (window && pre::isRelation(window)))
    return false;
  // A state that omits samples may have no reader but its estimates.
  if (llvm::any_of(value.getUsers(), llvm::IsaPred<PanesOp>) ||
      omittedShareOf(value) > 0)
    return false;

  const Readers &readers = match.index().readers();
  ArrayRef<pre::QueryOp> queries = readers.of(root);
  std::set<Grid> grids;
  for (pre::QueryOp query : queries)
    grids.insert(Grid::of(query));
  return grids.size() < queries.size() &&
         llvm::any_of(
             value.getUsers(),
             [&](Operation *user) {
               size_t count = readers.of(user).size();
               return count > 0 && count < queries.size();
             });
}

} // namespace

std::vector<Native> sharingNatives() {
  using enum Native::Kind;
  return {
      define("EarlierTwin", Constraint, earlierTwin),
      define("IsSharedWork", Constraint, isSharedWork),
  };
}

} // namespace asap
