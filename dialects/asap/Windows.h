// Questions about panes and the windows that are read from them.

#ifndef ASAP_DIALECTS_ASAP_WINDOWS_H
#define ASAP_DIALECTS_ASAP_WINDOWS_H

#include "dialects/asap/Ops.h"

namespace asap {

enum class WindowForm { Tumbling, Sliding, Running, Exponential };

/// How the states of `panes` lie in time.
WindowForm formOf(mlir::Value panes);

/// How much time each of the finest states beneath `panes` covers.
int64_t paneLengthOf(mlir::Value panes);

/// Whether `op` makes panes of any form, from rows or from other panes.
bool buildsPanes(mlir::Operation *op);

/// Whether `op` reads one sliding window, and so merges nothing.
bool readsWholeWindow(mlir::Operation *op);

inline constexpr int64_t maxBucketsPerSize = 8192;

/// An Exponential Histogram may omit the two buckets that a window's ends fall
/// in. If a series has a sample every `interval`, those buckets hold at most
/// narrowestShare() + widenedShare() of the window's samples.
double narrowestShare(int64_t length, int64_t width, int64_t interval);
double widenedShare(int64_t length, int64_t offset, int64_t perSize);

/// The share of its window's samples that `state` may lack.
double omittedShareOf(mlir::Value state);

/// Whether omitting a share s of the samples adds at most s to the error of
/// `estimate`, as it does for a quantile's rank.
bool absorbsOmissions(SummaryEstimateOp estimate);

/// When a store is filled: `ingestion`, `query` or `kept`.
llvm::StringRef materializationOf(MaterializeOp stored);

/// Whether `op` reads the start, end or step of the query that asks.
bool readsQueryRange(mlir::Operation *op);

/// Why two runs may get different results for `value` at the same evaluation
/// time, or nothing if a result can be kept and reused.
std::optional<llvm::StringRef> whyStepsChange(mlir::Value value);

/// On a `pre.aggregate` that picks rows, `"sort"` if it sorts each group whole.
/// It otherwise keeps a heap.
inline constexpr llvm::StringLiteral algorithmAttrName = "asap.algorithm";

} // namespace asap

#endif // ASAP_DIALECTS_ASAP_WINDOWS_H
