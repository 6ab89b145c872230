// The operators that move through time: selectors, shifts and subqueries.

#ifndef ASAP_TOOLS_RUNTIME_EXEC_WINDOWS_H
#define ASAP_TOOLS_RUNTIME_EXEC_WINDOWS_H

#include "tools/runtime/exec/Node.h"

namespace asap::runtime {

/// Each series' latest sample in the last `lookback`.
Compute<Vector> selectInstant(Context &context, const ScanPtr &scan,
                              int64_t lookback);

/// Each series' samples in the last `length`, and if `isClosed` the one at its
/// very start.
Compute<Matrix> selectRange(Context &context, const ScanPtr &scan,
                            int64_t length, bool isClosed);
/// The pass of either selector. A closed window reaches back 1ms more.
Pass readRaw(ScanPtr scan, int64_t length);

/// `input` at each multiple of `step` in the last `length`.
Compute<Matrix> subquery(Context &context, VectorNode &input, int64_t length,
                         int64_t step, bool isClosed);
Pass readSteps(int64_t length, int64_t step);

/// The rows that the evaluator's caller supplies for this index.
Compute<Vector> readInput(Context &context, size_t index);

/// PromQL's `@` and `offset`.
struct Shift {
  enum class From { Now, Start, End, Fixed };
  From from = From::Now;
  int64_t fixed = 0, offset = 0;

  Moment apply(Moment moment) const;
  Demand apply(Demand demand) const;
};

template <typename T>
Compute<T> shifted(NodeOf<T> &input, Shift shift) {
  return
      [&input, shift](const Moment &at) { return input.at(shift.apply(at)); };
}

} // namespace asap::runtime

#endif // ASAP_TOOLS_RUNTIME_EXEC_WINDOWS_H
