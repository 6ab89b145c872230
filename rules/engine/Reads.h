// Which rows a computation reads and how it groups them, in a form that is
// quick to compare. Coverage checks any candidate that this suggests.

#ifndef ASAP_RULES_ENGINE_READS_H
#define ASAP_RULES_ENGINE_READS_H

#include "dialects/asap/Ops.h"
#include "dialects/asap/coverage/ValueSet.h"

namespace asap {

/// The condition of a scan.
class Picks {
public:
  /// `condition` is null for every row.
  Picks(pre::ExprAttr condition, pre::SchemaType rows);

  /// Whether every row that meets this meets `other`. False if unsure.
  bool implies(const Picks &other) const;
  /// What `subject` may be, or null if nothing here tests it.
  const ValueSet *valuesOf(pre::ExprAttr subject) const;

  struct Tested {
    pre::ExprAttr subject;
    ValueSet values, all;
  };

  pre::ExprAttr condition;
  llvm::SmallVector<pre::ExprAttr, 2> terms;
  /// What the simple terms allow.
  llvm::SmallVector<Tested, 2> tested;
  /// The other terms.
  llvm::SmallVector<pre::ExprAttr, 1> opaque;
  /// A sort key that does not depend on the order of the queries.
  std::string text;
};

struct Read {
  const Picks *picks;
  pre::ReductionAttr keys;
  bool operator==(const Read &) const = default;

  /// Whether `reader` can be computed by slicing this on its keys, and perhaps
  /// rolling it up. The relation has no cycles.
  bool serves(const Read &reader, pre::SchemaType rows) const;
};

/// Whether each group of `finer` lies within one of `coarser`.
bool isAtLeastAsFine(pre::ReductionAttr finer, pre::ReductionAttr coarser);

/// The keys that `reader` would need in order to be sliced from rows that only
/// meet `wider`. Null if that would take a key which is unlikely to have few
/// values.
pre::ReductionAttr keysToSlice(const Read &reader, const Picks &wider,
                               pre::SchemaType rows);

/// The terms of `reader` that `wider` lacks.
llvm::SmallVector<pre::ExprAttr> termsBeyond(const Picks &reader,
                                             const Picks &wider);

} // namespace asap

#endif // ASAP_RULES_ENGINE_READS_H
