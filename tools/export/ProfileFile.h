// Reads a target's profile, in the form in which `pre.deployment` holds it.

#ifndef ASAP_TOOLS_EXPORT_PROFILEFILE_H
#define ASAP_TOOLS_EXPORT_PROFILEFILE_H

#include "tools/input/Messages.h"

#include "mlir/IR/BuiltinAttributes.h"

namespace asap {

/// The names of the profiles beside the executable, sorted.
std::vector<std::string> bundledProfiles();

/// `target` is a bundled profile's name or, if it has a dot or a slash, a path.
/// `namedAt` is where it was asked for. Null after an error.
mlir::DictionaryAttr readProfile(llvm::StringRef target,
                                 const input::Position &namedAt,
                                 input::Messages &messages,
                                 mlir::MLIRContext &context);

} // namespace asap

#endif // ASAP_TOOLS_EXPORT_PROFILEFILE_H
