#include "tools/export/serve/Split.h"

#include "dialects/pre/AlertMetrics.h"
#include "dialects/support/Text.h"
#include "passes/frontend/Origin.h"
#include "llvm/Support/Regex.h"

using namespace mlir;

namespace asap::serve {

using input::Node;

static void addReads(Operation *op, Rule &rule) {
  if (auto scan = dyn_cast<pre::ScanOp>(op); scan && scan.getSource())
    rule.reads.insert(*scan.getSource());
  else if (scan)
    rule.readsAny = true;
  for (Value input : op->getOperands())
    addReads(input.getDefiningOp(), rule);
}

static bool readsOutputOf(const Rule &reader, pre::QueryOp writer) {
  if (writer.getRecords())
    return reader.readsAny || reader.reads.contains(*writer.getRecords());
  return reader.readsAny ||
         llvm::any_of(pre::alertMetrics, [&](std::string_view metric) {
           return reader.reads.contains(metric);
         });
}

static bool templatesReadName(const Node &rule) {
  return llvm::any_of(rule.entries, [](Node::Entry templates) {
    return llvm::any_of(templates.value->entries, [](Node::Entry entry) {
      return StringRef(entry.value->text).contains("__name__");
    });
  });
}

static std::string findObstacle(const Rule &rule,
                                const prometheus::Inventory &inventory) {
  pre::QueryOp query = rule.query;
  auto place = inventory.places.find(query);
  if (place == inventory.places.end()) {
    auto limit = std::ranges::find(inventory.limits, query,
                                   &prometheus::Reasons::value_type::first);
    return limit == inventory.limits.end() ? "it is rejected" : limit->second;
  }
  if (prometheus::readsNativeHistograms(query.getInput().getDefiningOp()))
    return "it reads native histograms";
  if (queryOffsetOf(query) != 0)
    return "a scrape cannot keep its group's 'query_offset'";
  if (readsOutputOf(rule, query))
    return "it may read its own result";
  if (query.getAlert())
    return templatesReadName(*place->second.owner)
               ? "its templates read the metric's name"
               : "";
  if (query.getLimit())
    return "a scrape cannot keep its group's 'limit'";
  return place->second.hasAlias ? "a YAML alias shares a part of it" : "";
}

Groups listRules(ModuleOp lowered, const prometheus::Inventory &inventory) {
  llvm::Regex ofTime("(^|[^a-z_])(time|timestamp|predict_linear|minute|hour|"
                     "day_of_[a-z]*|days_in_month|month|year)[[:space:]]*[(]");
  Groups groups;
  for (auto query : lowered.getOps<pre::QueryOp>()) {
    if (!query.getGroup())
      continue;
    Rule &rule = groups[*query.getGroup()].emplace_back(Rule{query});
    if (query.getInput())
      addReads(query.getInput().getDefiningOp(), rule);
    else
      rule.readsAny = true;
    rule.readsTime = ofTime.match(query.getText().value_or(""));
    rule.obstacle = findObstacle(rule, inventory);
  }
  return groups;
}

/// The earlier rules of its group whose results a rule reads.
static SmallVector<size_t> sourcesOf(ArrayRef<Rule> group, size_t reader) {
  return llvm::filter_to_vector(llvm::seq(reader), [&](size_t writer) {
    return readsOutputOf(group[reader], group[writer].query);
  });
}

/// Whether the rule's value depends only on what `sources` wrote together.
static bool readsOneRun(ArrayRef<Rule> group, const Rule &rule,
                        ArrayRef<size_t> sources) {
  llvm::StringSet<> written;
  for (size_t source : sources) {
    if (group[source].route != group[sources[0]].route)
      return false;
    if (auto metric = pre::QueryOp(group[source].query).getRecords())
      written.insert(*metric);
    else
      written.insert_range(pre::alertMetrics);
  }
  return !rule.readsAny && !rule.readsTime &&
         llvm::all_of(rule.reads.keys(),
                      [&](StringRef name) { return written.contains(name); });
}

static void keepSourcesOf(std::vector<Rule> &group, size_t reader) {
  std::string why = quote(group[reader].query.getQueryName()) +
                    " needs its result in the same run of their group";
  std::vector<bool> isNeeded(reader + 1);
  isNeeded[reader] = true;
  for (size_t index : llvm::reverse(llvm::seq(reader + 1))) {
    if (!isNeeded[index])
      continue;
    for (size_t source : sourcesOf(group, index))
      isNeeded[source] = true;
    if (index != reader && group[index].moves)
      group[index].obstacle = why;
  }
}

/// Returns the first rule that its moved sources would make wrong.
static std::optional<size_t> tryToSplit(std::vector<Rule> &group) {
  for (auto [index, rule] : llvm::enumerate(group)) {
    SmallVector<size_t> sources = sourcesOf(group, index);
    bool isAlert = rule.query.getAlert();
    rule.moves = rule.isCostly && rule.obstacle.empty();
    if (sources.empty()) {
      rule.route = !rule.moves ? "" : isAlert ? "SP" : "S";
      continue;
    }
    bool isLate = llvm::any_of(
        sources, [&](size_t source) { return !group[source].route.empty(); });
    bool isOneRun = readsOneRun(group, rule, sources);
    std::string from = group[sources[0]].route;
    // Prometheus stores a scrape at once, but a group's rules one by one.
    rule.moves &= isOneRun && !isAlert &&
                  (from == "S" || (from.empty() && sources.size() == 1));
    if (rule.moves)
      rule.route = from.empty() ? "PS" : "SS";
    else
      rule.route = from.ends_with('S') ? from + 'P' : from;
    // An alert may be one interval late, and no more.
    if (isLate && (!isOneRun || (isAlert && rule.route != "SP")))
      return index;
  }
  return std::nullopt;
}

void split(std::vector<Rule> &group) {
  while (std::optional<size_t> reader = tryToSplit(group))
    keepSourcesOf(group, *reader);
  for (Rule &rule : group)
    if (rule.isCostly && !rule.moves && rule.obstacle.empty())
      rule.obstacle =
          "it needs other rules' results in the same run of its group";
}

} // namespace asap::serve
