// The CPU time that a request takes, in the Prometheus that answers it and in
// the server that reads the reply.

#ifndef ASAP_PASSES_TARGET_SERVE_UPSTREAMCOSTS_H
#define ASAP_PASSES_TARGET_SERVE_UPSTREAMCOSTS_H

#include "passes/select/Estimates.h"

namespace asap::serve {

/// Evaluation times that are `step` ms apart.
struct Steps {
  double count = 1, step = 0;
};

/// The upstream's time for `value` as one query, with its reply.
double queryNs(mlir::Value value, Steps steps, const Estimates &estimates);
/// Our time to read that reply.
double readingNs(mlir::Value value, Steps steps, const Estimates &estimates);

/// The time of both for one read of the last `span` ms of these samples.
double fetchNs(const Estimate &samples, double span);

} // namespace asap::serve

#endif // ASAP_PASSES_TARGET_SERVE_UPSTREAMCOSTS_H
