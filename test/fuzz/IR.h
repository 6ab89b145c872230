// A context for the fuzzers that make IR, and what must hold of any module.

#ifndef ASAP_TEST_FUZZ_IR_H
#define ASAP_TEST_FUZZ_IR_H

#include "mlir/IR/BuiltinOps.h"

namespace asap::fuzz {

/// For one input. It has both dialects, and drops diagnostics.
mlir::MLIRContext &nextContext();

/// Null unless `text` parses and verifies.
mlir::OwningOpRef<mlir::ModuleOp> parse(llvm::StringRef text,
                                        mlir::MLIRContext &context);

/// The module's printed text must give the same module, as must its generic
/// form.
void requireRoundTrip(mlir::ModuleOp module);

} // namespace asap::fuzz

#endif // ASAP_TEST_FUZZ_IR_H
