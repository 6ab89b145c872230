// Finds the columns for which a workload's scans pick different values, as the
// queries of different tenants do.

#ifndef ASAP_DIALECTS_PRE_PICKEDVALUES_H
#define ASAP_DIALECTS_PRE_PICKEDVALUES_H

#include "dialects/pre/Ops.h"

namespace asap::pre {

/// The column that `term` tests for being one of some values, or null.
ColumnAttr columnPickedBy(ExprAttr term);

/// How many other such tests of that column the scans of the same table have.
/// It stops counting at `enough`.
size_t otherValuesPicked(ExprAttr term, ScanOp own, size_t enough);

} // namespace asap::pre

#endif // ASAP_DIALECTS_PRE_PICKEDVALUES_H
