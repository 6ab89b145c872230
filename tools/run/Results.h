// Writes evaluations, for people or as one JSON object a line.

#ifndef ASAP_TOOLS_RUN_RESULTS_H
#define ASAP_TOOLS_RUN_RESULTS_H

#include "tools/runtime/Runtime.h"
#include <llvm/Support/JSON.h>

namespace asap::run {

/// JSON holds only valid UTF-8, and a label may not.
llvm::json::Value jsonText(llvm::StringRef text);

void printText(llvm::raw_ostream &os, llvm::StringRef query,
               const runtime::Evaluation &evaluation);
void printJson(llvm::raw_ostream &os, llvm::StringRef query,
               const runtime::Evaluation &evaluation);

} // namespace asap::run

#endif // ASAP_TOOLS_RUN_RESULTS_H
