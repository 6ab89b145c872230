#include "tools/export/serve/Scrapes.h"

#include "dialects/pre/Duration.h"
#include "passes/frontend/PromQLSpelling.h"
#include "tools/export/prometheus/NewRules.h"
#include "tools/export/prometheus/YamlText.h"
#include "llvm/Support/FormatVariadic.h"

using llvm::ArrayRef, llvm::formatv, llvm::StringRef;

namespace asap::serve {

using namespace prometheus;

constexpr const char *notice = "# Written by asap export.\n";
/// Prometheus's own default for a query.
constexpr int64_t longestTimeout = 2 * msPerMinute;

static std::string selectUp(const Scrape &scrape) {
  return spellSelector("up", {spellMatcher("job", "=", scrapeJob),
                              spellMatcher("instance", "=", scrape.name)});
}

std::string Scrape::spellRead(StringRef metric) const {
  return spellFailingUnless(metric, selectUp(*this) + " == 1",
                            "the scrape of asap serve failed");
}

std::string spellServerRules(ArrayRef<Scrape> scrapes) {
  std::string text = std::string(notice) + "groups:\n";
  for (const Scrape &scrape : scrapes) {
    text += formatv("- name: {0}\n  interval: {1}\n  rules:\n",
                    quoteJson(scrape.name), formatDuration(scrape.interval));
    for (const auto &[metric, expr, labels] : scrape.recordings) {
      text +=
          spellRule(metric, expr, 2) + (labels.empty() ? "" : "    labels:\n");
      for (const auto &[name, value] : labels)
        text += "      " + quoteJson(name) + ": " + quoteJson(value) + "\n";
    }
  }
  return text;
}

/// A list of static configurations, indented by 2.
static std::string spellTargets(ArrayRef<Scrape> scrapes, StringRef address) {
  std::string text;
  for (const Scrape &scrape : scrapes)
    text += formatv("  - targets: [{0}]\n"
                    "    labels:\n"
                    "      job: {1}\n"
                    "      instance: {2}\n"
                    "      __param_group: {2}\n"
                    "      __scrape_interval__: {3}\n"
                    "      __scrape_timeout__: {4}\n",
                    quoteJson(address), scrapeJob, quoteJson(scrape.name),
                    formatDuration(scrape.interval),
                    formatDuration(std::min(scrape.interval, longestTimeout)));
  return text;
}

std::string spellScrapeConfig(ArrayRef<Scrape> scrapes, StringRef address) {
  return formatv("{0}scrape_configs:\n"
                 "- job_name: {1}\n"
                 "  metrics_path: /recorded\n"
                 "  honor_labels: true\n"
                 "  static_configs:\n{2}",
                 notice, scrapeJob, spellTargets(scrapes, address));
}

std::string spellScrapeResource(ArrayRef<Scrape> scrapes, StringRef address,
                                const input::Node *manifest) {
  return formatv("{0}apiVersion: monitoring.coreos.com/v1alpha1\n"
                 "kind: ScrapeConfig\n"
                 "{1}spec:\n"
                 "  metricsPath: /recorded\n"
                 "  honorLabels: true\n"
                 "  staticConfigs:\n{2}",
                 notice, spellMetadata(manifest, scrapeJob),
                 spellTargets(scrapes, address));
}

std::string spellDownAlerts(ArrayRef<Scrape> scrapes,
                            const input::Node *manifest) {
  auto [shortest, longest] =
      std::ranges::minmax(scrapes, {}, &Scrape::interval);
  auto spell = [](const std::string &expr, int64_t wait, StringRef summary) {
    return formatv("  - alert: {0}\n"
                   "    expr: {1}\n"
                   "    for: {2}\n"
                   "    labels:\n"
                   "      severity: critical\n"
                   "    annotations:\n"
                   "      summary: {3}\n"
                   "      description: The rules that asap serve evaluates "
                   "record nothing, so alerts on them cannot fire.\n",
                   downAlert, spellYaml(expr, 4), formatDuration(wait), summary)
        .str();
  };
  std::string up = spellSelector("up", spellMatcher("job", "=", scrapeJob));
  NewRules alerts;
  // The first scrape may come an interval after its target is discovered.
  alerts.add("asap-serve", std::min(shortest.interval, msPerMinute),
             {spell(up + " == 0", 0, "Prometheus cannot scrape asap serve."),
              spell("absent(" + up + ")", longest.interval + msPerMinute,
                    "Prometheus is not set up to scrape asap serve.")});
  return alerts.spell(manifest);
}

} // namespace asap::serve
