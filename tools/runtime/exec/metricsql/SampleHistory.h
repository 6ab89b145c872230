// All the samples that a MetricsQL query reads of one series, by position. They
// are either decoded, or still in storage, where each access takes constant
// time.

#ifndef ASAP_TOOLS_RUNTIME_EXEC_METRICSQL_SAMPLEHISTORY_H
#define ASAP_TOOLS_RUNTIME_EXEC_METRICSQL_SAMPLEHISTORY_H

#include "tools/runtime/storage/Series.h"

namespace asap::runtime {

class SampleHistory {
public:
  SampleHistory(Samples samples) : samples(samples), range{0, samples.size()} {}
  /// `stored` must outlive it.
  SampleHistory(const SeriesView &stored, Positions range)
      : stored(&stored), range(range) {}

  size_t size() const { return range.size(); }
  Point operator[](size_t index) const {
    return stored ? stored->at(range.from + index)
                  : Point{samples.times[index], samples.values[index]};
  }
  size_t countUpTo(int64_t time) const {
    return stored ? std::clamp(stored->countUpTo(time), range.from, range.to) -
                        range.from
                  : runtime::countUpTo(samples, time);
  }

  /// What the resets between these samples took away from a counter.
  double lostIn(Positions part) const {
    if (stored)
      return stored
          ->counter({range.from + part.from, range.from + part.to},
                    ResetRule::MetricsQL)
          .lost;
    double lost = 0;
    for (size_t i = part.from + 1; i < part.to; ++i)
      if (samples.values[i] < samples.values[i - 1])
        lost += lostInReset(samples.values[i - 1], samples.values[i],
                            ResetRule::MetricsQL);
    return lost;
  }

  /// Only if they are decoded.
  Samples slice(Positions part) const {
    return samples.slice(part.from, part.to);
  }

private:
  Samples samples;
  const SeriesView *stored = nullptr;
  Positions range;
};

} // namespace asap::runtime

#endif // ASAP_TOOLS_RUNTIME_EXEC_METRICSQL_SAMPLEHISTORY_H
