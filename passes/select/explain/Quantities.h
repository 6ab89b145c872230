// Formats quantities for people to read.

#ifndef ASAP_PASSES_SELECT_EXPLAIN_QUANTITIES_H
#define ASAP_PASSES_SELECT_EXPLAIN_QUANTITIES_H

#include "llvm/ADT/StringRef.h"

namespace asap::words {

/// With thousands separators and no trailing zeros: `1,234.5`.
std::string fixed(double value, int decimals);
/// To three significant digits, with no exponent: `0.000123`, `1,230`.
std::string number(double value);
std::string bytes(double count);
std::string milliseconds(double ms);
/// `1 query`, `1,200 queries`.
std::string count(double n, llvm::StringRef one, llvm::StringRef many);

} // namespace asap::words

#endif // ASAP_PASSES_SELECT_EXPLAIN_QUANTITIES_H
