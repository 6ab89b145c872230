// Caches the steps of a range query or subquery from one run to the next.

#ifndef ASAP_TOOLS_RUNTIME_EXEC_KEPTSTEPS_H
#define ASAP_TOOLS_RUNTIME_EXEC_KEPTSTEPS_H

#include "tools/runtime/exec/Node.h"

namespace asap::runtime {

/// `input` must depend only on the evaluation time, and read no later sample. A
/// step that fails is not cached.
class KeptSteps final : public Node {
public:
  KeptSteps(VectorNode &input, std::optional<int64_t> retention)
      : input(input), retention(retention) {}

  Shared<Vector> at(const Moment &moment);

  /// Drops the steps before `oldest`, and those past the retention. Without
  /// these calls, steps last only until they are invalidated.
  void beginRun(int64_t now, int64_t oldest);
  /// Marks the present step as final: no rule can still record a sample there.
  void endRun();

  void listLabels(LabelColumn &live) const;
  size_t bytes() const { return heldBytes; }

private:
  using Steps = std::map<int64_t, Shared<Vector>>;

  void forget() override;
  void erase(Steps::iterator first, Steps::iterator last);

  VectorNode &input;
  std::optional<int64_t> retention;
  Steps steps;
  size_t heldBytes = 0;
  /// The steps from this time on may still change.
  int64_t unsettledFrom = -never;
};

} // namespace asap::runtime

#endif // ASAP_TOOLS_RUNTIME_EXEC_KEPTSTEPS_H
