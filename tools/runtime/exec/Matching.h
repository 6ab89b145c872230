// The operators that pair the series of two vectors by their labels.

#ifndef ASAP_TOOLS_RUNTIME_EXEC_MATCHING_H
#define ASAP_TOOLS_RUNTIME_EXEC_MATCHING_H

#include "tools/runtime/exec/Node.h"
#include "tools/runtime/math/MixedOperators.h"
#include "tools/runtime/math/ScalarFunctions.h"

namespace asap::runtime {

enum class SetOperator { And, Or, Unless };

/// With `bareMatchesAll`, a right side that is one series with no labels
/// matches every series of the left.
Compute<Vector> combineSets(Context &context, VectorNode &lhs, VectorNode &rhs,
                            SetOperator kind, const Grouping &matching,
                            bool bareMatchesAll);

/// An arithmetic or comparison operator with its modifiers.
struct Join {
  enum class Result { Arithmetic, ArithmeticWithName, Filter, Bool };
  enum class Many { Neither, Left, Right };

  /// Null if it gives nothing for two floats.
  ColumnFunction function;
  MixedOperator mixed;
  Result result;
  Grouping matching;
  Many many = Many::Neither;
  /// Labels that come from the side that matches once.
  std::vector<std::string> copied;
  /// A side that is one series with no labels matches every series of the
  /// other, unless it is the side with `many`.
  bool bareMatchesAll = false;
};

Compute<Vector> joinVectors(Context &context, VectorNode &lhs, VectorNode &rhs,
                            const Join &join);

} // namespace asap::runtime

#endif // ASAP_TOOLS_RUNTIME_EXEC_MATCHING_H
