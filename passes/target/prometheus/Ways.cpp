#include "passes/target/prometheus/Ways.h"

#include "passes/export/PromQLSpelling.h"
#include "passes/frontend/Origin.h"
#include "passes/target/prometheus/Printer.h"
#include "passes/target/prometheus/Values.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;

namespace asap::prometheus {
namespace {

/// Where a value is needed.
struct Place {
  /// In a minute.
  double evaluations;
  /// Not in a subquery, which would need a recording's past.
  bool isEditable;
  /// Every summed window must come from panes.
  bool isObserved;
  bool mayReadRaw = true;
};

/// Whether `site` is a tree of the same ops as `value`. A user's rule may have
/// replaced some, and then no text stands for them.
bool mirrors(Value value, Operation *site) {
  Operation *op = value.getDefiningOp();
  return op->getName() == site->getName() &&
         op->getAttrDictionary() == site->getAttrDictionary() &&
         site->hasOneUse() &&
         llvm::equal(inputsOf(value), site->getOperands(),
                     [](Value input, Value written) {
                       return mirrors(input, written.getDefiningOp());
                     });
}

class WayBuilder {
public:
  WayBuilder(const Workload &workload, Options options, const Rations &rations)
      : workload(workload), values(workload.memo), options(options),
        rations(rations),
        horizon(pre::Deployment::of(workload.written).horizon) {
    for (auto [written, copy] :
         llvm::zip_equal(ModuleOp(workload.written).getOps<pre::QueryOp>(),
                         ModuleOp(workload.memo).getOps<pre::QueryOp>()))
      if (copy.getInput())
        roots[written] = asWritten(copy.getInput());
  }

  Ways build() {
    for (const Scope &each : workload.scopes)
      addScope(each);
    ways.assumptions = values.assumptions();
    return std::move(ways);
  }

private:
  NodeId add(Way way, double writesPerMinute = 0) {
    NodeId id =
        way.kind == Way::Any
            ? ways.graph.addOr()
            : ways.graph.addAnd(way.samples +
                                samplesPerWrite * way.series * writesPerMinute);
    for (NodeId input : way.inputs)
      ways.graph.addEdge(id, input);
    ways.nodes.push_back(std::move(way));
    return id;
  }

  double countEvaluations() {
    int64_t steps = query.getRange() ? *query.getRange() / *query.getStep() : 0;
    return double(steps + 1) * msPerMinute / query.getEvery().value_or(horizon);
  }

  double samplesAsWritten(Value value) const {
    double samples = 0;
    for (Value input : inputsOf(value))
      samples += samplesAsWritten(input);
    return values.samplesOf(value) + values.stepsOf(value) * samples;
  }

  /// A scope reads panes wherever it can, or nowhere: one rule often divides
  /// what two others record.
  void addScope(const Scope &added) {
    scope = &added;
    writers.clear();
    recordings.clear();
    demands.clear();
    for (Scope::Member member : added.members)
      if (Value root = roots.lookup(member.query); root && member.isEditable)
        demand(root);
    std::vector<NodeId> exact, observed;
    for (auto [position, member] : llvm::enumerate(added.members)) {
      query = member.query;
      if (Value root = roots.lookup(query)) {
        Operation *site = query.getInput().getDefiningOp();
        Place place = {
            countEvaluations(),
            member.isEditable && mayEdit(root) && mirrors(root, site), false};
        ways.writtenSamples += place.evaluations * samplesAsWritten(root);
        spans.reset();
        if (place.isEditable)
          spans.emplace(query);
        else
          site = nullptr;
        exact.push_back(wholeQuery(root, place, site));
        place.isObserved = place.isEditable && canObserve(root);
        observed.push_back(place.isObserved ? wholeQuery(root, place, site)
                                            : exact.back());
      }
      if (query.getRecords())
        writers[*query.getRecords()] = position + 1;
      if (query.getAlert())
        writers["ALERTS"] = writers["ALERTS_FOR_STATE"] = position + 1;
    }
    Ways::Root root = {add({.kind = Way::All, .inputs = exact})};
    root.observed = observed == exact
                        ? root.exact
                        : add({.kind = Way::All, .inputs = observed});
    ways.roots.push_back(root);
  }

