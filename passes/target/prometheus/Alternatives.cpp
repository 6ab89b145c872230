#include "passes/target/prometheus/Alternatives.h"

#include "dialects/pre/Rollups.h"
#include "passes/frontend/Origin.h"
#include "passes/frontend/PromQLSpelling.h"
#include "passes/select/SearchSpace.h"
#include "passes/select/explain/Describe.h"
#include "passes/select/explain/Explanation.h"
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

class AlternativeBuilder {
public:
  AlternativeBuilder(ModuleOp memo, const CostModel &costs,
                     const Workload &workload,
                     const AllowedRecordings &allowedRecordings,
                     SearchSpace &space)
      : workload(workload), values(memo, costs.estimates()),
        options(workload.options), allowedRecordings(allowedRecordings),
        horizon(costs.deployment().horizon), space(space),
        explains(llvm::any_of(memo.getOps<pre::QueryOp>(), wantsExplanation)) {}

  Alternatives build() {
    for (const Scope &each : workload.scopes)
      addScope(each);
    return std::move(alternatives);
  }

private:
  NodeId add(Alternative node, double writesPerMinute = 0) {
    double cost =
        node.samples + samplesPerWrite * node.series * writesPerMinute;
    bool isOr =
        node.kind == Alternative::Any || node.kind == Alternative::Refused;
    NodeId id = isOr ? space.graph.addOr() : space.graph.addAnd(cost);
    for (NodeId input : node.inputs)
      space.graph.addEdge(id, input);
    space.nodes.push_back({.isOr = isOr,
                           .children = {node.inputs.begin(), node.inputs.end()},
                           .usage = {.sampleReads = cost}});
    if (explains)
      space.labels.push_back(labelOf(node));
    alternatives.nodes.push_back(std::move(node));
    return id;
  }

  std::string labelOf(const Alternative &node) const {
    switch (node.kind) {
    case Alternative::Any:
      return words::computation(node.value);
    case Alternative::Compute:
      if (node.inputs.empty() ||
          alternatives.nodes[node.inputs[0]].kind != Alternative::Read)
        return "computed at each run";
      return words::operation(node.value.getDefiningOp()) + " of " +
             space.labels[node.inputs[0]];
    case Alternative::Read:
      return (node.slice ? "a slice of a recording of " : "a recording of ") +
             words::computation(node.value);
    case Alternative::Sum:
      return "the sum of recorded " + formatDuration(node.window->paneWidth) +
             " panes";
    default:
      return "";
    }
  }

  NodeId relabel(NodeId id, const Twine &label) {
    if (explains)
      space.labels[id] = label.str();
    return id;
  }

  NodeId refuse(StringRef why) {
    NodeId id = add({Alternative::Refused});
    space.refusals.try_emplace(id, why);
    return id;
  }

