// Bounds the digits of integer and decimal expressions, to tell which of them
// cannot overflow, and restates others so that they cannot.

#ifndef ASAP_DIALECTS_PRE_EXACTDIGITS_H
#define ASAP_DIALECTS_PRE_EXACTDIGITS_H

#include "dialects/pre/Attributes.h"

namespace asap::pre {

/// Whether `step`, leaving its operands aside, is a cast, sum, difference or
/// product of exact numbers whose type holds every result.
bool cannotOverflow(ExprAttr step, SchemaType row);

struct Widened {
  /// The same number in a wider type. It is 0 where `overflows` holds.
  ExprAttr value;
  /// Where the original's 64-bit integers overflow. Null if it has none.
  ExprAttr overflows;
};

/// `expr` with its `+`, `-` and `*` of exact numbers in types that hold every
/// result. Nothing if it could still fail.
std::optional<Widened> widenArithmetic(ExprAttr expr, SchemaType row);

} // namespace asap::pre

#endif // ASAP_DIALECTS_PRE_EXACTDIGITS_H
