// What the data already holds of the series that rules write. It stands until
// the rules take over, which they do by the start of the replay.

#ifndef ASAP_TOOLS_RUNTIME_REPLAY_HISTORY_H
#define ASAP_TOOLS_RUNTIME_REPLAY_HISTORY_H

#include "tools/runtime/replay/Program.h"

namespace asap::runtime {

/// A series is a rule's if it has the name and the labels that the rule sets.
/// A rule is known by its place among the program's queries.
class History {
public:
  struct Series {
    const LabelSet *labels;
    /// Of its last sample or stale marker before the start.
    int64_t lastTime;
    /// The rules that may carry it on.
    std::vector<size_t> rules;
  };

  History(const std::vector<Query> &queries, const SampleSource &source,
          int64_t start);

  /// The samples after this time of one of the source's series are ignored.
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
  /// By their places in the source.
  std::map<size_t, Series> held;
  std::vector<std::vector<const Series *>> byRule;
  std::vector<int64_t> takeovers;
};

} // namespace asap::runtime

#endif // ASAP_TOOLS_RUNTIME_REPLAY_HISTORY_H
