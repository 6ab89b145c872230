// Finds the scan that panes are built from, and a scan's absolute time range.

#ifndef ASAP_DIALECTS_ASAP_FIXEDRANGE_H
#define ASAP_DIALECTS_ASAP_FIXEDRANGE_H

#include "dialects/asap/Ops.h"

namespace asap {

/// Skips a table's `pre.project` that has no scalar operands, if `rows` is one.
mlir::Value beneathProjection(mlir::Value rows);
/// The scan that `panes` reads. Null only for an op that fails to verify.
pre::ScanOp scanOf(PanesOp panes);

struct FixedRange {
  /// In microseconds since 1970: [from, to).
  int64_t from, to;
  /// The scan's condition, split into lower bound, upper bound and the rest.
  pre::ExprAttr lower, upper, rest;

  int64_t lengthMs() const { return (to - from + 999) / 1000; }
};

/// The range of `ts >= A AND ts < B`, where A and B are constants. Nothing if
/// the table's scan lacks either bound, or if the range is empty.
std::optional<FixedRange> fixedRangeOf(pre::ScanOp scan);

} // namespace asap

#endif // ASAP_DIALECTS_ASAP_FIXEDRANGE_H