  /// What the check that every server records `selection` reads in a minute.
  double samplesOfGuard(const Selection &selection) {
    if (!selection.scan)
      return 0;
    return values.seriesOf(pre::ScanOp(selection.scan)) *
           selection.samplesOfGuard(query.getRange().has_value()) *
           msPerMinute / query.getEvery().value_or(horizon);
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
      if (member.isEditable && member.query.getInput())
        demand(asWritten(member.query.getInput()));
    std::vector<NodeId> exact, observed;
    for (auto [position, member] : llvm::enumerate(added.members)) {
      query = member.query;
      if (query.getInput()) {
        Value root = asWritten(query.getInput());
        Site site = Site::of(query);
        Place place = {countEvaluations(),
                       member.isEditable && mayEdit(root) && site.matches(root),
                       false};
        alternatives.written.emplace_back(query, place.evaluations *
                                                     samplesAsWritten(root));
        if (!place.isEditable)
          site = {};
        bool isObserved = place.isEditable && canObserve(root, site);
        exact.push_back(wholeQuery(root, place, site));
        place.isObserved = isObserved;
        observed.push_back(place.isObserved ? wholeQuery(root, place, site)
                                            : exact.back());
      }
      if (query.getRecords())
        writers[*query.getRecords()] = position + 1;
      if (query.getAlert())
        writers["ALERTS"] = writers["ALERTS_FOR_STATE"] = position + 1;
    }
    Alternatives::Root root = {
        add({.kind = Alternative::All, .inputs = exact})};
    root.observed = observed == exact
                        ? root.exact
                        : add({.kind = Alternative::All, .inputs = observed});
    alternatives.roots.push_back(root);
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

  bool hasSpans(Value value, Site site) const {
    if (values.of(value).window)
      return site.span().has_value();
    return llvm::all_of(llvm::enumerate(inputsOf(value)), [&](auto input) {
      return hasSpans(input.value(), site.input(input.index()));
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
  bool canObserve(Value root, Site site) {
    whyRaw = "it needs --observed-increments";
    if (!options.observedIncrements || scope->kind == Scope::Panels ||
        !values.hasSummedWindow(root))
      return false;
    std::optional<std::string> why = values.whyNoPanes(root);
    if (const std::string *origin = findMatchOfPanes(root))
      why = sayMatched(*origin);
    if (queryOffsetOf(query) > scrapeTime)
      why = "its group waits longer for late samples than a pane does";
    if (why) {
      alternatives.withoutPanes.emplace_back(query, *why);
      whyRaw = *why;
      return false;
    }
    bool isInText = hasSpans(root, site);
    whyRaw = isInText ? "its group reads fewer samples with no panes at all"
                      : "a variable could change its window";
    return isInText;
  }

  /// What a panel reads from recordings is older than what it reads raw, and a
  /// ratio of the two could pass 100%. So it reads all of one or of the other.
  NodeId wholeQuery(Value root, Place place, Site site) {
    if (scope->kind != Scope::Panels || !place.isEditable)
      return addAny(root, place, site);
    place.mayReadRaw = false;
    NodeId recorded = addAny(root, place, site);
    NodeId raw = relabel(compute(root, {place.evaluations, false, false}, {}),
                         "computed from raw samples");
    Alternative either = alternatives.nodes[recorded];
    either.inputs.insert(either.inputs.begin(), raw);
    return add(std::move(either));
  }

  /// `site` is the same op in the query as written, and null in a recording.
  NodeId addAny(Value value, const Place &place, Site site,
                bool isRecorded = false) {
    const Values::Facts &facts = values.of(value);
    Alternative any = {Alternative::Any, value};
    if (!place.mayReadRaw && value.getDefiningOp<pre::ScanOp>())
      return refuse("a panel reads only recordings or none");
    bool isReplaceable = place.isEditable && facts.isNameless;
    if (isReplaceable && site) {
      any.span = site.span();
      isReplaceable = any.span.has_value();
    }
    any.inputs.push_back(place.isObserved && facts.window
                             ? sumOfPanes(value, place)
                             : compute(value, place, site));
    if (explains && isReplaceable && facts.window &&
        scope->kind != Scope::Panels)
      any.inputs.push_back(
          place.isObserved
              ? relabel(refuse("its group reads all long windows from panes "
                               "or none, and fewer samples with them"),
                        "computed from raw samples")
              : relabel(refuse(whyRaw), "the sum of recorded panes"));
    if (isReplaceable && !isRecorded)
      addRead(value, {}, place, any.inputs);
    if (isReplaceable)
      for (Value candidate : facts.candidates)
        addDerived(candidate, place, any.inputs);
    return add(std::move(any));
  }

  NodeId compute(Value value, Place place, Site site) {
    Alternative node = {.kind = Alternative::Compute,
                        .value = value,
                        .samples = place.evaluations * values.samplesOf(value)};
    place.evaluations *= values.stepsOf(value);
    place.isEditable &= !value.getDefiningOp<pre::SubqueryOp>();
    for (auto [index, input] : llvm::enumerate(inputsOf(value)))
      node.inputs.push_back(addAny(input, place, site.input(index)));
    NodeId id = add(std::move(node));
    return place.mayReadRaw
               ? id
               : relabel(id, "computed from recordings of its parts");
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
    // A recording drops a group that mixes floats and histograms, and PromQL
    // cannot then drop the coarser group too.
    if (op->hasAttr(pre::rollsUpAttrName) && !values.hasOnlyFloats(input))
      return;
    std::vector<NodeId> reads;
    addRead(input, {}, place, reads);
    if (input.getDefiningOp<pre::FilterOp>())
      addDerived(input, place, reads);
    for (NodeId read : reads)
      found.push_back(add({Alternative::Compute, value, {read}}));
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
    const Alternative &recording = alternatives.nodes[rule];
    double samples = place.evaluations * reads * recording.series;
    if (recording.partial) {
      unsigned parts = recording.partial->countParts();
      // Only the guard reads the census.
      samples = samples * parts / (parts + 1) +
                samplesOfGuard(recording.partial->getSelection());
    }
    found.push_back(add({.kind = Alternative::Read,
                         .value = value,
                         .inputs = {rule},
                         .slice = slice,
                         .samples = share * samples}));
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
    else if (auto allowed =
                 allowedRecordings.find(scope - workload.scopes.data());
             allowed != allowedRecordings.end() &&
             !allowed->second.contains(value))
      why = llvm::formatv("its group would have more than {0} rules",
                          maxRulesInGroup);
    else
      return true;
    if (std::pair reason(query, why); alternatives.unrecorded.empty() ||
                                      alternatives.unrecorded.back() != reason)
      alternatives.unrecorded.push_back(std::move(reason));
    return false;
  }

  NodeId recordInGroup(Value value, const Place &place) {
    NewMetric metric = NewMetric::of(value, labelsOf(value));
    if (!mayRecord(value, metric))
      return solver::noNode;
    NodeId input = addAny(value, place, {}, /*isRecorded=*/true);
    if (explains)
      space.labels[input].insert(0, "the recording of ");
    // One more series says when the rule ran.
    return add({.kind = Alternative::Record,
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
    NodeId input = compute(value, {runs * parts, false, false}, {});
    return add({.kind = Alternative::Record,
                .value = value,
                .inputs = {input},
                .partial = partial,
                .metric = std::move(metric),
                .samples = runs * values.seriesOf(pre::ScanOp(selection.scan)) *
                           selection.samplesOfCensus(),
                .series = (parts + 1) * seriesOf(value, selection)},
               runs);
  }

  NodeId panesOf(Value value, const SummedWindow &window, int64_t width) {
    std::pair key(window.spellBackfill(width), width);
    if (auto known = panes.find(key); known != panes.end())
      return known->second;
    // One more series counts the minutes.
    Alternative node = {.kind = Alternative::Panes,
                        .value = value,
                        .window = window,
                        .metric = metricOfPanes(value, window, width),
                        .series = seriesOf(value, window.selection) + 1};
    if (width == finestPane) {
      node.samples =
          values.seriesOf(node.window->scan) * window.samplesToWrite();
    } else {
      // It reads the marker twice.
      node.samples = (node.series + 1) * width / finestPane;
      node.inputs = {panesOf(value, window, finestPane)};
    }
    if (window.selection.scan && width == window.paneWidth) {
      node.samples += values.seriesOf(node.window->scan) *
                      window.selection.samplesOfCensus();
      node.series += seriesOf(value, window.selection);
    }
    return panes[key] = add(std::move(node), /*writesPerMinute=*/1);
  }

  NodeId sumOfPanes(Value value, const Place &place) {
    SummedWindow window = windowOf(value);
    NodeId rule = panesOf(value, window, window.paneWidth);
    return add({.kind = Alternative::Sum,
                .value = value,
                .inputs = {rule},
                .window = window,
                .samples = place.evaluations *
                               (seriesOf(value, window.selection) + 1) *
                               window.length / window.paneWidth +
                           samplesOfGuard(window.selection)});
  }

  const Workload &workload;
  Values values;
  Options options;
  const AllowedRecordings &allowedRecordings;
  int64_t horizon;
  SearchSpace &space;
  /// Whether the space gets labels, and the alternatives that are refused.
  bool explains;
  /// By their rule from raw samples, and their width.
  std::map<std::pair<std::string, int64_t>, NodeId> panes;
  Alternatives alternatives;

  const Scope *scope = nullptr;
  /// Of the member that is being added.
  pre::QueryOp query;
  /// Why that member would read its long windows from raw samples.
  std::string whyRaw;
  /// For each metric, the last member before that one to write it, from 1.
  llvm::StringMap<size_t> writers;
  DenseMap<Value, unsigned> demands;
  DenseMap<std::tuple<Value, size_t, unsigned>, NodeId> recordings;
};
} // namespace

Alternatives Alternatives::build(ModuleOp memo, const CostModel &costs,
                                 const Workload &workload,
                                 const AllowedRecordings &allowedRecordings,
                                 SearchSpace &space) {
  return AlternativeBuilder(memo, costs, workload, allowedRecordings, space)
      .build();
}

} // namespace asap::prometheus
