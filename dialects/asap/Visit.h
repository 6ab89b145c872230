// A switch on all the operators of both dialects that has no default, so an op
// that a pass does not handle is a compile error.

#ifndef ASAP_DIALECTS_ASAP_VISIT_H
#define ASAP_DIALECTS_ASAP_VISIT_H

#include "dialects/asap/Ops.h"
#include "llvm/ADT/TypeSwitch.h"

namespace asap {

template <typename Result, typename... Ops>
Result visitAmong(mlir::Operation *op, auto visitor) {
  llvm::TypeSwitch<mlir::Operation *, Result> cases(op);
  auto addCase = [&]<typename Op>() {
    if constexpr (std::is_base_of_v<OperatorOpInterface::Trait<Op>, Op>)
      cases.template Case<Op>(visitor);
  };
  (addCase.template operator()<Ops>(), ...);
  return static_cast<Result>(cases);
}

/// Calls the one of `overloads` that takes the class of the operator `op`.
template <typename Result = void>
Result visitOperator(mlir::Operation *op, auto... overloads) {
  return visitAmong<Result,
#define GET_OP_LIST
#include "dialects/pre/Ops.cpp.inc"
                    ,
#define GET_OP_LIST
#include "dialects/asap/Ops.cpp.inc"
                    >(op, llvm::makeVisitor(overloads...));
}

} // namespace asap

#endif // ASAP_DIALECTS_ASAP_VISIT_H
