// Makes the results of rules data for the queries that follow.

#ifndef ASAP_TOOLS_RUNTIME_REPLAY_RECORDER_H
#define ASAP_TOOLS_RUNTIME_REPLAY_RECORDER_H

#include "tools/runtime/replay/History.h"

namespace asap::runtime {

class Recorder {
public:
  Recorder(Program &program, const History &history);

  /// Gives the result of the program's query `rule` that rule's name and
  /// labels. Fails the evaluation if two series then have the same.
  Shared<Vector> relabel(size_t rule, const Vector &result);

  /// Stores a rule's output at `now`, and marks as stale the series that it
  /// gave last time and no longer does. Does nothing while the data has that.
  void record(size_t rule, const Vector &result, int64_t now);

  /// Adds the label sets that must outlive their generation.
  void listRemembered(LabelColumn &live) const;

private:
  struct Rule {
    LabelMap relabel;
    LabelMemo<const Route *> toRoutes;
    /// Nothing until it has recorded once.
    std::optional<LabelColumn> previous;
  };

  LabelColumn findEnded(size_t rule, const LabelColumn &current);

  Program &program;
  const History &history;
  std::map<size_t, Rule> rules;
};

} // namespace asap::runtime

#endif // ASAP_TOOLS_RUNTIME_REPLAY_RECORDER_H
