#include "passes/select/objective/Fingerprints.h"

#include "dialects/asap/Ops.h"
#include "rules/engine/OpGraphCache.h"
#include "llvm/ADT/StableHashing.h"
#include "llvm/Support/ScopedPrinter.h"

using namespace mlir;

namespace asap {

Fingerprints::Fingerprints(ModuleOp memo) {
  // MLIR's own hashes are of addresses, so attributes are hashed as text.
  DenseMap<Attribute, uint64_t> printed = {{nullptr, 0}};
  auto hashOf = [&](Attribute attribute) {
    auto [entry, isNew] = printed.try_emplace(attribute);
    if (isNew)
      entry->second = llvm::xxh3_64bits(llvm::to_string(attribute));
    return entry->second;
  };
  SmallVector<uint64_t> parts;
  for (Operation &op : memo.getOps()) {
    if (!isOperator(&op))
      continue;
    parts = {hashOf(op.getName().getIdentifier())};
    // Candidates are listed in the order in which rules came upon them.
    if (auto choice = dyn_cast<ChoiceOp>(op)) {
      parts.append({hashOf(choice.getBudgetAttr()),
                    of(choice.getInput().getDefiningOp())});
    } else {
      for (StringAttr name : op.getName().getAttributeNames())
        parts.push_back(hashOf(op.getAttr(name)));
      for (Value input : op.getOperands())
        parts.push_back(of(input.getDefiningOp()));
    }
    hashes[&op] = llvm::stable_hash_combine(parts);
  }
}

} // namespace asap
