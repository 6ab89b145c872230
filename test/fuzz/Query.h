// What must hold of any text that is given to a frontend for series.

#ifndef ASAP_TEST_FUZZ_QUERY_H
#define ASAP_TEST_FUZZ_QUERY_H

#include "dialects/pre/Ops.h"

namespace asap::fuzz {

/// `text` is either rejected, with a readable reason and a place within it, or
/// becomes valid IR that survives printing, as IR and as PromQL.
void checkQuery(pre::QueryLanguage language, llvm::StringRef text);

} // namespace asap::fuzz

#endif // ASAP_TEST_FUZZ_QUERY_H
