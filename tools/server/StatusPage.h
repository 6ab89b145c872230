// The page at `/`: what the server has saved, and what it holds.

#ifndef ASAP_TOOLS_SERVER_STATUSPAGE_H
#define ASAP_TOOLS_SERVER_STATUSPAGE_H

#include "tools/server/Traffic.h"
#include "tools/server/state/Status.h"

namespace asap::server {

std::string writeStatusPage(const std::string &upstream, const Status &status,
                            const Traffic &traffic);

} // namespace asap::server

#endif // ASAP_TOOLS_SERVER_STATUSPAGE_H
