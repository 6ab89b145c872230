#include "rules/engine/Readers.h"

using namespace mlir;

namespace asap {

Grid Grid::of(pre::QueryOp query) {
  return {query.getEvery().value_or(0), query.getPhase().value_or(0),
          query.getRange().value_or(0), query.getStep().value_or(0),
          query.isPredictable()};
}

static auto readersIn(const Outline &outline) {
  std::vector<SmallVector<pre::QueryOp, 1>> readers(outline.size());
  for (Outline::Id root : outline.live()) {
    if (!outline.is<pre::QueryOp>(root))
      continue;
    auto query = cast<pre::QueryOp>(outline[root].op);
    for (SmallVector<Outline::Id> work = {root}; !work.empty();) {
      Outline::Id id = work.pop_back_val();
      if (readers[id].empty() || readers[id].back() != query) {
        readers[id].push_back(query);
        llvm::append_range(work, outline[id].inputs);
      }
    }
  }
  return readers;
}

Readers::Readers(ModuleOp module)
    : owned(std::make_unique<Outline>(module)), outline(*owned),
      readers(readersIn(outline)) {}

Readers::Readers(const Outline &outline)
    : outline(outline), readers(readersIn(outline)) {}

ArrayRef<pre::QueryOp> Readers::of(Operation *op) const {
  std::optional<Outline::Id> id = outline.find(op);
  // A rule may have built it since.
  return id && *id < readers.size() ? ArrayRef(readers[*id])
                                    : ArrayRef<pre::QueryOp>();
}

} // namespace asap
