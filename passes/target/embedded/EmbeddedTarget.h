// The bundled runtimes: ASAP's own for series, and DuckDB with the families'
// plugins for tables. They run the finished plan itself.

#ifndef ASAP_PASSES_TARGET_EMBEDDED_EMBEDDEDTARGET_H
#define ASAP_PASSES_TARGET_EMBEDDED_EMBEDDEDTARGET_H

#include "passes/target/Target.h"

namespace asap {

std::unique_ptr<Target> createEmbeddedTarget();

} // namespace asap

#endif // ASAP_PASSES_TARGET_EMBEDDED_EMBEDDEDTARGET_H
