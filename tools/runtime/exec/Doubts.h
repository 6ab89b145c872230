// State cannot answer for every window. These nodes find the series for which
// it cannot, and put answers from their raw samples in place of the state's.

#ifndef ASAP_TOOLS_RUNTIME_EXEC_DOUBTS_H
#define ASAP_TOOLS_RUNTIME_EXEC_DOUBTS_H

#include "tools/runtime/exec/ScanWindow.h"

namespace asap::runtime {

/// The windows that are doubted, besides those with native histograms.
struct Doubts {
  /// Those with values so large that the order of additions decides an
  /// overflow.
  bool hugeValues = false;
  /// Those with values of both signs. With `AllSeries`, every window is doubted
  /// unless all have values of one and the same sign.
  enum class Signs { Any, EachSeries, AllSeries } signs = Signs::Any;
};

/// The raw samples of each doubted series of `states`, in their order. The
/// states' rows are together those of `selectors` and `others`. A check of
/// signs needs a family that answers quantiles.
Compute<Matrix> selectDoubted(Context &context, StatesNode &states,
                              Doubts doubts,
                              const std::vector<ScanWindow> &selectors,
                              std::vector<MatrixNode *> others);

/// `answers`, which are read from `states`, with the rows of `exact` for the
/// series of `doubted`. Both keep their metric names.
Compute<Vector> replaceDoubted(Context &context, StatesNode &states,
                               Compute<Vector> answers, MatrixNode &doubted,
                               VectorNode &exact, bool keepsName);

/// A top-k's states from panes, unless `window` has a weight that its sketch
/// could not take. Then they are `rebuilt`, where no such item holds a place.
Compute<States> rebuildIfOdd(Context &context, StatesNode &merged,
                             const ScanWindow &window, StatesNode &rebuilt);

} // namespace asap::runtime

#endif // ASAP_TOOLS_RUNTIME_EXEC_DOUBTS_H
