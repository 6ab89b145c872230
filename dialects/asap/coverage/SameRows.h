// Checks that a candidate is computed from the same rows as the value that it
// would stand for.

#ifndef ASAP_DIALECTS_ASAP_COVERAGE_SAMEROWS_H
#define ASAP_DIALECTS_ASAP_COVERAGE_SAMEROWS_H

#include "mlir/IR/Value.h"
#include <optional>
#include <string>

namespace asap {

/// How the rows behind `candidate` differ from those behind `value`, or nothing
/// if they are proven the same. Both have one type, and have been verified.
///
/// States must have the same coverage. Other values must read the same sources
/// through the same windows, limits and conditions. What they compute from
/// those rows is not compared.
std::optional<std::string> whyOtherRows(mlir::Value value,
                                        mlir::Value candidate);

} // namespace asap

#endif // ASAP_DIALECTS_ASAP_COVERAGE_SAMEROWS_H
