// Reads the rules that a server lists at `/api/v1/rules`.

#ifndef ASAP_TOOLS_INPUT_RULESREPLY_H
#define ASAP_TOOLS_INPUT_RULESREPLY_H

#include "tools/input/Builder.h"
#include "tools/input/ServerConfig.h"

namespace asap::input {

/// `data` holds `groups`.
void readRulesReply(const Field &data, const Settings &defaults,
                    const ServerConfig &server, Builder &builder);

} // namespace asap::input

#endif // ASAP_TOOLS_INPUT_RULESREPLY_H
