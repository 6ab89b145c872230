#include "tools/export/serve/Page.h"

#include "tools/export/prometheus/Report.h"
#include "tools/export/serve/Scrapes.h"
#include "tools/report/Terminal.h"
#include "tools/report/Words.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;
using llvm::formatv;

namespace asap::serve {

using prometheus::asMarkdownCode;

static std::vector<const Rule *> select(const Groups &groups,
                                        function_ref<bool(const Rule &)> is) {
  std::vector<const Rule *> found;
  for (const auto &[name, rules] : groups)
    for (const Rule &rule : rules)
      if (is(rule))
        found.push_back(&rule);
  return found;
}

static bool isHeldBack(const Rule &rule) {
  return rule.isCostly && !rule.moves;
}

static StringRef nameOf(const Rule *rule) {
  return pre::QueryOp(rule->query).getQueryName();
}

static std::string headline(const Groups &groups) {
  size_t all = select(groups, [](const Rule &) { return true; }).size();
  size_t moved = select(groups, std::mem_fn(&Rule::moves)).size();
  return formatv("Moved {0} of {1} to the server.", moved,
                 words::count(all, "rule", "rules"));
}

std::string Page::summarize() const {
  constexpr size_t fewRules = 3;
  std::string text = headline(groups) + "\n";
  llvm::raw_string_ostream os(text);
  std::vector<const Rule *> held = select(groups, isHeldBack);
  if (!held.empty())
    os << "\nCostly, but left in Prometheus\n";
  for (const Rule *rule : ArrayRef(held).take_front(fewRules))
    terminal::paragraph(os, "  - ", nameOf(rule).str() + ": " + rule->obstacle);
  if (held.size() > fewRules)
    os << "  and " << held.size() - fewRules << " more\n";
  os << (alertFile.empty() ? "" : "\nREADME.md has the steps.")
     << "\n'asap plan --target serve' predicts what each rule costs.\n";
  return text;
}

static std::string spellSteps(const Page &page) {
  std::string text = formatv(
      "\n## Apply\n\n"
      "1. Start the server so that Prometheus reaches it at {0}. Name your "
      "dashboards too, if Grafana will use it.\n\n"
      "   ```sh\n"
      "   asap serve {1} --upstream http://localhost:9090 --state state\n"
      "   ```\n\n"
      "2. Wait until `asap_backfill_ratio` in its `/metrics` is 1, and check "
      "that its `/recorded` gives series and no error.\n"
      "3. Add the job in `{2}` to `prometheus.yml`, or with the Prometheus "
      "operator apply `{3}`. If the server has credentials or a tenant, the "
      "job "
      "must send the same.\n"
      "4. Keep a copy of your rule files, add {4}, and put these in their "
      "place:\n",
      asMarkdownCode(page.address), serverRulesFile, scrapeFile,
      scrapeResourceFile, asMarkdownCode(page.alertFile));
  for (const auto &[path, original] : page.replaced)
    text += formatv("   - {0}, for {1}\n", asMarkdownCode(path),
                    asMarkdownCode(original));
  text += formatv(
      "5. Reload Prometheus once, for both changes. A moved series may have a "
      "gap of one interval then.\n"
      "\n## Undo\n\n"
      "1. Put back your own rule files, and remove {0} and the job `{1}`.\n"
      "2. Reload Prometheus, and then stop the server.\n"
      "\n## Guarantees\n\n"
      "- A scraped series has its rule's name, labels and values.\n"
      "- A scrape gives all of its rules' results for the present, or fails. "
      "`{2}` then fires, the series go stale, and an alert that reads the "
      "server keeps its state.\n",
      asMarkdownCode(page.alertFile), scrapeJob, downAlert);
  return text;
}

static std::string describe(const Rule &rule) {
  std::string how = !rule.moves ? "stays in Prometheus"
                    : pre::QueryOp(rule.query).getAlert()
                        ? "reads its condition from the server"
                        : "moves";
  if (size_t late = rule.route.size() - 1; late > 0)
    how += ", and is up to " + words::count(late, "interval", "intervals") +
           " late";
  return how;
}

std::string Page::spell() const {
  std::string text =
      "# Moving rules to asap serve\n\n" + headline(groups) + "\n";
  auto addList = [&](StringRef title, function_ref<bool(const Rule &)> is,
                     function_ref<std::string(const Rule &)> say) {
    std::vector<const Rule *> rules = select(groups, is);
    if (!rules.empty())
      text += "\n## " + title.str() + "\n\n";
    for (const Rule *rule : rules)
      text += formatv("- {0}: {1}\n", asMarkdownCode(nameOf(rule)),
                      terminal::printable(say(*rule)));
  };
  if (!alertFile.empty())
    text += spellSteps(*this);
  addList(
      "Changed", [](const Rule &rule) { return !rule.route.empty(); },
      describe);
  addList("Costly, but left in Prometheus", isHeldBack,
          [](const Rule &rule) { return rule.obstacle; });
  return text;
}

} // namespace asap::serve
