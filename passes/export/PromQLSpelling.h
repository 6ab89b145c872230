// How PromQL spells strings, labels, durations and selectors. Prometheus 2
// reads all of it, except the quoted names that only Prometheus 3 can have
// given us.

#ifndef ASAP_PASSES_EXPORT_PROMQLSPELLING_H
#define ASAP_PASSES_EXPORT_PROMQLSPELLING_H

#include "dialects/pre/Ops.h"

namespace asap::prometheus {

std::string spellString(llvm::StringRef text);
std::string spellNumber(double value);
/// `5m`, or `4m59s999ms`.
std::string spellDuration(int64_t ms);
std::string spellLabel(llvm::StringRef name);
/// `(job, zone)`
std::string spellLabels(llvm::ArrayRef<pre::ColumnAttr> labels);
/// `sum by (job) (arguments)`
std::string spellAggregation(llvm::StringRef name, pre::ReductionAttr grouping,
                             llvm::StringRef arguments);

/// A matcher for each term of `condition`, which may be null. Nothing if a term
/// is no matcher. A parameter is spelled with its variables.
std::optional<std::vector<std::string>> spellMatchers(pre::ExprAttr condition);
std::string spellSelector(llvm::StringRef metric,
                          llvm::ArrayRef<std::string> matchers = {});
/// Nothing unless it reads one metric, and holds no parameter.
std::optional<std::string> spellSelector(pre::ScanOp scan);

} // namespace asap::prometheus

#endif // ASAP_PASSES_EXPORT_PROMQLSPELLING_H
