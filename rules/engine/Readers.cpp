#include "rules/engine/Readers.h"

using namespace mlir;

namespace asap {

Grid Grid::of(pre::QueryOp query) {
  return {query.getEvery().value_or(0), query.getPhase().value_or(0),
          query.getRange().value_or(0), query.getStep().value_or(0),
          query.isPredictable()};
}

static auto readersIn(const OpGraphCache &opGraph) {
  std::vector<SmallVector<pre::QueryOp, 1>> readers(opGraph.size());
  for (OpGraphCache::Id root : opGraph.live()) {
    if (!opGraph.is<pre::QueryOp>(root))
      continue;
    auto query = cast<pre::QueryOp>(opGraph[root].op);
    for (SmallVector<OpGraphCache::Id> work = {root}; !work.empty();) {
      OpGraphCache::Id id = work.pop_back_val();
      if (readers[id].empty() || readers[id].back() != query) {
        readers[id].push_back(query);
        llvm::append_range(work, opGraph[id].inputs);
      }
    }
  }
  return readers;
}

Readers::Readers(ModuleOp module)
    : owned(std::make_unique<OpGraphCache>(module)), opGraph(*owned),
      readers(readersIn(opGraph)) {}

Readers::Readers(const OpGraphCache &opGraph)
    : opGraph(opGraph), readers(readersIn(opGraph)) {}

ArrayRef<pre::QueryOp> Readers::of(Operation *op) const {
  std::optional<OpGraphCache::Id> id = opGraph.find(op);
  // A rule may have built it since.
  return id && *id < readers.size() ? ArrayRef(readers[*id])
                                    : ArrayRef<pre::QueryOp>();
}

} // namespace asap
