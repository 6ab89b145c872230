// Writes an answer as Prometheus's query API does.

#ifndef ASAP_TOOLS_SERVER_REPLYTEXT_H
#define ASAP_TOOLS_SERVER_REPLYTEXT_H

#include "tools/upstream/Reply.h"

namespace asap::server {

/// `reply` holds no native histogram.
std::string writeReply(const upstream::Reply &reply);

} // namespace asap::server

#endif // ASAP_TOOLS_SERVER_REPLYTEXT_H
