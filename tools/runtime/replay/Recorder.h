// Writes rules' results into storage, where later queries can read them.

#ifndef ASAP_TOOLS_RUNTIME_REPLAY_RECORDER_H
#define ASAP_TOOLS_RUNTIME_REPLAY_RECORDER_H

#include "tools/runtime/exec/Evaluator.h"
#include "tools/runtime/replay/History.h"
#include "tools/runtime/storage/Storage.h"

#include <deque>

namespace asap::runtime {

class Recorder {
public:
  Recorder(const Program &program, Storage &storage, Evaluator &evaluator,
           const History &history);

  /// Gives the result of the program's query `rule` that rule's name and
  /// labels. Fails the evaluation if two series then have the same.
  Shared<Vector> relabel(size_t rule, const Vector &result);

  /// Stores a rule's output at `now`, and marks as stale the series that have
  /// left it since the last run. Does nothing before `History::takeoverOf`.
  void record(size_t rule, const Vector &result, int64_t now);

  /// Appends the label ids in use here, so that they are not freed.
  void listRemembered(LabelColumn &live) const;

private:
  struct Rule {
    LabelMap relabel;
    LabelMemo<const Route *> toRoutes;
    /// The series of the rule's last output, if it has had one.
    std::optional<LabelColumn> previous;
  };

  LabelColumn findEnded(size_t rule, const LabelColumn &current);
  SeriesRef *refOf(LabelId id);
  int64_t lastTimeOf(LabelId id);

  Storage &storage;
  Evaluator &evaluator;
  LabelTable &table;
  const History &history;
  std::map<size_t, Rule> rules;
  PerGeneration<std::deque<SeriesRef>> refs;
};

} // namespace asap::runtime

#endif // ASAP_TOOLS_RUNTIME_REPLAY_RECORDER_H
