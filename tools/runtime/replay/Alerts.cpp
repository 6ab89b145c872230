#include "tools/runtime/replay/Alerts.h"

#include "dialects/pre/Duration.h"
#include "dialects/support/Text.h"
#include "tools/runtime/math/EvaluationError.h"

namespace asap::runtime {

Alerts::Alerts(const Query &query, LabelTable &table)
    : query(query), rule(*query.alert), table(table),
      toAlerts(mapLabels(
          table,
          [this](const LabelSet &series) { return labelsOf(series, 0); })),
      toPending(mapToSeries(query.outputs[0], "pending")),
      toFiring(mapToSeries(query.outputs[0], "firing")),
      toForState(mapToSeries(query.outputs[1], "")) {
  for (const auto &[name, text] : query.labels)
    labelsReadValue |=
        templates.emplace_back(name, LabelTemplate(text)).second.mayReadValue();
}

void Alerts::refuse(const std::string &why) const {
  // Prometheus would have the alert, so its readers would be wrong without it.
  if (std::ranges::any_of(query.outputs, [](const RuleOutput &output) {
        return !output.readers.empty();
      }))
    throw ReplayError(why + "; another query reads that alert");
  throw EvaluationError(why);
}

LabelSet Alerts::labelsOf(const LabelSet &series, double value) const {
  LabelSet labels = series;
  setLabel(labels, metricNameLabel, "");
  for (const auto &[name, text] : templates) {
    auto expanded = text.expand(series, value, rule.externalLabels);
    if (!expanded)
      refuse("cannot expand the label " + quote(name) + " of the alert " +
             quote(rule.name) + ": " + expanded.error());
    setLabel(labels, name, *expanded);
  }
  setLabel(labels, alertNameLabel, rule.name);
  return labels;
}

LabelMap Alerts::mapToSeries(const RuleOutput &output, std::string_view state) {
  return mapLabels(table, [this, &output, state](LabelSet labels) {
    // Prometheus starts from the rule's labels as written, so a template that
    // expands to nothing shows its own text.
    for (const auto &[name, text] : query.labels)
      if (labelValue(labels, name).empty())
        setLabel(labels, name, text);
    setLabel(labels, metricNameLabel,
             labelValue(output.labels, metricNameLabel));
    if (!state.empty())
      setLabel(labels, alertStateLabel, state);
    return labels;
  });
}

void Alerts::update(const Vector &result, int64_t now) {
  if (labelsReadValue && llvm::any_of(result.values, isHistogramMarker))
    refuse("a label of the alert " + quote(rule.name) +
           " reads $value, which is a native histogram");
  LabelColumn seen;
  if (labelsReadValue)
    for (auto [series, value] : llvm::zip(result.labels, result.values))
      seen.push_back(table.intern(labelsOf(table[series], value)));
  else
    seen = toAlerts(result.labels);
  table.requireDistinct(seen);

  for (LabelId id : seen) {
    State &state = active.try_emplace(id, State{now}).first->second;
    state.lastSeen = now;
    state.missingSince = never;
    state.isFiring |= now - state.activeSince >= rule.pendingFor;
  }
  active.remove_if([&](auto &entry) {
    State &state = entry.second;
    if (state.lastSeen == now)
      return false;
    state.missingSince = std::min(state.missingSince, now);
    return !state.isFiring || now - state.missingSince >= rule.keepFiringFor;
  });
  if (size_t count = active.size(); query.limit && count > query.limit) {
    active.clear();
    throw EvaluationError("the rule gives " + std::to_string(count) +
                          " alerts, and its group's limit is " +
                          std::to_string(query.limit));
  }
}

std::vector<Evaluation::Alert> Alerts::list() const {
  std::vector<Evaluation::Alert> alerts;
  alerts.reserve(active.size());
  for (const auto &[id, state] : active)
    alerts.push_back({table.share(id), state.isFiring});
  // The order of arrival would depend on when the warm-up began.
  std::ranges::sort(alerts, [](const auto &a, const auto &b) {
    return *a.labels < *b.labels;
  });
  return alerts;
}

Vector Alerts::samples() {
  Vector rows;
  if (!query.outputs[0].readers.empty())
    for (const auto &[id, state] : active)
      rows.add((state.isFiring ? toFiring : toPending)({id})[0], 1);
  if (!query.outputs[1].readers.empty())
    for (const auto &[id, state] : active)
      rows.add(toForState({id})[0],
               double(floorToMultiple(state.activeSince + rule.queryOffset,
                                      msPerSecond)) /
                   msPerSecond);
  return rows;
}

void Alerts::listRemembered(LabelColumn &live) const {
  llvm::append_range(live, llvm::make_first_range(active));
}

} // namespace asap::runtime
