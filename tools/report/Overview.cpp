#include "tools/report/Overview.h"

#include "dialects/asap/KeptWindow.h"
#include "dialects/asap/accuracy/Guarantee.h"
#include "passes/select/Predictions.h"
#include "passes/target/TargetKind.h"
#include "passes/target/serve/Follows.h"
#include "rules/engine/Readers.h"
#include "tools/report/Headline.h"
#include "tools/report/Words.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringExtras.h"

using namespace mlir;

namespace asap {
namespace {

using llvm::formatv;

/// A smaller gap is well inside the error of the predictions.
constexpr double notableGap = 1e-3;
/// A smaller saving is not worth a weaker guarantee.
constexpr double notableSaving = 0.1;

double numberIn(Attribute dictionary, StringRef key) {
  return cast<DictionaryAttr>(dictionary)
      .getAs<FloatAttr>(key)
      .getValueAsDouble();
}

bool isCluster(const PlanCost &plan) {
  return plan.facts.model == pre::CostModelKind::Cluster;
}

void addResources(Overview &overview, PlanOp plan) {
  auto add = [&](StringRef name, StringRef key, auto format, bool matters) {
    auto cell = [&](DictionaryAttr usage) {
      double value = numberIn(usage, key);
      return value > 0 ? format(value) : "-";
    };
    overview.resources.push_back({name.str(), cell(plan.getBaselineUsage()),
                                  cell(plan.getUsage()), matters});
  };
  auto perMinute = [](double cores) {
    return words::milliseconds(cores * msPerMinute);
  };
  bool hasPeaks = overview.facts.model != pre::CostModelKind::Usage;
  add("CPU a minute, in queries", "query_cores", perMinute, true);
  add("CPU a minute, at ingestion", "ingest_cores", perMinute, true);
  add("Cores at the peak", "peak_cores", words::number, hasPeaks);
  add("Memory for raw samples", "raw_bytes", words::bytes, true);
  add("Memory for stored state", "state_bytes", words::bytes, true);
  add("Memory at the peak", "peak_memory_bytes", words::bytes, hasPeaks);
  add("Disk", "disk_bytes", words::bytes,
      numberIn(plan.getUsage(), "disk_bytes") +
              numberIn(plan.getBaselineUsage(), "disk_bytes") >
          0);
  add("Raw data scanned a second", "scanned_bytes", words::bytes,
      overview.facts.scannedGb > 0);
  add("One run of every query", "latency_ms", words::milliseconds,
      isCluster(overview));
  if (!isCluster(overview))
    overview.resources.push_back({"Price a second",
                                  words::number(overview.baseline),
                                  words::number(overview.cost), true});

  if (auto front = plan->getAttrOfType<ArrayAttr>(frontAttrName))
    for (auto point : front.getAsRange<DictionaryAttr>())
      overview.front.push_back(
          {words::milliseconds(numberIn(point, "latency_ms")),
           words::bytes(numberIn(point, "peak_memory_bytes")),
           point.getAs<BoolAttr>("chosen").getValue()});
}

std::string describePanes(PanesOp panes) {
  std::string rows = words::computation(panes.getInput());
  std::string keys = pre::groupingSuffix(panes.getReduction());
  if (pre::isRelation(panes.getInput()))
    return formatv("{0} of {1}{2} in {3}", toString(panes.getFamily()),
                   describeUpdate(panes.getUpdate()), keys, rows);
  return toString(panes.getFamily()) + keys + " of " + rows;
}

std::string describeLevel(MaterializeOp level) {
  Operation *form = asWritten(level).getDefiningOp();
  std::string text = formatDuration(panesOf(level).getWidth());
  if (auto panes = dyn_cast<PanesOp>(form); panes && panes.getLength())
    text = formatDuration(*panes.getLength()) + " sliding by " + text;
  else if (!isa<PanesOp, CoarsenOp>(form))
    text = words::operation(form) + " of " + text;
  return text + " for " + formatDuration(level.getRetention().value_or(0)) +
         (level.getDisk() ? " on disk" : "");
}

std::vector<pre::QueryOp> readersOf(ArrayRef<MaterializeOp> ops,
                                    const Readers &readers) {
  std::vector<pre::QueryOp> all;
  for (MaterializeOp op : ops)
    llvm::append_range(all, readers.of(op));
  llvm::sort(all,
             [](Operation *a, Operation *b) { return a->isBeforeInBlock(b); });
  all.erase(llvm::unique(all), all.end());
  return all;
}

Overview::Store storeOf(MutableArrayRef<MaterializeOp> levels) {
  Overview::Store store{.atIngestion =
                            levels[0].getTiming() == Timing::Ingestion};
  for (MaterializeOp level : levels)
    store.bytes += predicted(level, bytesAttrName);
  store.size = words::bytes(store.bytes);
  if (keepsWindow(levels[0])) {
    store.what = toString(familyOf(levels[0])) + " of " +
                 words::computation(
                     asWritten(levels[0]).getDefiningOp()->getOperand(0)) +
                 ", slid forward at each run";
    store.size += " for " + words::count(predicted(levels[0], seriesAttrName),
                                         "series", "series");
    return store;
  }
  if (!panesOf(levels[0])) {
    store.what = "earlier steps of " + words::computation(levels[0]);
    return store;
  }
  llvm::sort(levels, [](MaterializeOp a, MaterializeOp b) {
    int64_t first = panesOf(a).getWidth(), second = panesOf(b).getWidth();
    return first == second ? a->isBeforeInBlock(b) : first < second;
  });
  PanesOp panes = finestPanesOf(levels[0]);
  bool hasGroups =
      panes.getReduction().getKind() != pre::ReductionKind::PerEntity;
  store.what = describePanes(panes);
  store.size += " for " + words::count(predicted(levels[0], seriesAttrName),
                                       hasGroups ? "group" : "series",
                                       hasGroups ? "groups" : "series");
  store.levels = llvm::join(llvm::map_range(levels, describeLevel), ", ");
  return store;
}

void addFollowedSamples(Overview &overview, ModuleOp module) {
  for (serve::Follow &follow : serve::followsOf(module)) {
    double bytes = predicted(follow.scan, bytesAttrName);
    llvm::sort(follow.readers, [](Operation *a, Operation *b) {
      return a->isBeforeInBlock(b);
    });
    overview.stores.push_back(
        {.name = "S" + std::to_string(overview.stores.size() + 1),
         .what = "the last " + formatDuration(follow.span) + " of " +
                 follow.selector + ", followed from the upstream",
         .size = words::bytes(bytes) + " for " +
                 words::count(predicted(follow.scan, seriesAttrName), "series",
                              "series"),
         .atIngestion = true,
         .bytes = bytes,
         .readers = {follow.readers.begin(), follow.readers.end()}});
  }
}

void addStores(Overview &overview, ModuleOp module) {
  if (targetKindOf(module) == TargetKind::Serve)
    addFollowedSamples(overview, module);
  Readers readers(module);
  llvm::MapVector<Operation *, SmallVector<MaterializeOp>> chains;
  for (auto stored : module.getOps<MaterializeOp>()) {
    if (stored.getTiming() == Timing::Ingestion || stored.getKept())
      chains[panesOf(stored) ? finestPanesOf(stored).getOperation()
                             : stored.getOperation()]
          .push_back(stored);
    else if (readers.of(stored).size() > 1)
      overview.shared.push_back(readersOf(stored, readers));
  }
  for (auto &[build, levels] : chains) {
    Overview::Store &store = overview.stores.emplace_back(storeOf(levels));
    store.name = "S" + std::to_string(overview.stores.size());
    store.readers = readersOf(levels, readers);
  }
}

bool isKept(Operation *op) {
  auto stored = dyn_cast<MaterializeOp>(op);
  return stored && stored.getKept();
}

/// `read` has its stores, and gains the approximate families that it builds,
/// `ends` if it reads a window from its ends, and `upstream` if it asks that.
Overview::Query describeQuery(pre::QueryOp query, SmallVector<std::string> read,
                              int64_t horizon) {
  anyUpstream(query.getInput(), [&](Operation *op) {
    std::string name = isa<CounterWindowOp>(op) ? "ends"
                       : isa<UpstreamOp>(op)    ? "upstream"
                                                : "";
    if (auto build = dyn_cast<SummaryAggOp>(op);
        build && !build.getFamily().getFamily().isExact() &&
        llvm::none_of(build->getUsers(), isKept))
      name = build.getFamily().getName();
    if (!name.empty() && !llvm::is_contained(read, name))
      read.push_back(name);
    return false;
  });
  Overview::Query result{
      query,
      query.getEvery() ? formatDuration(*query.getEvery()) : "once",
      read.empty() ? "-" : llvm::join(read, " "),
      words::guarantee(query),
      predicted(query, baselineLatencyAttrName),
      predicted(query, latencyAttrName),
      double(msPerMinute) / query.getEvery().value_or(horizon)};
  if (std::optional<std::string> caution = words::caution(query))
    result.remarks.emplace_back("warning", *caution);
  if (query.getNotes() && query.getGuarantee()->isExact())
    for (StringRef note : query.getNotes()->getAsValueRange<StringAttr>())
      result.remarks.emplace_back(
          query.getTarget().isExact() ? "note" : "stays exact", note);
  return result;
}

void addWeakerMetrics(Overview &overview, ArrayRef<WeakerPlan> weaker) {
  for (const auto &[metric, cost, names] : weaker) {
    if (cost > (1 - notableSaving) * overview.cost)
      continue;
    std::string who = names.size() == 1
                          ? names[0].str()
                          : words::count(names.size(), "query", "queries");
    overview.weakerMetrics.push_back(
        formatv("With metric: {0} for {1}, the plan would cost {2}. {3}",
                nameOf(metric), who, howMuchLess(cost, overview.cost),
                words::weaknessOf(metric)));
  }
}

} // namespace

PlanCost::PlanCost(ModuleOp module) : facts(pre::Deployment::of(module)) {
  PlanOp plan = *module.getOps<PlanOp>().begin();
  cost = plan.getCost().convertToDouble();
  baseline = plan.getBaseline().convertToDouble();
}

Overview::Overview(ModuleOp module, ArrayRef<WeakerPlan> weaker)
    : PlanCost(module) {
  PlanOp plan = *module.getOps<PlanOp>().begin();
  addResources(*this, plan);
  addStores(*this, module);

  DenseMap<pre::QueryOp, SmallVector<std::string>> storesRead;
  for (const Store &store : stores)
    for (pre::QueryOp query : store.readers)
      storesRead[query].push_back(store.name);
  for (auto query : module.getOps<pre::QueryOp>()) {
    if (query.getInput())
      planned.push_back(
          describeQuery(query, storesRead.lookup(query), facts.horizon));
    else
      rejected.push_back(query);
  }
  count = formatv(
      "Planned {0:N} of {1}.", planned.size(),
      words::count(planned.size() + rejected.size(), "query", "queries"));
  if (planned.empty())
    return;
  saving = savingOf(*this, plan);
  runner = runnerOf(*this, module);
  addWeakerMetrics(*this, weaker);
  if (double bound = plan.getLowerBound().convertToDouble();
      bound < cost * (1 - notableGap))
    gap = "The search stopped early: a plan may exist that is up to " +
          words::number(100 * (1 - bound / cost)) + "% better.";
  for (StringRef text : plan.getAssumptions().getAsValueRange<StringAttr>())
    assumptions.push_back(text.str());
}

template <typename T>
static std::vector<const T *> greatestFirst(const std::vector<T> &items,
                                            auto sizeOf) {
  std::vector<const T *> sorted;
  llvm::append_range(sorted, llvm::make_pointer_range(items));
  llvm::sort(sorted, [&](const T *a, const T *b) {
    return std::pair(-sizeOf(*a), a) < std::pair(-sizeOf(*b), b);
  });
  return sorted;
}

std::vector<const Overview::Query *> Overview::costliest() const {
  return greatestFirst(planned, [](const Query &query) {
    return query.writtenMs * query.runsPerMinute;
  });
}

std::vector<const Overview::Store *> Overview::largestStores() const {
  return greatestFirst(stores, [](const Store &store) { return store.bytes; });
}

std::string PlanCost::inGoalUnit(double amount) const {
  if (!isCluster(*this))
    return words::number(amount);
  return facts.objective == pre::Objective::Memory
             ? words::bytes(amount * 1e9)
             : words::milliseconds(amount);
}

std::string listNames(ArrayRef<pre::QueryOp> queries, size_t most) {
  SmallVector<std::string> names;
  for (pre::QueryOp query : queries.take_front(most))
    names.push_back(query.getQueryName().str());
  if (queries.size() > most)
    names.push_back("and " +
                    words::count(queries.size() - most, "more", "more"));
  return llvm::join(names, ", ");
}

double predicted(Operation *op, StringRef name) {
  auto number = op->getAttrOfType<FloatAttr>(name);
  return number ? number.getValueAsDouble() : 0;
}

} // namespace asap
