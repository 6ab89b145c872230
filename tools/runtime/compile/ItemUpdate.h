// Reads from a build over series what its kernel is to be told of each row.

#ifndef ASAP_TOOLS_RUNTIME_COMPILE_ITEMUPDATE_H
#define ASAP_TOOLS_RUNTIME_COMPILE_ITEMUPDATE_H

#include "dialects/asap/Ops.h"
#include "tools/runtime/exec/Items.h"

namespace asap::runtime {

/// `build` makes states or panes. Over windows, a row is a series' total. The
/// error names the part of the update that cannot run.
tl::expected<ItemUpdate, std::string> describeItems(mlir::Operation *build);

/// The number of values that a guarantee counts on `estimate` not exceeding.
double promisedEstimates(SummaryEstimateOp estimate);

} // namespace asap::runtime

#endif // ASAP_TOOLS_RUNTIME_COMPILE_ITEMUPDATE_H
