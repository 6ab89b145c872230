// Guarantees as an operator would say them.

#ifndef ASAP_TOOLS_REPORT_WORDS_H
#define ASAP_TOOLS_REPORT_WORDS_H

#include "passes/select/explain/Describe.h"
#include "passes/select/explain/Quantities.h"

namespace asap::words {

/// What a planned query's answer can be trusted to be.
std::string guarantee(pre::QueryOp query);
/// Why that guarantee says less than it seems to, if it does.
std::optional<std::string> caution(pre::QueryOp query);

/// A sentence on how `metric` promises less than a relative error.
llvm::StringRef weaknessOf(ErrorMetric metric);

} // namespace asap::words

#endif // ASAP_TOOLS_REPORT_WORDS_H
