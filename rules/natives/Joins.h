// Which side of a join an aggregate is taken to.

#ifndef ASAP_RULES_NATIVES_JOINS_H
#define ASAP_RULES_NATIVES_JOINS_H

#include "dialects/pre/Ops.h"

namespace asap {

/// The input of a join that has the rows of its largest table, if one does.
mlir::OpOperand *largeSideOf(pre::JoinOp join);

} // namespace asap

#endif // ASAP_RULES_NATIVES_JOINS_H
