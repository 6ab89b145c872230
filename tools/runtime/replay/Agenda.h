// Turns a schedule into the runs of a program's queries, and works out from it
// what each node and scan will be asked for.

#ifndef ASAP_TOOLS_RUNTIME_REPLAY_AGENDA_H
#define ASAP_TOOLS_RUNTIME_REPLAY_AGENDA_H

#include "tools/runtime/replay/Program.h"
#include <queue>

namespace asap::runtime {

/// The first time at or after `from` that is `phase` past a multiple of
/// `period`.
int64_t nextOnGrid(int64_t from, int64_t period, int64_t phase);

/// A query is known by its place among the program's.
class Agenda {
public:
  /// Stops the replay if the schedule makes no sense.
  Agenda(const std::vector<Query> &queries, const Schedule &schedule);

  /// Also runs each query on its grid from its time here, which is on that grid
  /// or `never`, to the start. Call it before any run is taken.
  void setWarmUps(std::vector<int64_t> times);
  /// The time of the rule's first run in the warm-up, or `never`.
  int64_t warmUpOf(size_t rule) const { return warmUps[rule]; }
  /// The time of the query's first run after the warm-up, or `never`.
  int64_t firstRunOf(size_t query) const {
    return firstRunFrom(queries[query], schedule.start);
  }
  bool isWarmUp(int64_t time) const { return time < schedule.start; }

  /// Passes the demand of every query that will run down to the scans. Call it
  /// again after lengthening a warm-up.
  void passDemand(Program &program) const;

  /// The time of the next run, or `never`.
  int64_t next() const { return due.empty() ? never : due.top().first; }
  /// Takes the next run, and gives the place of its query.
  size_t take();

  /// The first evaluation of the run at `now`. A run goes on by `step` for as
  /// long as that is above zero and the time is not past `now`.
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
