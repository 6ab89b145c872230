#include "rules/engine/Order.h"

#include "dialects/asap/Ops.h"

using namespace mlir;

asap::Operators asap::sortAndSweep(ModuleOp module, RewriterBase &rewriter,
                                   const DenseSet<Operation *> &keep,
                                   const Operators &last) {
  std::vector<Operation *> all, declarations, queries, kept;
  for (Operation &op : *module.getBody()) {
    prefetchAhead(last.ops, all.size() - declarations.size() - queries.size());
    all.push_back(&op);
    if (!isOperator(&op))
      (isa<pre::QueryOp>(op) ? queries : declarations).push_back(&op);
    else if (keep.contains(&op))
      kept.push_back(&op);
  }

  std::vector<Operation *> order;
  DenseSet<Operation *> live(all.size());
  Operators operators;
  for (Operation *root : llvm::concat<Operation *>(declarations, queries, kept))
    visitInputsFirst(
        root, [&](Operation *op) { return live.contains(op); },
        [&](Operation *op) {
          prefetchAhead(all, order.size());
          live.insert(op);
          order.push_back(op);
          if (isOperator(op)) {
            operators.ops.push_back(op);
            operators.names.push_back(op->getName());
          }
        });

  std::vector<Operation *> dead;
  llvm::erase_if(all, [&](Operation *op) {
    if (live.contains(op))
      return false;
    dead.push_back(op);
    return true;
  });
  for (Operation *op : dead)
    op->dropAllReferences();
  for (Operation *op : dead)
    rewriter.eraseOp(op);

  // Most ops are in their place already, and are not touched.
  DenseSet<Operation *> moved;
  auto next = all.begin();
  for (Operation *op : order) {
    while (moved.contains(*next))
      ++next;
    if (*next == op) {
      ++next;
    } else {
      op->moveBefore(*next);
      moved.insert(op);
    }
  }
  return operators;
}
