// The alerts of one alerting rule, which go from pending to firing as
// Prometheus's do.

#ifndef ASAP_TOOLS_RUNTIME_REPLAY_ALERTS_H
#define ASAP_TOOLS_RUNTIME_REPLAY_ALERTS_H

#include "tools/runtime/exec/Program.h"
#include "tools/runtime/templates/LabelTemplate.h"

#include <llvm/ADT/MapVector.h>

namespace asap::runtime {

inline constexpr std::string_view alertNameLabel = "alertname",
                                  alertStateLabel = "alertstate";

class Alerts {
public:
  Alerts(const Query &query, LabelTable &table);
  Alerts(const Alerts &) = delete;
  Alerts &operator=(const Alerts &) = delete;

  /// Takes the result of the rule's expression at `now`. Fails the evaluation
  /// if two series make one alert, a label's template cannot be expanded, or
  /// there are more alerts than the limit.
  void update(const Vector &result, int64_t now);

  std::vector<Evaluation::Alert> list() const;
  /// The alerts' samples of `ALERTS` and `ALERTS_FOR_STATE`, if those are read.
  Vector samples();

  /// Appends the label ids in use here, so that they are not freed.
  void listRemembered(LabelColumn &live) const;

private:
  struct State {
    int64_t activeSince, lastSeen;
    bool isFiring = false;
    /// When the condition stopped holding, during `keep_firing_for`.
    int64_t missingSince = never;
  };

  [[noreturn]] void refuse(const std::string &why) const;
  LabelSet labelsOf(const LabelSet &series, double value) const;
  /// Maps an alert to its series in one of the rule's outputs.
  LabelMap mapToSeries(const RuleOutput &output, std::string_view state);

  const Query &query;
  const AlertingRule &rule;
  LabelTable &table;
  std::vector<std::pair<std::string, LabelTemplate>> templates;
  bool labelsReadValue = false;
  LabelMap toAlerts, toPending, toFiring, toForState;
  llvm::MapVector<LabelId, State> active;
};

} // namespace asap::runtime

#endif // ASAP_TOOLS_RUNTIME_REPLAY_ALERTS_H
