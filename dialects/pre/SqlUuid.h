// The type of a UUID. It is not text: 'A0EE...' and '{a0ee...}' are one value.

#ifndef ASAP_DIALECTS_PRE_SQLUUID_H
#define ASAP_DIALECTS_PRE_SQLUUID_H

#include "mlir/IR/Types.h"

namespace asap::pre {

/// Written `uuid` in a schema or a cast, and nowhere else.
class UuidType
    : public mlir::Type::TypeBase<UuidType, mlir::Type, mlir::TypeStorage> {
public:
  using Base::Base;
  static constexpr llvm::StringLiteral name = "pre.uuid";
  static constexpr llvm::StringLiteral getMnemonic() { return "uuid"; }
};

} // namespace asap::pre

#endif // ASAP_DIALECTS_PRE_SQLUUID_H
