// Reads the groups of a Prometheus rule file, or of the same format as Thanos,
// Mimir and vmalert extend it.

#ifndef ASAP_TOOLS_INPUT_RULEFILE_H
#define ASAP_TOOLS_INPUT_RULEFILE_H

#include "tools/input/Builder.h"

namespace asap::input {

/// `document` holds `groups`: a whole file, or the `spec` of a manifest.
void readRuleFile(const Field &document, const Settings &defaults,
                  Builder &builder);

} // namespace asap::input

#endif // ASAP_TOOLS_INPUT_RULEFILE_H
