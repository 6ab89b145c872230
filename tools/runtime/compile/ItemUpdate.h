// Works out which item and weight each row of series gives to a kernel.

#ifndef ASAP_TOOLS_RUNTIME_COMPILE_ITEMUPDATE_H
#define ASAP_TOOLS_RUNTIME_COMPILE_ITEMUPDATE_H

#include "dialects/asap/Ops.h"
#include "tools/runtime/exec/Items.h"

namespace asap::runtime {

/// `build` makes states or panes. Over windows, a row is a series' total. The
/// error names the part of the update that cannot run.
tl::expected<ItemUpdate, std::string> describeItems(mlir::Operation *build);

/// The most rows that `estimate` may return for its guarantee to hold.
double promisedEstimates(SummaryEstimateOp estimate);

} // namespace asap::runtime

#endif // ASAP_TOOLS_RUNTIME_COMPILE_ITEMUPDATE_H
