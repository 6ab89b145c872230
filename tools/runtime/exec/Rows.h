// The operators that treat each row of a vector on its own, or make rows.

#ifndef ASAP_TOOLS_RUNTIME_EXEC_ROWS_H
#define ASAP_TOOLS_RUNTIME_EXEC_ROWS_H

#include "tools/runtime/exec/Node.h"
#include "tools/runtime/math/MixedOperators.h"

namespace asap::runtime {

/// A string computed from a series' labels.
using LabelText = std::function<std::string(const LabelSet &)>;

Compute<Vector> filterRows(VectorNode &input, Formula condition);

/// `condition`, but false for a native histogram.
Formula ofFloatsOnly(Formula condition);

/// Sets each value, and drops the metric name. `value` must take the row of a
/// native histogram too, and so not read its value.
Compute<Vector> projectRows(Context &context, VectorNode &input, Formula value);

/// The same for a formula that reads the value. It drops a native histogram,
/// unless all that it does is apply `scalings` in turn.
struct Scaling {
  MixedOperator apply;
  Formula factor;
};
Compute<Vector> projectValues(Context &context, VectorNode &input,
                              Formula value, std::vector<Scaling> scalings);

Compute<Vector> relabelRows(Context &context, VectorNode &input,
                            const std::string &label, const LabelText &text);

Compute<Vector> concatRows(Context &context, std::vector<VectorNode *> inputs);

/// One row with no labels.
Compute<Vector> oneRow(Formula value);

/// A row of value 1 when `input` has none.
template <typename T>
Compute<Vector> absent(Context &context, NodeOf<T> &input, LabelSet labels) {
  return [&context, &input, labels = std::move(labels)](const Moment &at) {
    Vector result;
    if (input.at(at)->labels.empty())
      result.add(context.labels.intern(labels), 1);
    return share(std::move(result));
  };
}

} // namespace asap::runtime

#endif // ASAP_TOOLS_RUNTIME_EXEC_ROWS_H
