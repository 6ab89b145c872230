#include "tools/export/prometheus/NewRules.h"

#include "dialects/pre/Duration.h"
#include "tools/export/prometheus/YamlText.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;

namespace asap::prometheus {

using input::Node;

void NewRules::startGroup(StringRef kind, int64_t interval) {
  groupsOfKind = std::exchange(lastKind, kind) == kind ? groupsOfKind + 1 : 1;
  groups.push_back(
      {lastKind + (groupsOfKind > 1 ? "-" + std::to_string(groupsOfKind) : ""),
       interval});
}

void NewRules::add(StringRef kind, int64_t interval,
                   ArrayRef<std::string> rules) {
  if (kind != lastKind ||
      groups.back().rules.size() + rules.size() > maxRulesInGroup)
    startGroup(kind, interval);
  llvm::append_range(groups.back().rules, rules);
}

static std::string spellAlert(const PaneRule &rule, Phase phase) {
  bool fallsBack = phase == Phase::WarmUp;
  std::string expr =
      rule.coverage + " < 1" + (fallsBack ? " and on () " + rule.warmedUp : "");
  return llvm::formatv(
      "  - alert: {0}\n"
      "    expr: {1}\n"
      "    labels:\n"
      "      severity: {2}\n"
      "      panes: {3}\n"
      "    annotations:\n"
      "      summary: Some panes of the last {4} were not recorded.\n"
      "      description: {5}\n",
      missingPanesAlert, spellYaml(expr, 4), fallsBack ? "warning" : "critical",
      spellYaml(rule.name), formatDuration(rule.longest),
      fallsBack
          ? "The rules in the export's rules/ read raw samples meanwhile, "
            "and those in after-warm-up/ would fail."
          : "The rules that read them fail. Put back the export's rules/, "
            "and backfill as its README.md says.");
}

NewRules NewRules::ofPanes(const Plan &plan, Phase phase) {
  // Wider panes must run after the finest ones that they read.
  std::map<size_t, std::vector<std::string>> byFinest;
  for (const PaneRule &rule : plan.panes)
    byFinest[rule.finest].push_back(spellRule(rule.name, rule.expr, 2));
  NewRules made;
  for (const auto &rules : llvm::make_second_range(byFinest))
    made.add("asap-panes", finestPane, rules);
  // In a group of their own, they still run when that of the panes is stuck.
  for (const PaneRule &rule : plan.panes)
    if (rule.longest > 0)
      made.add("asap-panes-alerts", finestPane, spellAlert(rule, phase));
  return made;
}

NewRules NewRules::ofPanels(const Plan &plan) {
  NewRules made;
  for (const Recording &recording : plan.recordings) {
    if (!recording.panelGroup)
      continue;
    if (*recording.panelGroup == made.groups.size())
      made.startGroup("asap-dashboards", panelRecordingInterval);
    made.groups[*recording.panelGroup].rules.push_back(
        spellRule(recording.name, recording.expr.steady, 2));
  }
  return made;
}

NewRules NewRules::ofBackfill(const Plan &plan) {
  NewRules made = ofPanels(plan);
  // promtool skips an evaluation in the last second of a block. With two in
  // each minute, no pane is lost.
  for (const PaneRule &rule : plan.panes)
    if (rule.longest > 0)
      made.add("asap-panes", finestPane / 2,
               spellRule(rule.name, rule.backfill, 2));
  return made;
}

static StringRef textOf(const Node *parent, StringRef key) {
  const Node *value = parent ? parent->find(key) : nullptr;
  return value ? StringRef(value->text) : "";
}

std::string spellMetadata(const Node *manifest, StringRef name) {
  const Node *metadata = manifest ? manifest->find("metadata") : nullptr;
  StringRef owner = textOf(metadata, "name");
  std::string text =
      "metadata:\n  name: " +
      spellYaml((owner + (owner.empty() ? "" : "-") + name).str(), 2) + "\n";
  if (StringRef space = textOf(metadata, "namespace"); !space.empty())
    text += "  namespace: " + spellYaml(space, 2) + "\n";
  if (const Node *labels = metadata ? metadata->find("labels") : nullptr;
      labels && !labels->entries.empty()) {
    text += "  labels:\n";
    for (auto [key, value] : labels->entries)
      text +=
          "    " + quoteJson(key->text) + ": " + quoteJson(value->text) + "\n";
  }
  return text;
}

static std::string headerFor(const Node &manifest, StringRef name) {
  if (manifest.find("data"))
    return "apiVersion: v1\nkind: ConfigMap\n" +
           spellMetadata(&manifest, name) + "data:\n  " + name.str() +
           ".yml: |\n";
  StringRef version = textOf(&manifest, "apiVersion");
  return "apiVersion: " +
         spellYaml(version.empty() ? "monitoring.coreos.com/v1" : version) +
         "\nkind: PrometheusRule\n" + spellMetadata(&manifest, name) +
         "spec:\n";
}

std::string NewRules::spell(const Node *manifest) const {
  std::string plain = "groups:\n";
  for (const Group &group : groups)
    plain += "- name: " + group.name +
             "\n  interval: " + formatDuration(group.interval) +
             "\n  rules:\n" + llvm::join(group.rules, "");
  std::string text = "# Written by asap export.\n";
  if (!manifest)
    return text + plain;
  text += headerFor(*manifest, groups.front().name);
  std::string margin(manifest->find("data") ? 4 : 2, ' ');
  for (StringRef line : llvm::split(StringRef(plain).rtrim(), '\n'))
    text += margin + line.str() + "\n";
  return text;
}

} // namespace asap::prometheus
