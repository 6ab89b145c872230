// Splits an aggregate in two around the join or filter beneath it. The lower
// one groups one input by all that the ops above need of it, and the upper one
// combines those groups' results.

#ifndef ASAP_RULES_NATIVES_SPLITTER_H
#define ASAP_RULES_NATIVES_SPLITTER_H

#include "rules/natives/Grouping.h"

namespace asap {

/// An expression is "local" if the lower aggregate can compute it: it reads
/// only that input, cannot fail, and is the same in every run.
class Splitter {
public:
  /// `input` is an operand of a join, or the rows of a filter.
  explicit Splitter(mlir::OpOperand &input);

  /// Adds what computes `aggregate`, which reads that op or a projection of it.
  void addAggregate(pre::AggregateOp aggregate);
  /// Has `lower` and `upper`, which are groupings, the op's `condition` over
  /// the lower's keys, and the index of its `input`. Null if there is no split.
  mlir::DictionaryAttr toAttribute();

private:
  bool readsInput(pre::ExprAttr expr) const;
  bool isLocal(pre::ExprAttr expr) const;
  /// Whether `expr` is NULL, or as a filter not true, on a row of padding.
  bool isNullOnPadding(pre::ExprAttr expr, bool isFilter) const;

  pre::ExprAttr key(pre::ExprAttr local);
  /// `expr` with its largest local parts as keys, or else its columns.
  pre::ExprAttr overKeys(pre::ExprAttr expr, bool onlyColumns = false);
  pre::ExprAttr joinTermOverKeys(pre::ExprAttr term);

  /// A lower measure, with the current measure's local filter.
  pre::ExprAttr partial(llvm::StringRef name,
                        llvm::ArrayRef<pre::ExprAttr> arguments);
  pre::ExprAttr rowsInGroup();
  /// The sum of `expr` over one lower group.
  pre::ExprAttr summed(pre::ExprAttr expr);
  pre::ExprAttr summedProduct(pre::ExprAttr local, pre::ExprAttr factor);
  /// How often `expr`, or a row if it is null, is not NULL in one lower group.
  pre::ExprAttr counted(pre::ExprAttr expr);
  pre::ExprAttr combined(pre::MeasureAttr measure, pre::ExprAttr filter);

  mlir::OpOperand &input;
  mlir::MLIRContext *context;
  /// The columns of `input`, and those of all the op's inputs and its output.
  pre::SchemaType own, row;
  /// Whether the join adds rows in which the columns of `input` are NULL.
  bool isPadded = false;
  bool isPossible = true;
  Grouping lower, upper;
  pre::ExprAttr condition, localFilter;
};

} // namespace asap

#endif // ASAP_RULES_NATIVES_SPLITTER_H
