#include "rules/engine/OpGraphCache.h"

#include "dialects/pre/Ops.h"

using namespace mlir;

namespace asap {

OpGraphCache::OpGraphCache(ModuleOp module) : module(module) {
  for (Operation &op : *module.getBody()) {
    order.push_back(idOf(&op));
    readStaleInputs();
  }
  added.clear();
}

OpGraphCache::Id OpGraphCache::idOf(Operation *op) {
  auto [found, isNew] = ids.try_emplace(op, entries.size());
  if (isNew) {
    entries.push_back({op, op->getName(), {}, isOperator(op)});
    added.push_back(found->second);
    stale.push_back(found->second);
  }
  return found->second;
}

std::optional<OpGraphCache::Id> OpGraphCache::find(Operation *op) const {
  auto found = ids.find(op);
  return found == ids.end() ? std::nullopt : std::optional(found->second);
}

void OpGraphCache::noteChanged(Operation *op) {
  Id id = idOf(op);
  if (!std::exchange(entries[id].isStale, true))
    stale.push_back(id);
}

void OpGraphCache::noteErased(Operation *op) {
  if (std::optional<Id> id = find(op)) {
    entries[*id].op = nullptr;
    ids.erase(op);
  }
}

void OpGraphCache::readStaleInputs() {
  while (!stale.empty()) {
    Id id = stale.back();
    stale.pop_back();
    SmallVector<Id, 2> inputs;
    if (Operation *op = entries[id].op)
      for (Value input : op->getOperands())
        inputs.push_back(idOf(input.getDefiningOp()));
    entries[id].inputs = std::move(inputs);
    entries[id].isStale = false;
  }
}

std::vector<OpGraphCache::Id>
OpGraphCache::inputsFirst(ArrayRef<Id> roots) const {
  std::vector<Id> sorted;
  std::vector<bool> seen(size());
  SmallVector<std::pair<Id, unsigned>> path;
  auto open = [&](Id id) {
    if (!seen[id])
      path.emplace_back(id, 0);
    seen[id] = true;
  };
  for (Id root : roots)
    for (open(root); !path.empty();) {
      auto &[id, next] = path.back();
      if (next < entries[id].inputs.size())
        open(entries[id].inputs[next++]);
      else
        sorted.push_back(path.pop_back_val().first);
    }
  return sorted;
}

/// Most ops are in their place already, and are not touched.
void OpGraphCache::moveInto(std::vector<Id> wanted) {
  std::vector<bool> moved(size());
  auto next = order.begin();
  for (Id id : wanted) {
    next = std::find_if(next, order.end(), [&](Id other) {
      return entries[other].op && !moved[other];
    });
    moved[id] = true;
    if (next == order.end())
      entries[id].op->moveBefore(module.getBody(), module.getBody()->end());
    else if (*next != id)
      entries[id].op->moveBefore(entries[*next].op);
  }
  order = std::move(wanted);
  added.clear();
}

void OpGraphCache::sortAndSweep(RewriterBase &rewriter,
                                const DenseSet<Operation *> &keep) {
  readStaleInputs();
  std::vector<bool> isKept(size());
  for (Operation *op : keep)
    isKept[ids.at(op)] = true;
  std::vector<Id> all = order;
  llvm::append_range(all, added);
  std::erase_if(all, [&](Id id) { return !entries[id].op; });
  std::vector<Id> roots, queries, kept;
  for (Id id : all)
    if (!entries[id].isOperator)
      (is<pre::QueryOp>(id) ? queries : roots).push_back(id);
    else if (isKept[id])
      kept.push_back(id);
  llvm::append_range(roots, queries);
  llvm::append_range(roots, kept);
  std::vector<Id> wanted = inputsFirst(roots);

  std::vector<bool> isWanted(size());
  for (Id id : wanted)
    isWanted[id] = true;
  std::vector<Operation *> dead;
  for (Id id : all)
    if (!isWanted[id])
      dead.push_back(entries[id].op);
  for (Operation *op : dead)
    op->dropAllReferences();
  for (Operation *op : dead) {
    noteErased(op);
    rewriter.eraseOp(op);
  }
  moveInto(std::move(wanted));
}

} // namespace asap
