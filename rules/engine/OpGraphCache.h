// A compact copy of a module's graph: each op's name and inputs. The ops of a
// large module are scattered in memory, so the traversals that follow each
// round of rules use this copy, which fits the CPU's cache.

#ifndef ASAP_RULES_ENGINE_OPGRAPHCACHE_H
#define ASAP_RULES_ENGINE_OPGRAPHCACHE_H

#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/PatternMatch.h"

namespace asap {

/// Whether `op` computes a value, as opposed to describing the workload.
inline bool isOperator(mlir::Operation *op) { return op->getNumResults() == 1; }

/// Shows the module as it was at the last sweep, less the ops erased since.
class OpGraphCache {
public:
  using Id = unsigned;
  struct Entry {
    /// Null once it is erased.
    mlir::Operation *op;
    mlir::OperationName name;
    llvm::SmallVector<Id, 2> inputs;
    bool isOperator;
    /// Whether `inputs` may be out of date.
    bool isStale = true;
  };

  explicit OpGraphCache(mlir::ModuleOp module);

  /// To be called for each op that is new, or whose operands change.
  void noteChanged(mlir::Operation *op);
  /// To be called before `op` is erased.
  void noteErased(mlir::Operation *op);

  /// Sorts topologically, with each operator just before the first query that
  /// reads it. Erases the operators that no query, and no op in `keep`, reads.
  void sortAndSweep(mlir::RewriterBase &rewriter,
                    const llvm::DenseSet<mlir::Operation *> &keep = {});

  /// Every id is less than this.
  size_t size() const { return entries.size(); }
  const Entry &operator[](Id id) const { return entries[id]; }
  std::optional<Id> find(mlir::Operation *op) const;

  /// The ids of the ops that are not erased, in the module's order.
  auto live() const {
    return llvm::make_filter_range(order,
                                   [this](Id id) { return entries[id].op; });
  }
  template <typename Op>
  std::vector<Op> getOps() const {
    std::vector<Op> found;
    for (Id id : live())
      if (is<Op>(id))
        found.push_back(mlir::cast<Op>(entries[id].op));
    return found;
  }
  template <typename Op>
  bool is(Id id) const {
    return entries[id].name.getTypeID() == mlir::TypeID::get<Op>();
  }

private:
  Id idOf(mlir::Operation *op);
  void readStaleInputs();
  std::vector<Id> inputsFirst(llvm::ArrayRef<Id> roots) const;
  void moveInto(std::vector<Id> wanted);

  mlir::ModuleOp module;
  std::vector<Entry> entries;
  llvm::DenseMap<mlir::Operation *, Id> ids;
  /// The ops that have a known place in the block, and those added since.
  std::vector<Id> order, added;
  std::vector<Id> stale;
};

} // namespace asap

#endif // ASAP_RULES_ENGINE_OPGRAPHCACHE_H
