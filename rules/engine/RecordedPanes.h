// The mark that rules in rules/export leave for the Prometheus exporter.

#ifndef ASAP_RULES_ENGINE_RECORDEDPANES_H
#define ASAP_RULES_ENGINE_RECORDEDPANES_H

#include "llvm/ADT/StringRef.h"

namespace asap {

/// On a sum of series' rates or increases, the width of the recorded panes that
/// it is read from.
inline constexpr llvm::StringLiteral recordedPanesAttrName =
    "asap.recorded_panes";

} // namespace asap

#endif // ASAP_RULES_ENGINE_RECORDEDPANES_H
