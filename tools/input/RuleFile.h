// Reads the groups of a Prometheus rule file, or of the same format as Thanos,
// Mimir and vmalert extend it.

#ifndef ASAP_TOOLS_INPUT_RULEFILE_H
#define ASAP_TOOLS_INPUT_RULEFILE_H

#include "tools/input/Builder.h"
#include "tools/input/ServerConfig.h"

namespace asap::input {

void readRuleGroups(const Field &groups, const Settings &defaults,
                    const ServerConfig &server, Builder &builder);

/// A query with all that `group` gives its rules. An `interval` of 0 means the
/// default.
Query startGroup(const Field &group, llvm::StringRef name, int64_t interval,
                 const Settings &defaults, const ServerConfig &server,
                 Builder &builder);
/// Adds them to those that `rule` has.
void readRuleLabels(const Field &labels, Rule &rule);

} // namespace asap::input

#endif // ASAP_TOOLS_INPUT_RULEFILE_H
