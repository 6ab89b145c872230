// Tells a plan's errors from floating-point rounding that a query amplifies:
// another order of summing can flip `x > 1`, or change `a - b` if a is near b.

#ifndef ASAP_TOOLS_RUN_ROUNDING_H
#define ASAP_TOOLS_RUN_ROUNDING_H

#include "tools/run/Summary.h"

namespace asap::run {

/// Replays `written` with each window's sum nudged up and down by far less than
/// any error that matters. In exact `queries`, which are in module order, a
/// value of `plan` that lies among those outcomes is then no longer a miss.
tl::expected<void, std::string>
discountRounding(mlir::ModuleOp written, mlir::ModuleOp plan,
                 const SampleSource &source, const runtime::Schedule &schedule,
                 std::vector<QuerySummary> &queries);

} // namespace asap::run

#endif // ASAP_TOOLS_RUN_ROUNDING_H
