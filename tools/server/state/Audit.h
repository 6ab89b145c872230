// Compares small slices of state with the upstream, in turn. This finds what no
// read of new samples shows: a deletion, an imported block, a very late push.

#ifndef ASAP_TOOLS_SERVER_STATE_AUDIT_H
#define ASAP_TOOLS_SERVER_STATE_AUDIT_H

#include "tools/server/state/ServedPlan.h"

namespace asap::server {

/// Only one thread may call `takeTurn`.
class Audit {
public:
  explicit Audit(Link &link) : link(link), lastTurn(link.steadyNow()) {}

  /// Checks one slice, if its share of what the queries would have cost as
  /// written pays for it. `asWrittenSeconds` is that of all answers so far.
  /// Returns whether it could pay for another.
  bool takeTurn(ServedPlan &plan, double asWrittenSeconds);

  std::atomic<uint64_t> slicesChecked = 0;
  /// How long one pass over all state takes at the pace so far, or 0.
  std::atomic<double> sweepSeconds = 0;

private:
  /// Each returns whether it found anything to check.
  bool checkFeed(Feed &feed);
  bool checkKeptSteps(ServedPlan &plan);

  /// How far the passes over a feed have come. Each goes back in time.
  struct Sweep {
    int64_t next = runtime::never;
    uint64_t turns = 0, passes = 0;
  };

  Link &link;
  /// In seconds: what may be spent, and the totals since the start.
  double budget = 0, earned = 0, spent = 0, elapsed = 0;
  double predictedSeconds = 0;
  int64_t lastTurn;
  size_t turn = 0;
  /// By selector.
  std::map<std::string, Sweep> sweeps;
  /// The kept steps that are being checked, and the next time among them.
  Leftovers::RunKey run;
  int64_t nextStep = runtime::never;
};

} // namespace asap::server

#endif // ASAP_TOOLS_SERVER_STATE_AUDIT_H
