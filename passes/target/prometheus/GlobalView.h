// Recordings that stay right when several servers write them, and a query reads
// them all through one global view, such as Thanos's.
//
// Each server records a partial result over its own series, and the query
// merges those. A server does not store its external labels: the view adds
// them. So `sum(rate(m{cluster="a"}[5m]))` becomes
//
//   record  r = sum by (cluster) (rate(m{cluster=~"|a"}[5m]))
//   read    sum(r{cluster="a"})
//
// which is right whether or not `cluster` is external.
//
// A server that lacks the rule would be left out of that sum. So a recording
// also holds a census: how many raw series its server has. A reader fails if
// the view has more raw series than all the censuses count.

#ifndef ASAP_PASSES_TARGET_PROMETHEUS_GLOBALVIEW_H
#define ASAP_PASSES_TARGET_PROMETHEUS_GLOBALVIEW_H

#include "dialects/pre/Ops.h"

namespace asap::prometheus {

/// The series that a recorded aggregate selects, and how it groups them.
struct Selection {
  std::string selector;
  pre::ReductionAttr grouping;
  /// What a reader must still test.
  std::vector<std::string> readMatchers;
  /// How many series are recorded for each that the aggregate as written has.
  double fanOut = 1;
  /// Set only for a global view: the selector's parts, and the time between two
  /// of its samples.
  pre::ScanOp scan;
  std::vector<std::string> matchers;
  int64_t interval = 0;

  /// `spellSelector` must accept `scan`.
  static Selection asWritten(pre::ScanOp scan, pre::ReductionAttr grouping);
  static Selection forGlobalView(pre::ScanOp scan, pre::ReductionAttr grouping,
                                 mlir::SymbolTable &sources);

  /// `recording`, with the census if it is for a global view.
  std::string withCensus(const std::string &recording) const;
  /// A matcher that leaves the census out.
  static std::string skipCensus();
  /// The guard: a condition that has a series if every server with series that
  /// match `slice` records `name`. A graph checks its first and its last step.
  std::string spellGuard(llvm::StringRef name, std::vector<std::string> slice,
                         bool isGraph) const;
  /// The samples of each raw series that the census and that guard read.
  double samplesOfCensus() const;
  double samplesOfGuard(bool isGraph) const;
};

/// A `sum`, `count`, `min`, `max`, `group` or `avg` of values that each come
/// from one series. Anything else, such as a quantile, a ratio or a join, needs
/// the series of all servers at once.
class PartialAggregate {
public:
  /// `value` must be printable.
  static std::optional<PartialAggregate> of(mlir::Value value,
                                            mlir::SymbolTable &sources);

  const Selection &getSelection() const { return selection; }
  /// A mean is recorded as a sum and a count.
  unsigned countParts() const { return measure == "avg" ? 2 : 1; }

  /// What each server records.
  std::string spellRecording() const;
  /// The partial results in the metric `name`, cut by the matchers `slice`. It
  /// needs parentheses to be an operand.
  std::string spellPartials(llvm::StringRef name,
                            const std::vector<std::string> &slice,
                            bool isGraph) const;
  /// The aggregate as written, from those. It needs no parentheses.
  std::string spellMerge(llvm::StringRef name,
                         const std::vector<std::string> &slice,
                         bool isGraph) const;
  /// Whether `reader`, an aggregate of this one, gives the same over the
  /// partial results as over their merge.
  bool isMergedBy(pre::AggregateOp reader) const;

private:
  /// `part` is "sum" or "count" of a mean, and otherwise empty.
  std::string selectPart(llvm::StringRef name, std::vector<std::string> slice,
                         llvm::StringRef part) const;
  llvm::StringRef mergingMeasure() const {
    return measure == "count" ? "sum" : measure;
  }

  llvm::StringRef measure;
  pre::ReductionAttr grouping;
  Selection selection;
  /// What is aggregated, over the selector of `selection`.
  std::string input;
};

} // namespace asap::prometheus

#endif // ASAP_PASSES_TARGET_PROMETHEUS_GLOBALVIEW_H
