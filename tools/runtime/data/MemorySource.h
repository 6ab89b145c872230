// A sample source that holds all its samples in memory.

#ifndef ASAP_TOOLS_RUNTIME_DATA_MEMORYSOURCE_H
#define ASAP_TOOLS_RUNTIME_DATA_MEMORYSOURCE_H

#include "tools/runtime/data/SampleSource.h"

#include <map>

namespace asap {

class MemorySource final : public SampleSource {
public:
  /// The index of the series with these labels, which is added if it is new.
  size_t addSeries(const LabelSet &labels);

  /// Adds a sample, replacing any at the same time. This takes constant time
  /// only when it is the series' latest. A `histogram` stands in for `value`.
  void add(size_t series, int64_t time, double value,
           HistogramPtr histogram = nullptr);

  /// Replaces all samples of a series. `times` must strictly increase.
  void assign(size_t series, std::vector<int64_t> times,
              std::vector<double> values,
              std::vector<HistogramPtr> histograms = {});

  SampleRun samples(size_t series) const {
    const auto &[times, values, histograms] = columns[series];
    return {times, values, histograms};
  }

  const std::vector<LabelSet> &series() const override { return labelSets; }
  TimeSpan span() const override;
  std::unique_ptr<SampleCursor> replay() const override;

private:
  struct Columns {
    std::vector<int64_t> times;
    std::vector<double> values;
    std::vector<HistogramPtr> histograms;
  };

  std::vector<LabelSet> labelSets;
  std::vector<Columns> columns;
  std::map<LabelSet, size_t> indices;
};

} // namespace asap

#endif // ASAP_TOOLS_RUNTIME_DATA_MEMORYSOURCE_H
