// Keeps LLVM out of the help and the version of a tool that uses llvm::cl.

#ifndef ASAP_TOOLS_ASAP_OPT_LLVMOPTIONS_H
#define ASAP_TOOLS_ASAP_OPT_LLVMOPTIONS_H

#include "llvm/Config/llvm-config.h"
#include "llvm/Support/CommandLine.h"

namespace asap {

/// Call it before declaring any option. Those that exist by then came with the
/// shared library, and are for its code generators.
inline void disownLLVMOptions(llvm::StringRef version) {
  for (auto &[name, option] : llvm::cl::getRegisteredOptions())
    if (name != "help" && name != "help-hidden" && name != "version")
      option->setHiddenFlag(llvm::cl::ReallyHidden);
  llvm::cl::SetVersionPrinter([version](llvm::raw_ostream &os) {
    os << version << " (MLIR " LLVM_VERSION_STRING ")\n";
  });
}

} // namespace asap

#endif // ASAP_TOOLS_ASAP_OPT_LLVMOPTIONS_H
