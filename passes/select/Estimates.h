// How much data each op outputs, from the sources' facts.

#ifndef ASAP_PASSES_SELECT_ESTIMATES_H
#define ASAP_PASSES_SELECT_ESTIMATES_H

#include "dialects/asap/Ops.h"
#include "dialects/pre/Estimator.h"
#include "passes/select/AssumedSeries.h"
#include <map>
#include <set>

namespace asap {

class Estimates final : public Estimator {
public:
  explicit Estimates(mlir::ModuleOp module);

  const Estimate &of(mlir::Value value) const override {
    return estimates.at(value);
  }

  /// The distinct items in each of these states, if they take items.
  std::optional<double> itemsIn(mlir::Value state) const;

  /// Appends per millisecond, over all the series of `samples`. The runtime
  /// appends a series' new samples together, whenever a query is due.
  double arrivalsPerMs(mlir::Value samples) const;

  /// The distinct values of `measure`'s argument, summed over the groups.
  double distinctValues(pre::AggregateOp aggregate,
                        pre::MeasureAttr measure) const;

  /// The defaults that stood in for missing facts, a sentence for each source.
  std::vector<std::string> assumptions() const;

private:
  /// The size of a metric that recording rules write.
  struct Recorded {
    double series = 0, samplesPerMs = 0;
    bool operator==(const Recorded &) const = default;
  };
  struct Assumed {
    bool series = false, interval = false, patterns = false, rows = false,
         rate = false;
    std::set<llvm::StringRef> labels;
  };

  Estimate ofScan(pre::ScanOp scan) override;
  double selectivity(pre::ExprAttr condition, pre::SourceOp source) override;
  double groups(const Estimate &input, pre::ReductionAttr reduction) override;
  double rowsWithin(const Estimate &table, int64_t ms) override;
  Estimate ofTable(pre::SourceOp table);
  double distinct(pre::ColumnAttr label, pre::SourceOp source);
  void countItems(BuildOpInterface build);

  mlir::SymbolTable sources;
  AssumedSeries selectors;
  /// How often the most frequent query over series runs.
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
