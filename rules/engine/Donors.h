// Finds donors: aggregates or builds over more rows or finer groups, from which
// another can be computed by a slice or a rollup.

#ifndef ASAP_RULES_ENGINE_DONORS_H
#define ASAP_RULES_ENGINE_DONORS_H

#include "rules/engine/Lineage.h"
#include "rules/engine/OpGraphCache.h"
#include "rules/engine/Reads.h"
#include <deque>

namespace asap {

/// Covers only the ops that queries ask for, not the donors that rules add.
class Donors {
public:
  explicit Donors(const OpGraphCache &opGraph);

  struct Member {
    mlir::Operation *op;
    Read read;
  };
  struct Group {
    pre::SchemaType rows;
    bool rollsUp = false;
    /// These cannot become keys.
    llvm::ArrayRef<pre::ColumnAttr> items;
    llvm::SmallVector<Member, 2> members;
  };

  /// Null if `op` takes no part.
  const Group *groupOf(mlir::Operation *op) const;
  Read readOf(mlir::Operation *op) const { return places.at(op).read; }

  /// A few of the forms that serve `op`: the narrowest that the workload
  /// computes, the narrowest that it does not, and the widest.
  llvm::ArrayRef<Read> of(mlir::Operation *op);

  /// The sizes of the family of `build` that are built from the same source,
  /// whatever their rows, keys and windows.
  llvm::ArrayRef<FamilyAttr> sizesBeside(SummaryAggOp build) const;

  /// The existing value with this `Lineage` shape and scan condition, or null.
  mlir::Value find(mlir::Attribute shape, pre::ExprAttr condition) const {
    return values.lookup({shape, condition});
  }

private:
  using Key = std::pair<mlir::Attribute, mlir::Attribute>;
  struct Pool : Group {
    /// Narrowest first. Filled on first use.
    std::vector<Read> computed, common;
    llvm::DenseMap<std::pair<const Picks *, mlir::Attribute>,
                   llvm::SmallVector<Read, 2>>
        picked;
  };
  struct Place {
    Pool *pool;
    Read read;
    Key sizes;
  };

  void add(mlir::Operation *op, pre::ReductionAttr keys, mlir::Attribute what,
           bool rollsUp);
  const Picks *picksOf(pre::ExprAttr condition, pre::SchemaType rows);
  void fill(Pool &pool);

  std::deque<Pool> pools;
  llvm::DenseMap<Key, Pool *> poolsByKey;
  llvm::DenseMap<mlir::Operation *, Place> places;
  llvm::DenseMap<Key, mlir::Value> values;
  llvm::DenseMap<Key, llvm::SmallSetVector<FamilyAttr, 2>> sizes;
  llvm::DenseMap<std::pair<mlir::Attribute, mlir::Type>, std::unique_ptr<Picks>>
      picks;
};

} // namespace asap

#endif // ASAP_RULES_ENGINE_DONORS_H
