#include "tools/export/serve/ServeExport.h"

#include "dialects/pre/Duration.h"
#include "passes/target/prometheus/Names.h"
#include "passes/target/serve/Follows.h"
#include "tools/check/AsWritten.h"
#include "tools/export/prometheus/FileEditor.h"
#include "tools/export/prometheus/Files.h"
#include "tools/export/prometheus/SelectorSurvey.h"
#include "tools/export/serve/Page.h"
#include "tools/export/serve/Scrapes.h"
#include "tools/input/UniqueNames.h"
#include "tools/server/Recorded.h"

using namespace mlir;

namespace asap::serve {
namespace {

using namespace prometheus;

/// The metric through which an alert reads its own expression.
NewMetric conditionOf(pre::QueryOp alert) {
  return {"alert:" +
              asNamePart(alert.getAlertName().value_or(alert.getQueryName())) +
              ":condition_",
          pre::ReductionAttr::get(alert.getContext(),
                                  pre::ReductionKind::Without, {})};
}

/// Gathers the moved rules into scrapes, and takes them out of their files.
class Mover {
public:
  Mover(const Inventory &inventory, Names &names)
      : inventory(inventory), names(names) {}

  void move(StringRef group, ArrayRef<Rule> rules) {
    std::map<std::string, size_t> byRoute;
    for (const Rule &rule : rules) {
      if (!rule.moves)
        continue;
      pre::QueryOp query = rule.query;
      auto [known, isNew] = byRoute.try_emplace(
          query.getAlert() ? "S" : rule.route, scrapes.size());
      if (isNew)
        scrapes.push_back(
            {scrapeNames.take((server::takenOverPrefix + group).str()),
             int64_t(*query.getEvery())});
      moveTo(scrapes[known->second], query);
    }
  }

  std::vector<Scrape> scrapes;
  FileEditor editor;

private:
  void moveTo(Scrape &scrape, pre::QueryOp query) {
    Scrape::Recording recording = {.expr = query.getText()->str()};
    Inventory::Place place = inventory.places.at(query);
    if (query.getAlert()) {
      recording.metric =
          names.take(conditionOf(query), scrape.name + "\n" + recording.expr);
      editor.replace(place, scrape.spellRead(recording.metric));
    } else {
      recording.metric = query.getRecords()->str();
      if (query.getLabels())
        for (NamedAttribute label : query.getLabelsAttr())
          recording.labels[label.getName().str()] =
              cast<StringAttr>(label.getValue()).str();
      editor.remove(place);
    }
    scrape.recordings.push_back(std::move(recording));
  }

  const Inventory &inventory;
  Names &names;
  input::UniqueNames scrapeNames;
};

/// A moved rule depends on the server, which only a long window is worth. A
/// short recording goes along if its samples are followed for a long one.
void markCostly(ModuleOp plan, const OpenSelectors &selectors, Groups &groups) {
  auto isLong = [](int64_t span) { return span >= msPerHour; };
  DenseSet<Operation *> costly;
  for (const Follow &follow : followsOf(plan))
    for (pre::QueryOp reader : follow.readers)
      if (reader.getAlert()
              ? llvm::any_of(localScansOf(reader.getInput()),
                             [&](auto read) { return isLong(read.second); })
              : isLong(follow.span))
        costly.insert(reader);
  for (auto &[name, rules] : groups)
    for (Rule &rule : rules) {
      rule.isCostly = costly.contains(rule.query);
      if (rule.query.getAlert() && rule.obstacle.empty())
        if (const std::string *origin =
                conditionOf(rule.query).findMatchIn(selectors))
          rule.obstacle = "a selector in " + *origin +
                          " names no one metric, and could match its series";
    }
}
} // namespace

FailureOr<Export> exportRules(ModuleOp lowered,
                              ArrayRef<std::unique_ptr<input::YamlFile>> files,
                              StringRef address,
                              function_ref<LogicalResult()> plan) {
  if (run::holdsPlan(lowered))
    return emitError(lowered.getLoc(), "cannot export a finished plan: give "
                                       "the rule files themselves");
  Inventory inventory(lowered, files);
  Groups groups = listRules(lowered, inventory);
  if (groups.empty())
    return emitError(lowered.getLoc(),
                     "the inputs hold no rule for the server to take over: "
                     "give them to 'asap serve' as they are");
  OpenSelectors selectors = surveySelectors(lowered, files);
  Names names(lowered, selectors);
  if (failed(plan()))
    return failure();
  markCostly(lowered, selectors, groups);
  Mover mover(inventory, names);
  for (auto &[name, rules] : groups) {
    split(rules);
    mover.move(name, rules);
  }

  Export made;
  Page page = {groups, address};
  Paths paths;
  if (!mover.scrapes.empty()) {
    for (const input::YamlFile *file : inventory.ruleFiles) {
      FailureOr<std::string> text =
          mover.editor.textOf(*file, lowered.getContext());
      if (failed(text))
        return failure();
      std::string path = paths.takeFor("rules/", *file);
      if (*text != file->text)
        page.replaced.emplace_back(path, file->path);
      made.files[path] = std::move(*text);
    }
    page.alertFile = paths.take("rules/", "asap-serve", ".yml");
    made.files[page.alertFile] =
        spellDownAlerts(mover.scrapes, inventory.manifest);
    made.files[serverRulesFile] = spellServerRules(mover.scrapes);
    made.files[scrapeFile] = spellScrapeConfig(mover.scrapes, address);
    made.files[scrapeResourceFile] =
        spellScrapeResource(mover.scrapes, address, inventory.manifest);
  }
  made.files["README.md"] = page.spell();
  made.report = page.summarize();
  return made;
}

} // namespace asap::serve
