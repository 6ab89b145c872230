// Prints `pre` ops as PromQL that lowers to the same ops.
//
// It prints what a recording rule may hold. So it refuses what reads the
// query's range, a dashboard variable or a metric that it does not name, and
// the ops whose order or choice of series a recording would not keep. `absent`
// and `info` depend on how their selectors are spelled, and are refused too.

#ifndef ASAP_PASSES_TARGET_PROMETHEUS_PRINTER_H
#define ASAP_PASSES_TARGET_PROMETHEUS_PRINTER_H

#include "dialects/pre/Ops.h"

namespace asap::prometheus {

struct Printed {
  std::string text;
  /// It needs parentheses to be an operator's operand.
  bool isOperation = false;
};

/// The op that gives the first operand, as written.
mlir::Operation *firstInputOf(mlir::Operation *op);

/// `inputs` stand for the op's operands. A selector's ops are spelled together,
/// each after the one beneath it.
std::optional<Printed> printOp(mlir::Operation *op,
                               llvm::ArrayRef<Printed> inputs);

/// `value` and all beneath it. A choice is printed as written.
std::optional<Printed> print(mlir::Value value);

} // namespace asap::prometheus

#endif // ASAP_PASSES_TARGET_PROMETHEUS_PRINTER_H
