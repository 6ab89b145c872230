// VictoriaMetrics evaluates a graph as a whole, so that a point may depend on
// the others. These gather an input over all the steps, once for each run.

#ifndef ASAP_TOOLS_RUNTIME_EXEC_METRICSQL_STEPS_H
#define ASAP_TOOLS_RUNTIME_EXEC_METRICSQL_STEPS_H

#include "tools/runtime/exec/Node.h"

namespace asap::runtime {

/// The times between two bounds that are whole steps from the evaluation time.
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

/// Each series' samples from the first step's window up to the later bound, but
/// for NaN. It has the `end` of the last step's window.
Compute<Matrix> gatherWindows(MatrixNode &input, Steps steps);

/// Each series' value at each step that has it.
Compute<Matrix> gatherValues(VectorNode &input, Steps steps);

/// Reads a node of either kind. All steps ask it for the last, so a node that
/// remembers its results computes one.
struct Gathered {
  MatrixNode &node;
  Steps steps;

  struct Result {
    Shared<Matrix> matrix;
    /// The evaluation time, as the matrix's samples count it.
    int64_t time;
    int64_t step;
  };
  Result at(Moment moment) const;
};

} // namespace asap::runtime

#endif // ASAP_TOOLS_RUNTIME_EXEC_METRICSQL_STEPS_H
