// Splits the ops beneath a build into what they compute and which rows they
// pick. A simple condition (Conditions.h) is lifted if it would pick the same
// rows when applied to the build's input, as `job = "a"` would above a `rate`.

#ifndef ASAP_DIALECTS_ASAP_COVERAGE_LIFTING_H
#define ASAP_DIALECTS_ASAP_COVERAGE_LIFTING_H

#include "dialects/asap/Ops.h"
#include "dialects/asap/coverage/Selection.h"

namespace asap {

/// An op that stays in a definition.
struct Step {
  /// The op in words, such as `offset 1h`.
  mlir::StringAttr text;
  /// Whatever else tells it from another step, or null.
  mlir::Attribute detail;
  /// The conditions on its output that were not lifted.
  pre::ExprAttr residual;
  /// The part of `residual` that reads columns which do not reach the build.
  pre::ExprAttr fixed;
};

struct Lifted {
  /// From the build's input down to `source`.
  llvm::SmallVector<Step, 2> steps;
  /// A scan, or the op that no condition can pass.
  mlir::Operation *source = nullptr;
  /// Over the columns of the build's input.
  Box box;
  /// The conditions that would be in the box if they were simple.
  pre::ExprAttr opaque;
};

/// Gives equal attributes for ops that compute the same thing.
using StructureFn = llvm::function_ref<mlir::Attribute(mlir::Operation *)>;

/// For a build of `family` over `rows`, whose update has `filter`. If given,
/// `instead` takes the place of the scan beneath.
Lifted liftSelection(mlir::Value rows, FamilyAttr family, pre::ExprAttr filter,
                     StructureFn structureOf, pre::ScanOp instead = {});

} // namespace asap

#endif // ASAP_DIALECTS_ASAP_COVERAGE_LIFTING_H
