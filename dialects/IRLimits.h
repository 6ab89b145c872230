// Limits on the text of IR. MLIR's parser, verifier and printer recurse at each
// level of nesting, and have no limit of their own.

#ifndef ASAP_DIALECTS_IRLIMITS_H
#define ASAP_DIALECTS_IRLIMITS_H

#include "llvm/ADT/StringRef.h"

#include <optional>
#include <string>

namespace asap {

inline constexpr size_t maxIRBytes = size_t{256} << 20;

/// Both count each use of an alias as a copy.
inline constexpr size_t maxIRNesting = 2000;
inline constexpr size_t maxIRAliasBytes = size_t{64} << 20;

struct IRExcess {
  unsigned line, column;
  std::string cause;
};

/// The first place at which `text` nests too deeply or defines too large an
/// alias, if there is one.
std::optional<IRExcess> findIRExcess(llvm::StringRef text);

} // namespace asap

#endif // ASAP_DIALECTS_IRLIMITS_H
