// Writes the rows of an evaluation, for people or as one JSON object a line.

#ifndef ASAP_TOOLS_RUN_TABLERESULTS_H
#define ASAP_TOOLS_RUN_TABLERESULTS_H

#include "tools/runtime/tables/TableRuntime.h"
#include <llvm/Support/raw_ostream.h>

namespace asap::run {

void printRowsAsText(llvm::raw_ostream &os, llvm::StringRef query,
                     const tables::Evaluation &evaluation);
void printRowsAsJson(llvm::raw_ostream &os, llvm::StringRef query,
                     const tables::Evaluation &evaluation);

} // namespace asap::run

#endif // ASAP_TOOLS_RUN_TABLERESULTS_H
