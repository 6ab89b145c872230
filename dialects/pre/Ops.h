// The ops of the `pre` dialect. `Ops.td` and `WorkloadOps.td` describe them.

#ifndef ASAP_DIALECTS_PRE_OPS_H
#define ASAP_DIALECTS_PRE_OPS_H

#include "dialects/pre/Interfaces.h"
#include "mlir/Bytecode/BytecodeOpInterface.h"
#include "mlir/IR/Builders.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/SymbolTable.h"
#include "mlir/Interfaces/InferTypeOpInterface.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"

#define GET_OP_CLASSES
#include "dialects/pre/Ops.h.inc"

#endif // ASAP_DIALECTS_PRE_OPS_H