  /// All that a panel reads must fit in one group.
  bool mayEdit(Value root) const {
    return scope->kind != Scope::Panels ||
           (options.rewritesDashboards &&
            values.of(root).selectors <= maxRulesInGroup);
  }

  /// Counts who could read a recording of each value. Beneath a value that can
  /// be recorded, only that recording would.
  void demand(Value value) {
    const Values::Facts &facts = values.of(value);
    if (++demands[value] > 1 && facts.isPrintable && facts.isNameless)
      return;
    for (Value input : inputsOf(value))
      demand(input);
    if (demands[value] == 1)
      for (Value candidate : facts.candidates)
        demand(candidate);
  }

  bool hasSpans(Value value, Operation *site) const {
    if (values.of(value).window)
      return spans->of(site).has_value();
    return llvm::all_of(
        llvm::zip_equal(inputsOf(value), site->getOperands()), [&](auto pair) {
          return hasSpans(std::get<0>(pair), std::get<1>(pair).getDefiningOp());
        });
  }

  static std::string sayMatched(StringRef origin) {
    return llvm::formatv("a selector in {0} names no one metric, and could "
                         "match the new series",
                         origin);
  }

  /// Only a rule is sure to run where its panes are recorded.
  SummedWindow windowOf(Value value) {
    SummedWindow window = *values.of(value).window;
    if (!query.getGroup())
      window.selection = Selection::forGlobalView(window.scan, window.grouping,
                                                  values.getSources());
    return window;
  }

  static NewMetric metricOfPanes(Value value, const SummedWindow &window,
                                 int64_t width) {
    return NewMetric::of(value, window.selection.grouping,
                         "increments" + formatDuration(width));
  }

  /// The origin of a selector that could match panes beneath `value`, or null.
  const std::string *findMatchOfPanes(Value value) {
    if (values.of(value).window) {
      SummedWindow window = windowOf(value);
      for (int64_t width : {finestPane, window.paneWidth})
        if (const std::string *origin =
                metricOfPanes(value, window, width)
                    .findMatchIn(workload.openSelectors))
          return origin;
    }
    for (Value input : inputsOf(value))
      if (const std::string *origin = findMatchOfPanes(input))
        return origin;
    return nullptr;
  }

  /// A panel's recording already reads its window only once a minute.
  bool canObserve(Value root) {
    if (!options.observedIncrements || scope->kind == Scope::Panels ||
        !values.hasSummedWindow(root))
      return false;
    std::optional<std::string> why = values.whyNoPanes(root);
    if (const std::string *origin = findMatchOfPanes(root))
      why = sayMatched(*origin);
    if (queryOffsetOf(query) > scrapeTime)
      why = "its group waits longer for late samples than a pane does";
    if (why) {
      ways.withoutPanes.emplace_back(query, *why);
      return false;
    }
    return hasSpans(root, query.getInput().getDefiningOp());
  }

  /// What a panel reads from recordings is older than what it reads raw, and a
  /// ratio of the two could pass 100%. So it reads all of one or of the other.
  NodeId wholeQuery(Value root, Place place, Operation *site) {
    if (scope->kind != Scope::Panels || !place.isEditable)
      return anyWay(root, place, site);
    place.mayReadRaw = false;
    NodeId recorded = anyWay(root, place, site);
    NodeId raw = compute(root, {place.evaluations, false, false}, nullptr);
    Way either = ways.nodes[recorded];
    either.inputs.insert(either.inputs.begin(), raw);
    return add(std::move(either));
  }

