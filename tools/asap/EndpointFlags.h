// The flags with which a command reaches a Prometheus.

#ifndef ASAP_TOOLS_ASAP_ENDPOINTFLAGS_H
#define ASAP_TOOLS_ASAP_ENDPOINTFLAGS_H

#include "tools/asap/Flags.h"
#include "tools/upstream/Endpoint.h"

namespace asap {

/// Adds the flags for headers, credentials and certificates, but not the URL's.
void addEndpointFlags(Flags &flags, upstream::EndpointOptions &options);

} // namespace asap

#endif // ASAP_TOOLS_ASAP_ENDPOINTFLAGS_H
