// VictoriaMetrics evaluates a graph as a whole, so that a point may depend on
// the others. These gather an input over all the steps, once for each run.

#ifndef ASAP_TOOLS_RUNTIME_EXEC_METRICSQL_STEPS_H
#define ASAP_TOOLS_RUNTIME_EXEC_METRICSQL_STEPS_H

#include "tools/runtime/exec/Node.h"

namespace asap::runtime {

/// A graph's steps: each `t + n * step` in [from, to], at evaluation time t.
struct Steps {
  /// In seconds.
  Formula from, to, step;

  struct Times {
    int64_t first, last, step;
    /// The later bound, which is less than a step after `last`.
    int64_t end;
  };
  Times around(const Moment &at) const;
};

/// Each series' samples, except NaNs, from the start of the first step's window
/// up to `to`. The matrix's `end` is that of the last step's window.
Compute<Matrix> gatherWindows(MatrixNode &input, Steps steps);

/// Each series' value at each step that has it.
Compute<Matrix> gatherValues(VectorNode &input, Steps steps);

/// Reads the result of either function above. Every step evaluates `node` at
/// the last step's time, so a memoized node is computed only once.
struct Gathered {
  MatrixNode &node;
  Steps steps;
  /// How far the windows run past their evaluation time, in milliseconds.
  int64_t lead = 0;

  struct Result {
    Shared<Matrix> matrix;
    /// The evaluation time, shifted by any `offset` or `@` of the input.
    int64_t time;
    int64_t step;
  };
  Result at(Moment moment) const;
};

} // namespace asap::runtime

#endif // ASAP_TOOLS_RUNTIME_EXEC_METRICSQL_STEPS_H
