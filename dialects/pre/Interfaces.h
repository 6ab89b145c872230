// The answers that operators give to the passes. `Interfaces.td` has the
// questions, and `Ops.td` gives each op's answers.

#ifndef ASAP_DIALECTS_PRE_INTERFACES_H
#define ASAP_DIALECTS_PRE_INTERFACES_H

#include "dialects/pre/OpSupport.h"

namespace asap {

struct Estimate;
class Estimator;

enum class WorkKind {
  NoWork,        ///< Its readers pay, as for a scan.
  Streaming,     ///< Handles each input row, and holds none.
  Projecting,    ///< `Streaming`, but an engine fuses it with its input.
  Buffering,     ///< `Streaming`, but holds its whole result, as a sort does.
  Joining,       ///< `Streaming`, but builds a hash table of its right input.
  Scanning,      ///< Fetches stored rows.
  PerOutputRow,  ///< Handles each output row.
  ReadingState,  ///< Computes a statistic from each input state.
  MergingStates, ///< Merges or subtracts each input state.
  BuildingPanes, ///< Is priced by the span of panes, not by the evaluation.
  OwnWork,       ///< Has a formula of its own in CostModel.cpp.
};

enum class ErrorRule {
  NoBound,   ///< The result has no error bound if an input is an estimate.
  SameError, ///< Errors pass unchanged, unless an attribute reads an estimate.
  OwnError,  ///< Has a rule of its own in Composition.cpp.
};

/// The columns on which a condition picks the same rows above an op as below.
struct Lift {
  using Renames =
      llvm::SmallVector<std::pair<pre::ColumnAttr, pre::ColumnAttr>>;

  /// The op as it reads in a state's definition, such as `offset 1h`.
  std::string text;
  /// Tells apart ops with the same text. If null, their scalar operands do.
  mlir::Attribute detail;
  /// If given, only these columns pass, as (input, output) pairs.
  std::optional<Renames> kept;
  bool labelsOnly = false;
  /// Columns that the op drops or overwrites.
  llvm::SmallVector<pre::ColumnAttr> blocked;

  static Lift ofGroups(pre::ReductionAttr reduction,
                       llvm::ArrayRef<pre::MeasureAttr> measures,
                       bool overSeries);
  void keepOnly(llvm::ArrayRef<pre::ColumnAttr> keys) {
    kept.emplace();
    for (pre::ColumnAttr key : keys)
      kept->emplace_back(key, key);
  }
};

namespace trait {
/// Outputs rows of its first input unchanged, as a filter or a window does.
template <typename Op>
struct OnlyPicksRows : mlir::OpTrait::TraitBase<Op, OnlyPicksRows> {};
/// Each number that it outputs is from the same column of its first input.
template <typename Op>
struct KeepsValues : mlir::OpTrait::TraitBase<Op, KeepsValues> {};
/// Each output series has only labels of one series of its first input.
template <typename Op>
struct KeepsLabels : mlir::OpTrait::TraitBase<Op, KeepsLabels> {};
/// Its attributes decide which rows it reads, as a limit's count does. A rule
/// that changes them is refused.
template <typename Op>
struct CutsRows : mlir::OpTrait::TraitBase<Op, CutsRows> {};
/// Its first operand is a scan, and the others hold its state, as panes.
template <typename Op>
struct MergesPanes : mlir::OpTrait::TraitBase<Op, MergesPanes> {};

/// Keeps plans acyclic, since a module's body has no order of its own.
template <typename Op>
struct ReadsEarlierOps : mlir::OpTrait::TraitBase<Op, ReadsEarlierOps> {
  static mlir::LogicalResult verifyTrait(mlir::Operation *op) {
    return pre::verifyReadsEarlierOps(op);
  }
};
} // namespace trait

} // namespace asap

#include "dialects/pre/Interfaces.h.inc"

#endif // ASAP_DIALECTS_PRE_INTERFACES_H
