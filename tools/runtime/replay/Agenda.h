// Turns a schedule into the runs of a program's queries, and works out from it
// what each node and scan will be asked for.

#ifndef ASAP_TOOLS_RUNTIME_REPLAY_AGENDA_H
#define ASAP_TOOLS_RUNTIME_REPLAY_AGENDA_H

#include "tools/runtime/exec/Program.h"
#include <queue>

namespace asap::runtime {

/// The least `phase + n * period` that is at or after `from`.
int64_t nextOnGrid(int64_t from, int64_t period, int64_t phase);

/// What a replay will read.
struct Reads {
  Needs needs;
  /// By `OperatorId`.
  std::vector<Demand> demands;
};

/// Queries and rules are identified by their index in `Program::queries`.
class Agenda {
public:
  /// Stops the replay if the schedule makes no sense.
  Agenda(const std::vector<Query> &queries, const Schedule &schedule);

  /// Makes query i also run from `times[i]` until the schedule starts. Each
  /// time is on its query's grid, or is `never`. Call before the first `take`.
  void setWarmUps(std::vector<int64_t> times);
  /// The time of the rule's first run in the warm-up, or `never`.
  int64_t warmUpOf(size_t rule) const { return warmUps[rule]; }
  /// The time of the query's first run after the warm-up, or `never`.
  int64_t firstRunOf(size_t query) const {
    return firstRunFrom(queries[query], schedule.start);
  }
  bool isWarmUp(int64_t time) const { return time < schedule.start; }

  /// Passes the demand of every query that will run down to the scans.
  Reads passDemand(const Program &program) const;

  /// The time of the next run, or `never`.
  int64_t next() const { return due.empty() ? never : due.top().first; }
  /// Removes the next run, and returns the index of its query.
  size_t take();

  /// The first evaluation of the run at `now`. A range query's other
  /// evaluations follow every `step`, up to `now`.
  Moment firstMoment(const Query &query, int64_t now) const;

private:
  /// The first time at or after `from` at which the query runs, or `never`.
  int64_t firstRunFrom(const Query &query, int64_t from) const;
  Demand demandOf(size_t index) const;

  const std::vector<Query> &queries;
  const Schedule &schedule;
  std::vector<int64_t> warmUps;
  /// The first time after the warm-up at which anything runs.
  int64_t firstRun = never;
  using Run = std::pair<int64_t, size_t>;
  std::priority_queue<Run, std::vector<Run>, std::greater<>> due;
};

} // namespace asap::runtime

#endif // ASAP_TOOLS_RUNTIME_REPLAY_AGENDA_H
