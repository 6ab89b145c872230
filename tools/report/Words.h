// Describes guarantees in plain words, for the reports.

#ifndef ASAP_TOOLS_REPORT_WORDS_H
#define ASAP_TOOLS_REPORT_WORDS_H

#include "passes/select/explain/Describe.h"
#include "passes/select/explain/Quantities.h"

namespace asap::words {

/// What a planned query's answer can be trusted to be.
std::string guarantee(pre::QueryOp query);
/// A caveat, if the query's guarantee is weaker than it sounds.
std::optional<std::string> caution(pre::QueryOp query);

/// A sentence on how `metric` promises less than a relative error.
llvm::StringRef weaknessOf(ErrorMetric metric);

} // namespace asap::words

#endif // ASAP_TOOLS_REPORT_WORDS_H
