// The output of rules that is already in the input data. The replay uses it
// until each rule takes over, at the replay's start at the latest.

#ifndef ASAP_TOOLS_RUNTIME_REPLAY_HISTORY_H
#define ASAP_TOOLS_RUNTIME_REPLAY_HISTORY_H

#include "tools/runtime/exec/Program.h"

namespace asap::runtime {

/// A series belongs to a rule if it has the name and labels that the rule sets.
/// Rules are identified by their index in `Program::queries`.
class History {
public:
  struct Series {
    const LabelSet *labels;
    /// The time of its last sample or stale marker before the replay's start.
    int64_t lastTime;
    /// The rules that may write this series.
    std::vector<size_t> rules;
  };

  History(const std::vector<Query> &queries, const SampleSource &source,
          int64_t start);

  /// The time after which the source's samples of `series` are ignored.
  int64_t cutoffOf(size_t series) const {
    return held.contains(series) ? start - 1 : never;
  }
  const std::vector<const Series *> &seriesOf(size_t rule) const {
    return byRule[rule];
  }
  /// The rule's output before this time is in the data.
  int64_t takeoverOf(size_t rule) const { return takeovers[rule]; }

private:
  int64_t start;
  /// Keyed by the series' index in the source.
  std::map<size_t, Series> held;
  std::vector<std::vector<const Series *>> byRule;
  std::vector<int64_t> takeovers;
};

} // namespace asap::runtime

#endif // ASAP_TOOLS_RUNTIME_REPLAY_HISTORY_H
