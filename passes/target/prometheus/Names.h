// Names for recorded metrics, in the form `level:metric:operations_hash`.

#ifndef ASAP_PASSES_TARGET_PROMETHEUS_NAMES_H
#define ASAP_PASSES_TARGET_PROMETHEUS_NAMES_H

#include "passes/target/prometheus/OpenSelectors.h"
#include "llvm/ADT/StringSet.h"

namespace asap::prometheus {

/// `text` as one part of a name that Prometheus 2 accepts.
std::string asNamePart(llvm::StringRef text);

/// What is known of a new metric before it has a name.
struct NewMetric {
  /// Its name, but for the hash.
  std::string stem;
  /// Which labels its series keep.
  pre::ReductionAttr labels;

  /// `operations` replaces the ones that `value` suggests.
  static NewMetric of(mlir::Value value, pre::ReductionAttr labels,
                      llvm::StringRef operations = "");
  /// Where a selector that could match this metric is written, or null.
  const std::string *findMatchIn(const OpenSelectors &selectors) const;
};

class Names {
public:
  static constexpr size_t hashDigits = 8;

  /// No name will be that of a metric that `module` reads or records, or one
  /// that any of `selectors` could match.
  Names(mlir::ModuleOp module, const OpenSelectors &selectors);

  /// The name ends in a hash of `identity`, so that it stays the same from one
  /// export to the next, and differs from the names in other files.
  /// `metric.findMatchIn(selectors)` must be null.
  std::string take(const NewMetric &metric, llvm::StringRef identity);

private:
  const OpenSelectors &selectors;
  llvm::StringSet<> taken;
};

} // namespace asap::prometheus

#endif // ASAP_PASSES_TARGET_PROMETHEUS_NAMES_H
