// Limits on the text of IR. MLIR's parser, verifier and printer recurse at each
// level of nesting, and have no limit of their own.

#ifndef ASAP_TOOLS_SUPPORT_IRLIMITS_H
#define ASAP_TOOLS_SUPPORT_IRLIMITS_H

#include "tools/support/Files.h"

#include <optional>

namespace asap {

inline constexpr size_t maxIRBytes = 256 * mebibyte;

/// Both count each use of an alias as a copy.
inline constexpr size_t maxIRNesting = 2000;
inline constexpr size_t maxIRAliasBytes = 64 * mebibyte;

struct IRExcess {
  unsigned line, column;
  std::string cause;
};

/// The first place at which `text` nests too deeply or defines too large an
/// alias, if there is one.
std::optional<IRExcess> findIRExcess(llvm::StringRef text);

} // namespace asap

#endif // ASAP_TOOLS_SUPPORT_IRLIMITS_H
