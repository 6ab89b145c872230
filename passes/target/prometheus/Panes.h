// Recorded panes of observed increments, and the PromQL that writes and reads
// them. docs/guide/prometheus.md states their guarantee.
//
// A pane lies on a grid anchored at 1970, and each evaluation of its rule
// writes the latest whole one. A reader takes one sample for each step of that
// grid. So neither depends on a group's phase, and a repeated evaluation counts
// nothing twice.

#ifndef ASAP_PASSES_TARGET_PROMETHEUS_PANES_H
#define ASAP_PASSES_TARGET_PROMETHEUS_PANES_H

#include "dialects/pre/Facts.h"
#include "passes/target/prometheus/GlobalView.h"

namespace asap::prometheus {

/// The finest panes come from raw samples, and wider ones from those.
inline constexpr int64_t finestPane = msPerMinute;
/// A pane is written this long after it ends, when its scrapes have arrived.
inline constexpr int64_t scrapeTime = msPerMinute;
/// Samples of a series that are further apart have no observed increment.
inline constexpr int64_t longestGap = 5 * msPerMinute;
/// A window is complete at most this long after its length has passed.
inline constexpr int64_t warmUpMargin = 20 * msPerMinute;
/// A query may read a shorter window raw beside others from panes.
inline constexpr int64_t longWindow = msPerHour;

/// Whether `metric` is declared a counter, or has no type and is named as one.
bool isCounter(llvm::StringRef metric, mlir::SymbolTable &sources);

/// `sum by (...) (rate(m{...}[length]))`, or the same of `increase`, from
/// panes.
struct SummedWindow {
  pre::ScanOp scan;
  pre::ReductionAttr grouping;
  int64_t length, paneWidth;
  bool isRate;
  /// Between two samples of a series, as declared or assumed.
  int64_t interval;
  /// The series and labels that the panes hold.
  Selection selection;

  /// `candidate` is one that a rule of `rules/export` offered. Nothing if the
  /// PromQL below cannot give it.
  static std::optional<SummedWindow> of(mlir::Value candidate,
                                        mlir::SymbolTable &sources);
  /// Panes cannot hold native histograms, so the metric must be a counter.
  bool isOfCounter(mlir::SymbolTable &sources) const;

  /// The longest time from the end of the last pane read to the evaluation.
  int64_t delay() const;
  /// How often a pane looks at each series. Of two samples within one step it
  /// sees only the later, which matters if the counter was reset between them.
  int64_t step() const;
  /// The samples of each series that are read to write one finest pane.
  double samplesToWrite() const;

  /// The rule for the finest panes.
  std::string spellFinest() const;
  /// The rule for panes of `paneWidth`, given the metric of the finest.
  std::string spellWider(llvm::StringRef finest) const;
  /// What the rule for panes of `width` gives, from raw samples alone.
  std::string spellBackfill(int64_t width) const;
  /// The window, from the metric `panes`. While any of its minutes is missing,
  /// it is `fallback` instead, or an error if there is none. Under a global
  /// view, a server that records no panes counts as missing them.
  std::string spellRead(llvm::StringRef panes, bool isGraph,
                        llvm::StringRef fallback = "") const;
  /// The share of the window's minutes that `panes` holds, on the server that
  /// has the fewest.
  std::string spellCoverage(llvm::StringRef panes) const;
  /// Has a series once `panes` has been recorded for longer than the window.
  std::string spellWarmedUp(llvm::StringRef panes) const;
};

} // namespace asap::prometheus

#endif // ASAP_PASSES_TARGET_PROMETHEUS_PANES_H
