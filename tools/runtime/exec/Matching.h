// The operators that pair the series of two vectors by their labels.

#ifndef ASAP_TOOLS_RUNTIME_EXEC_MATCHING_H
#define ASAP_TOOLS_RUNTIME_EXEC_MATCHING_H

#include "tools/runtime/exec/Node.h"
#include "tools/runtime/math/ScalarFunctions.h"

namespace asap::runtime {

enum class SetOperator { And, Or, Unless };

Compute<Vector> combineSets(Context &context, VectorNode &lhs, VectorNode &rhs,
                            SetOperator kind, const Grouping &matching);

/// An arithmetic or comparison operator with its modifiers.
struct Join {
  enum class Result { Arithmetic, Filter, Bool };
  enum class Many { Neither, Left, Right };

  ColumnFunction function;
  Result result;
  Grouping matching;
  Many many = Many::Neither;
  /// Labels that come from the side that matches once.
  std::vector<std::string> copied;
};

Compute<Vector> joinVectors(Context &context, VectorNode &lhs, VectorNode &rhs,
                            const Join &join);

} // namespace asap::runtime

#endif // ASAP_TOOLS_RUNTIME_EXEC_MATCHING_H
