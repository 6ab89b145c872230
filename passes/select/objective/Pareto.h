// The plans that no other beats in both latency and memory.

#ifndef ASAP_PASSES_SELECT_OBJECTIVE_PARETO_H
#define ASAP_PASSES_SELECT_OBJECTIVE_PARETO_H

#include "passes/select/objective/Decision.h"

namespace asap {

/// A front can have a plan for every subset of the queries, so a long one is
/// sampled: its two ends, and then the middles of its widest gaps.
inline constexpr size_t maxFrontSize = 8;

/// Takes a `decision` with the fastest plan. Fills in its `front`, and switches
/// it to the plan on the front with the least latency × memory.
tl::expected<void, std::string> chooseFromFront(Decision &decision);

} // namespace asap

#endif // ASAP_PASSES_SELECT_OBJECTIVE_PARETO_H
