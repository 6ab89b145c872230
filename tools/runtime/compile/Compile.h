// Turns the ops that a module's queries read into a program.

#ifndef ASAP_TOOLS_RUNTIME_COMPILE_COMPILE_H
#define ASAP_TOOLS_RUNTIME_COMPILE_COMPILE_H

#include "tools/runtime/exec/Program.h"

namespace asap::pre {
class ScanOp;
} // namespace asap::pre

namespace asap::runtime {

/// Throws `ReplayError`, naming the op, if the module cannot run. The program
/// may outlive the module.
std::shared_ptr<const Program> compile(mlir::ModuleOp module);

ScanPtr scanSpecOf(pre::ScanOp op);

} // namespace asap::runtime

#endif // ASAP_TOOLS_RUNTIME_COMPILE_COMPILE_H