  /// `site` is the same op in the query as written, and null in a recording.
  NodeId anyWay(Value value, const Place &place, Operation *site,
                bool isRecorded = false) {
    const Values::Facts &facts = values.of(value);
    Way any = {Way::Any, value};
    if (!place.mayReadRaw && value.getDefiningOp<pre::ScanOp>())
      return add(std::move(any));
    bool isReplaceable = place.isEditable && facts.isNameless;
    if (isReplaceable && site) {
      any.span = spans->of(site);
      isReplaceable = any.span.has_value();
    }
    any.inputs.push_back(place.isObserved && facts.window
                             ? sumOfPanes(value, place)
                             : compute(value, place, site));
    if (isReplaceable && !isRecorded)
      addRead(value, {}, place, any.inputs);
    if (isReplaceable)
      for (Value candidate : facts.candidates)
        addDerived(candidate, place, any.inputs);
    return add(std::move(any));
  }

  NodeId compute(Value value, Place place, Operation *site) {
    Way way = {.kind = Way::Compute,
               .value = value,
               .samples = place.evaluations * values.samplesOf(value)};
    place.evaluations *= values.stepsOf(value);
    place.isEditable &= !value.getDefiningOp<pre::SubqueryOp>();
    for (auto [index, input] : llvm::enumerate(inputsOf(value)))
      way.inputs.push_back(anyWay(
          input, place, site ? site->getOperand(index).getDefiningOp() : site));
    return add(std::move(way));
  }

  /// A slice or a rollup saves nothing unless its donor is recorded.
  void addDerived(Value value, const Place &place, std::vector<NodeId> &found) {
    Operation *op = value.getDefiningOp();
    if (op->getNumOperands() != 1)
      return;
    Value input = inputsOf(value)[0];
    if (isa<pre::FilterOp>(op))
      return addRead(input, value, place, found);
    if (!isa<pre::AggregateOp>(op) || !printOp(op, Printed()))
      return;
    std::vector<NodeId> reads;
    addRead(input, {}, place, reads);
    if (input.getDefiningOp<pre::FilterOp>())
      addDerived(input, place, reads);
    for (NodeId read : reads)
      found.push_back(add({Way::Compute, value, {read}}));
  }

  /// `filter` is null, or a slice of `value`.
  void addRead(Value value, Value filter, const Place &place,
               std::vector<NodeId> &found) {
    pre::ExprAttr slice;
    if (filter)
      slice = filter.getDefiningOp<pre::FilterOp>().getPredicate();
    if (!spellMatchers(slice))
      return;
    NodeId rule = record(value, place);
    if (rule == solver::noNode)
      return;
    double share =
        filter ? values.seriesOf(filter) / values.seriesOf(value) : 1;
    // A group's guard reads each series a second time.
    double reads = scope->kind == Scope::Group ? 2 : 1;
    found.push_back(add({.kind = Way::Read,
                         .value = value,
                         .inputs = {rule},
                         .slice = slice,
                         .samples = place.evaluations * reads * share *
                                    ways.nodes[rule].series}));
  }

  NodeId record(Value value, Place place) {
    const Values::Facts &facts = values.of(value);
    if (!facts.isPrintable || !facts.isNameless ||
        scope->kind == Scope::Unrecorded ||
        (scope->kind == Scope::Group && demands.lookup(value) < 2))
      return solver::noNode;
    if (place.isObserved &&
        (values.whyNoPanes(value) || findMatchOfPanes(value)))
      return solver::noNode;
    place.isObserved = place.isObserved && values.hasSummedWindow(value);

    // Two rules share a value only if none between them writes what it reads.
    size_t lastWriter = 0;
    for (StringRef metric : facts.metrics)
      lastWriter = std::max(lastWriter, writers.lookup(metric));
    std::tuple key(value, lastWriter, unsigned(place.isObserved));
    if (auto [known, isNew] = recordings.try_emplace(key, solver::noNode);
        !isNew)
      return known->second;
    NodeId rule = scope->kind == Scope::Panels ? recordForPanels(value)
                                               : recordInGroup(value, place);
    return recordings[key] = rule;
  }

