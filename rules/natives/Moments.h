// A SQL mean, from a sum and a count.

#ifndef ASAP_RULES_NATIVES_MOMENTS_H
#define ASAP_RULES_NATIVES_MOMENTS_H

#include "dialects/pre/Attributes.h"

namespace asap {

/// Whether `meanOf` is precise for values of this type.
bool hasMeanFromSum(mlir::Type summed);

/// `sum / count` as a double. An exact sum is not rounded first, or the mean of
/// 0.1, 0.2 and 0.3 would not be 0.2: its digits are divided by `count * unit`.
/// If they are too many for a double, the mean's whole part is taken out first.
pre::ExprAttr meanOf(pre::ExprAttr sum, mlir::Type sumType,
                     pre::ExprAttr count);

} // namespace asap

#endif // ASAP_RULES_NATIVES_MOMENTS_H
