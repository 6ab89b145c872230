// How much data each op outputs, from the sources' facts.

#ifndef ASAP_PASSES_SELECT_ESTIMATES_H
#define ASAP_PASSES_SELECT_ESTIMATES_H

#include "dialects/asap/Ops.h"
#include <map>
#include <set>

namespace asap {

struct Estimate {
  /// Series, states, or a relation's rows.
  double count = 1;
  /// The rows of each series' window, or those that each state has absorbed.
  double rowsEach = 1;
  /// How fast the rows beneath it arrive, all told.
  double rowsPerMs = 0;
  /// Where its labels or columns come from, if that is known.
  pre::SourceOp source;
  /// A column that holds the time, rounded down to a multiple of `bucketMs`.
  pre::ColumnAttr bucket;
  double bucketMs = 0;
  /// The rows of a table that its scan reads for each that it keeps.
  double readEach = 1;

  double rows() const { return count * rowsEach; }
};

class Estimates {
public:
  explicit Estimates(mlir::ModuleOp module);

  const Estimate &of(mlir::Value value) const { return estimates.at(value); }

  /// The distinct items in each of these states, if they take items.
  std::optional<double> itemsIn(mlir::Value state) const;

  /// How often any of these series has new samples to take in. The runtime
  /// takes them together, whenever a query is due.
  double arrivalsPerMs(mlir::Value samples) const;

  /// The values that `measure` tells apart, in all the groups together.
  double distinctValues(pre::AggregateOp aggregate,
                        pre::MeasureAttr measure) const;

  /// The defaults that stood in for missing facts, a sentence for each source.
  std::vector<std::string> assumptions() const;

private:
  /// What the rules that record a metric make of it.
  struct Recorded {
    double series = 0, samplesPerMs = 0;
    bool operator==(const Recorded &) const = default;
  };
  struct Assumed {
    bool series = false, interval = false, patterns = false, rows = false,
         rate = false;
    std::set<llvm::StringRef> labels;
  };

  Estimate derive(mlir::Operation *op);
  Estimate ofScan(pre::ScanOp scan);
  Estimate ofTable(pre::SourceOp table);
  Estimate ofAggregate(pre::AggregateOp aggregate);
  /// The states of `span` of a scan, grouped as `panes` are.
  Estimate ofPanes(mlir::Value panes, int64_t span);
  double joinedRows(pre::JoinOp join);
  double selectivity(pre::ExprAttr condition, pre::SourceOp source);
  double distinct(pre::ColumnAttr label, pre::SourceOp source);
  void countItems(mlir::Operation *build, pre::ReductionAttr keys,
                  UpdateAttr update);
  double groups(const Estimate &input, pre::ReductionAttr reduction);

  mlir::SymbolTable sources;
  /// Of the most frequent query over series.
  double runsPerMs = 0;
  llvm::DenseMap<mlir::Value, Estimate> estimates;
  /// For each build that has items, how many a state could have.
  llvm::DenseMap<mlir::Operation *, double> items;
  std::map<llvm::StringRef, Recorded> recorded;
  /// By source name, which is empty for a scan of every metric.
  std::map<llvm::StringRef, Assumed> assumed;
};

} // namespace asap

#endif // ASAP_PASSES_SELECT_ESTIMATES_H