  /// If not, the report says why.
  bool mayRecord(Value value, const NewMetric &metric) {
    std::string why;
    if (const std::string *origin = metric.findMatchIn(workload.openSelectors))
      why = sayMatched(*origin);
    else if (auto allowed = rations.find(scope);
             allowed != rations.end() && !allowed->second.contains(value))
      why = llvm::formatv("its group would have more than {0} rules",
                          maxRulesInGroup);
    else
      return true;
    if (std::pair reason(query, why);
        ways.unrecorded.empty() || ways.unrecorded.back() != reason)
      ways.unrecorded.push_back(std::move(reason));
    return false;
  }

  NodeId recordInGroup(Value value, const Place &place) {
    NewMetric metric = NewMetric::of(value, labelsOf(value));
    if (!mayRecord(value, metric))
      return solver::noNode;
    NodeId input = anyWay(value, place, nullptr, /*isRecorded=*/true);
    // One more series says when the rule ran.
    return add({.kind = Way::Record,
                .value = value,
                .inputs = {input},
                .metric = std::move(metric),
                .series = values.seriesOf(value) + 1},
               place.evaluations);
  }

  /// The series that a recording of the aggregate `value` has.
  double seriesOf(Value value, const Selection &selection) const {
    return std::min(values.seriesOf(value) * selection.fanOut,
                    values.seriesOf(inputsOf(value)[0]));
  }

  NodeId recordForPanels(Value value) {
    std::optional<PartialAggregate> partial =
        PartialAggregate::of(value, values.getSources());
    if (!partial)
      return solver::noNode;
    const Selection &selection = partial->getSelection();
    NewMetric metric = NewMetric::of(value, selection.grouping);
    if (!mayRecord(value, metric))
      return solver::noNode;
    double runs = double(msPerMinute) / panelRecordingInterval;
    unsigned parts = partial->countParts();
    NodeId input = compute(value, {runs * parts, false, false}, nullptr);
    return add({.kind = Way::Record,
                .value = value,
                .inputs = {input},
                .partial = partial,
                .metric = std::move(metric),
                .series = parts * seriesOf(value, selection)},
               runs);
  }

  NodeId panesOf(Value value, const SummedWindow &window, int64_t width) {
    std::pair key(window.spellFinest(), width);
    if (auto known = panes.find(key); known != panes.end())
      return known->second;
    // One more series counts the minutes.
    Way way = {.kind = Way::Panes,
               .value = value,
               .window = window,
               .metric = metricOfPanes(value, window, width),
               .series = seriesOf(value, window.selection) + 1};
    if (width == finestPane) {
      way.samples = values.seriesOf(way.window->scan) * window.samplesToWrite();
    } else {
      // It reads the marker twice.
      way.samples = (way.series + 1) * width / finestPane;
      way.inputs = {panesOf(value, window, finestPane)};
    }
    return panes[key] = add(std::move(way), /*writesPerMinute=*/1);
  }

  NodeId sumOfPanes(Value value, const Place &place) {
    SummedWindow window = windowOf(value);
    NodeId rule = panesOf(value, window, window.paneWidth);
    return add({.kind = Way::Sum,
                .value = value,
                .inputs = {rule},
                .window = window,
                .samples = place.evaluations * ways.nodes[rule].series *
                           window.length / window.paneWidth});
  }

  const Workload &workload;
  Values values;
  Options options;
  const Rations &rations;
  int64_t horizon;
  /// For each query as written, its value in the memo.
  DenseMap<Operation *, Value> roots;
  /// By the rule of their finest panes, and their width.
  std::map<std::pair<std::string, int64_t>, NodeId> panes;
  Ways ways;

  const Scope *scope = nullptr;
  /// Of the member that is being added.
  pre::QueryOp query;
  std::optional<Spans> spans;
  /// For each metric, the last member before that one to write it, from 1.
  llvm::StringMap<size_t> writers;
  DenseMap<Value, unsigned> demands;
  DenseMap<std::tuple<Value, size_t, unsigned>, NodeId> recordings;
};
} // namespace

Ways Ways::build(const Workload &workload, Options options,
                 const Rations &rations) {
  return WayBuilder(workload, options, rations).build();
}

} // namespace asap::prometheus
