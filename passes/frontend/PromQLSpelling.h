// How PromQL spells strings, labels, durations and selectors. Prometheus 2
// reads all of it, except the quoted names that only Prometheus 3 can have
// given us.

#ifndef ASAP_PASSES_FRONTEND_PROMQLSPELLING_H
#define ASAP_PASSES_FRONTEND_PROMQLSPELLING_H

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

/// `label_replace(vector, "label", "value", "", "")`
std::string spellWithLabel(llvm::StringRef vector, llvm::StringRef label,
                           llvm::StringRef value);
/// `vector`, if `condition` has a series. If not, the query fails with an error
/// that holds `message`. It needs parentheses to be an operand.
std::string spellFailingUnless(llvm::StringRef vector,
                               llvm::StringRef condition,
                               llvm::StringRef message);

/// The pattern of the values that a label's `=`, `!=`, `in` or match names.
std::string patternOf(pre::ExprAttr test);
/// `label=~"value"`, where `comparison` is `=~`.
std::string spellMatcher(llvm::StringRef label, llvm::StringRef comparison,
                         llvm::StringRef value);
/// A matcher for each term of `condition`, which may be null. Nothing if a term
/// is no matcher. A parameter is spelled with its variables.
std::optional<std::vector<std::string>> spellMatchers(pre::ExprAttr condition);
std::string spellSelector(llvm::StringRef metric,
                          llvm::ArrayRef<std::string> matchers = {});
/// Nothing unless it reads one metric, and holds no parameter.
std::optional<std::string> spellSelector(pre::ScanOp scan);

} // namespace asap::prometheus

#endif // ASAP_PASSES_FRONTEND_PROMQLSPELLING_H
