// How `rate`, `increase` and `delta` stretch the change between a window's
// outermost samples towards the window's ends.

#ifndef ASAP_TOOLS_RUNTIME_MATH_EXTRAPOLATION_H
#define ASAP_TOOLS_RUNTIME_MATH_EXTRAPOLATION_H

#include "tools/runtime/math/RangeFunctions.h"

#include <algorithm>

namespace asap::runtime {

struct Growth {
  /// At least 2.
  size_t samples;
  int64_t firstTime, lastTime;
  /// The first value, and the last less the first plus what resets took away.
  double first, change;
};

/// What to multiply the change by. It reaches all the way to an end where one
/// more sample would have, and half a spacing where the series seems to start
/// or stop inside the window. With `stopsAtZero`, as for a counter, it reaches
/// no further back than where the series was 0.
inline double stretchOf(const Growth &growth, const RangeCall &call,
                        bool stopsAtZero, bool perSecond) {
  auto seconds = [](int64_t ms) { return double(ms) / 1000; };
  double covered = seconds(growth.lastTime - growth.firstTime);
  double spacing = covered / double(growth.samples - 1);
  auto reach = [&](double gap) {
    return gap < spacing * 1.1 ? gap : spacing / 2;
  };
  auto cutAtZero = [&](double gap) {
    return stopsAtZero && growth.change > 0 && growth.first >= 0
               ? std::min(gap, covered * (growth.first / growth.change))
               : gap;
  };
  double before = seconds(growth.firstTime - call.start);
  before = call.semantics.cutsGapAtZeroFirst() ? reach(cutAtZero(before))
                                               : cutAtZero(reach(before));
  double stretch =
      (covered + before + reach(seconds(call.end - growth.lastTime))) / covered;
  return perSecond ? stretch / seconds(call.end - call.start) : stretch;
}

} // namespace asap::runtime

#endif // ASAP_TOOLS_RUNTIME_MATH_EXTRAPOLATION_H
