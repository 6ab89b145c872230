// What an engine's steps cost, in nanoseconds of CPU. The defaults come from
// `asap calibrate`, and a deployment's calibration replaces them by name.

#ifndef ASAP_PASSES_SELECT_UNITCOSTS_H
#define ASAP_PASSES_SELECT_UNITCOSTS_H

#include "mlir/IR/BuiltinAttributes.h"
#include <cmath>

namespace asap {

struct EngineCosts {
  /// For each evaluation of an op, whatever its size.
  double op;
  /// For each series or row that an op takes in.
  double item;
  /// To find one series' window, or to scan one row of a table.
  double select;
  /// For each value that a sum reads, and each that a quantile puts in order.
  double add, order;
  /// For each different value that an exact count of them finds.
  double distinct;
  /// To reach one state, besides the kernel's work on it: when a query builds
  /// or reads it, and when it is stored.
  double state, storedState;
  /// For each byte of a state that is serialized or parsed.
  double byte;
  /// For each state whose window has an edge of raw rows.
  double edge;
  /// To keep one raw sample or one row of exact state, and to hand one sample
  /// or row to a kernel.
  double keep, feed;
  /// Not a time: what the families' own costs are multiplied by.
  double kernel;
  /// Only for series: to decode one compressed sample, and to find the ends and
  /// resets of a window among them.
  double decode, ends;
};

struct UnitCosts {
  EngineCosts series, table;
  /// Nanoseconds between inserts into a table whose panes are materialized
  /// views. Each insert writes to every level.
  double insertEvery = INFINITY;

  static UnitCosts defaults();
  /// `calibration` may be null.
  static UnitCosts of(mlir::DictionaryAttr calibration);

  /// Each cost with its name, such as `series.stored_state`.
  llvm::SmallVector<std::pair<std::string, double *>> entries();
};

} // namespace asap

#endif // ASAP_PASSES_SELECT_UNITCOSTS_H
