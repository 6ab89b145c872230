// Remembers a vector at the evaluation times that later runs ask for again.

#ifndef ASAP_TOOLS_RUNTIME_EXEC_KEPTSTEPS_H
#define ASAP_TOOLS_RUNTIME_EXEC_KEPTSTEPS_H

#include "tools/runtime/exec/Node.h"

namespace asap::runtime {

/// `input` depends on nothing but the time, and reads no later sample. A step
/// that fails is not kept.
class KeptSteps final : public Node {
public:
  KeptSteps(VectorNode &input, std::optional<int64_t> retention)
      : input(input), retention(retention) {}

  Shared<Vector> at(const Moment &moment);

  /// Drops the steps that nothing will ask for from `now` on.
  void beginRun(int64_t now);
  /// No rule can now record a sample at the present.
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
  int64_t unsettledFrom = 0;
};

} // namespace asap::runtime

#endif // ASAP_TOOLS_RUNTIME_EXEC_KEPTSTEPS_H
