// The ops, attributes and types of the `asap` dialect, which `Ops.td` and
// `Types.td` describe, and the questions that are most often asked of them.

#ifndef ASAP_DIALECTS_ASAP_OPS_H
#define ASAP_DIALECTS_ASAP_OPS_H

#include "dialects/asap/Dialect.h"
#include "dialects/pre/Ops.h"
#include "dialects/pre/Syntax.h"

namespace asap {
class Prover;
} // namespace asap

#include "dialects/asap/Dialect.h.inc"
#include "dialects/asap/Enums.h.inc"
#define GET_ATTRDEF_CLASSES
#include "dialects/asap/Attributes.h.inc"
#define GET_TYPEDEF_CLASSES
#include "dialects/asap/Types.h.inc"
// The interfaces use the attributes above.
#include "dialects/asap/Interfaces.h.inc"
#define GET_OP_CLASSES
#include "dialects/asap/Ops.h.inc"

namespace asap {

/// On an op of a finished plan, the name of the rule that offered it.
inline constexpr llvm::StringLiteral ruleAttrName = "asap.rule";

/// On an op of a timed plan, `"ingestion"` or `"query"`.
inline constexpr llvm::StringLiteral timingAttrName = "asap.timing";

mlir::ParseResult parseBare(mlir::AsmParser &parser, FamilyAttr &family);
mlir::ParseResult parseBare(mlir::AsmParser &parser, StatisticAttr &statistic);
mlir::ParseResult parseBare(mlir::AsmParser &parser, UpdateAttr &update,
                            pre::Comparisons style = pre::Comparisons::Symbols);
std::string toString(FamilyAttr family);
std::string toString(UpdateAttr update,
                     pre::Comparisons style = pre::Comparisons::Symbols);
std::string toString(StatisticAttr statistic);
/// `update` for a message: just the column's name if it has no other part.
std::string describeUpdate(UpdateAttr update);

/// The type of the last column, which is where state is. Null if there is none.
mlir::Type lastTypeOf(pre::SchemaType schema);
/// The family of the states or panes that `value` holds, or null.
FamilyAttr familyOf(mlir::Value value);
/// Null unless `value` holds panes.
PanesType panesOf(mlir::Value value);
/// The statistic of a summary_estimate or a finalize. Null for any other op.
StatisticAttr statisticOf(mlir::Operation *op);

inline WorkKind workOf(mlir::Operation *op) {
  return llvm::cast<OperatorOpInterface>(op).getWorkKind();
}

/// When `op` runs, if the plan has been timed.
std::optional<Timing> timingOf(mlir::Operation *op);

/// The summary_agg, panes or maintain_population that took in the rows of
/// `state`, following first inputs. Null if there is none. It is safe on ops
/// that have not been verified.
mlir::Operation *buildOf(mlir::Value state);
/// The first operand through which `op` gets its state.
inline unsigned firstStateOperand(mlir::Operation *op) {
  return op->hasTrait<trait::MergesPanes>() ? 1 : 0;
}
/// What each row added to `state`, or null.
UpdateAttr updateOf(mlir::Value state);

/// `value` without the choices and materializations around it.
mlir::Value asWritten(mlir::Value value);
/// Whether `op` gives exactly its first input's values: a materialization, or a
/// choice with no error budget.
bool isTransparent(mlir::Operation *op);
/// The op that builds the finest level beneath these panes.
PanesOp finestPanesOf(mlir::Value panes);

/// A range selector, or a window on a table, at a fixed distance from the
/// evaluation time.
struct RelativeWindow {
  pre::ScanOp scan;
  int64_t length;
  int64_t offset;
  pre::WindowEnds ends;
};
/// Nothing unless `range` is such a window: not a subquery, and not under `@`.
std::optional<RelativeWindow> relativeWindowOf(mlir::Value range);

/// Calls `visit` on `root` and what it reads, inputs first, passing over ops
/// that are `done`. `visit` must make its op done. Plans can be too deep for
/// recursion.
void visitInputsFirst(mlir::Operation *root,
                      llvm::function_ref<bool(mlir::Operation *)> done,
                      llvm::function_ref<void(mlir::Operation *)> visit);

} // namespace asap

#endif // ASAP_DIALECTS_ASAP_OPS_H
