// A window over a scan's raw samples, at a fixed distance from the evaluation
// time.

#ifndef ASAP_TOOLS_RUNTIME_EXEC_SCANWINDOW_H
#define ASAP_TOOLS_RUNTIME_EXEC_SCANWINDOW_H

#include "tools/runtime/exec/Node.h"

namespace asap::runtime {

struct ScanWindow {
  ScanPtr scan;
  int64_t length = 0, offset = 0;
  /// Whether it includes its start, as in Prometheus 2.
  bool isClosed = false;

  /// The times of its samples.
  Span at(int64_t time) const {
    return {time - offset - length - isClosed, time - offset};
  }

  /// Asks for its raw samples at each time of `demand`, and for `slack` more
  /// before them.
  void require(const Demand &demand, Needs &needs, int64_t slack = 0) const {
    Needs::OfScan &need = needs.of(scan);
    need.rawReads.add(
        demand.times.shifted(-offset).extendedBack(length + isClosed + slack));
    need.allReads.add(need.rawReads);
  }
};

} // namespace asap::runtime

#endif // ASAP_TOOLS_RUNTIME_EXEC_SCANWINDOW_H
