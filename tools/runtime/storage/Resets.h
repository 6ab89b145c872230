// The resets of one counter, with running totals of what they took away. The
// total of any window is then one subtraction.

#ifndef ASAP_TOOLS_RUNTIME_STORAGE_RESETS_H
#define ASAP_TOOLS_RUNTIME_STORAGE_RESETS_H

#include "tools/runtime/math/Accumulators.h"
#include "tools/runtime/math/RangeFunctions.h"
#include "tools/runtime/storage/Sharing.h"

namespace asap::runtime {

enum class ResetRule {
  /// A counter that drops began again from zero.
  PromQL,
  /// The same, unless it drops by less than an eighth: then it stood still.
  MetricsQL
};

/// What a drop from `before` to `after` takes away.
inline double lostInReset(double before, double after, ResetRule rule) {
  double drop = before - after;
  return rule == ResetRule::MetricsQL && drop * 8 < before ? drop : before;
}

/// A sample that is less than the one before it. NaN is less than nothing.
struct Reset {
  int64_t time;
  double before, after;
  /// For each `ResetRule`, what the earlier resets took away.
  Sum earlier[2];
};

class ResetList {
public:
  /// `previous` is the value before the samples, or NaN.
  void append(double previous, Samples samples);
  void dropUpTo(int64_t time);
  void dropAfter(int64_t time);

  void prefetch(int64_t start) const;
  /// Those in (start, end].
  std::span<const Reset> in(int64_t start, int64_t end) const;
  double lostIn(int64_t start, int64_t end, ResetRule rule) const;

  size_t bytes() const { return resets.bytes(); }

private:
  void noteEnds();

  SharedLog<Reset> resets;
  /// Of the outermost resets, so that most windows need not read the list.
  int64_t firstTime = 0, lastTime = 0;
};

} // namespace asap::runtime

#endif // ASAP_TOOLS_RUNTIME_STORAGE_RESETS_H
