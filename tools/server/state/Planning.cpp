// Plans the workload for what the upstream is and holds.

#include "tools/server/state/Modules.h"

#include "dialects/asap/accuracy/Guarantee.h"
#include "passes/frontend/Origin.h"
#include "passes/frontend/PromQLSpelling.h"
#include "passes/select/Predictions.h"
#include "passes/target/serve/UpstreamFacts.h"
#include "tools/runtime/compile/Compile.h"
#include "llvm/ADT/StringExtras.h"

#include <set>

using namespace mlir;

namespace asap::server {
namespace {

using Problem = tl::unexpected<std::string>;

void describeUpstream(pre::DeploymentOp deployment, const Setup &setup,
                      uint64_t memoryBytes) {
  Builder builder(deployment);
  deployment.setPrometheusVersionAttr(
      setup.dialect.empty() ? nullptr : builder.getStringAttr(setup.dialect));
  deployment.setLookbackAttr(builder.getI64IntegerAttr(setup.lookback));
  deployment.setSubqueryStepAttr(builder.getI64IntegerAttr(setup.subqueryStep));
  deployment.setMaxMemoryGbAttr(
      builder.getF64FloatAttr(double(memoryBytes) * 1e-9 * serve::stateShare));
}

void addLearned(ModuleOp workload, ArrayRef<LearnedQuery> learned) {
  Builder builder(workload);
  for (const LearnedQuery &query : learned) {
    pre::QueryOp op = addQuery(workload);
    op.setQueryName(query.name);
    op.setLanguage(pre::QueryLanguage::PromQL);
    op.setText(query.text);
    setBindings(op, query.parameters);
    op.setEveryAttr(builder.getI64IntegerAttr(query.every));
    if (query.step) {
      op.setRangeAttr(builder.getI64IntegerAttr(query.span));
      op.setStepAttr(builder.getI64IntegerAttr(query.step));
    }
  }
}

void rejectWhatDiffers(ModuleOp workload, const Setup &setup) {
  for (auto query : workload.getOps<pre::QueryOp>())
    if (query.getLanguage() == pre::QueryLanguage::PromQL && query.getText())
      if (auto filled =
              promql::Interpolation::of(*query.getText(), bindingsOf(query)))
        if (auto why = whyNotReproduced(filled->getText(), setup))
          query.reject("only the upstream knows what it means there, since " +
                       *why);
}

/// A selector that cannot be measured keeps the default facts, unless the
/// upstream has stopped answering.
template <typename Key, typename T>
tl::expected<void, std::string> measure(Link &link, std::map<Key, T> &known,
                                        const Key &key,
                                        function_ref<Fetched<T>()> survey) {
  if (known.contains(key))
    return {};
  Fetched<T> found = survey();
  if (found)
    known[key] = *found;
  else if (!link.present(/*maxAge=*/0))
    return Problem(found.error().message);
  return {};
}

/// Measures what each selector selects, and how much of it a variable picks.
tl::expected<void, std::string> measureScans(ModuleOp lowered, Link &link,
                                             Measurements &measured) {
  SymbolTable sources(lowered);
  std::set<std::string> used;
  for (auto scan : lowered.getOps<pre::ScanOp>()) {
    std::optional<std::string> selector = serve::followedSelectorOf(scan);
    if (!selector)
      continue;
    used.insert(*selector);
    if (auto done = measure<std::string, SelectorSize>(
            link, measured.sizes, *selector,
            [&] { return surveySelector(link, *selector); });
        !done)
      return done;

    auto source = sources.lookup<pre::SourceOp>(*scan.getSource());
    NamedAttrList distinct(source.getDistinctAttr());
    for (pre::ExprAttr term : pre::conjunctsOf(scan.getPredicateAttr())) {
      pre::ColumnAttr label;
      if (!pre::isParameter(term) ||
          !pre::anyPart(term, [&](pre::ExprAttr part) {
            return bool(label = part.asColumn());
          }))
        continue;
      std::pair key(*selector, label.getName().str());
      if (auto done = measure<decltype(key), int64_t>(
              link, measured.distinct, key,
              [&] { return surveyLabel(link, key.first, key.second); });
          !done)
        return done;
      if (auto count = measured.distinct.find(key);
          count != measured.distinct.end() && count->second > 0)
        distinct.set(label.getName(),
                     Builder(source).getI64IntegerAttr(count->second));
    }
    if (!distinct.empty())
      source.setDistinctAttr(distinct.getDictionary(lowered.getContext()));
  }
  // Learned queries come and go.
  std::erase_if(measured.sizes,
                [&](const auto &entry) { return !used.contains(entry.first); });
  std::erase_if(measured.distinct, [&](const auto &entry) {
    return !used.contains(entry.first.first);
  });
  return {};
}

serve::UpstreamFacts factsOf(const Setup &setup, const Measurements &measured,
                             const ServedPlan *earlier) {
  serve::UpstreamFacts facts{setup.takesPushes, setup.lateness};
  for (const auto &[selector, size] : measured.sizes)
    facts.selectors[selector] = {size.series, size.interval};
  for (const auto &[selector, obstacle] : measured.obstacles)
    facts.selectors[selector].obstacle = obstacle.sentence;
  for (const std::shared_ptr<Feed> &feed : feedsOf(earlier))
    facts.selectors[feed->spec.selector.spell()].heldSpan = feed->spec.span;
  return facts;
}

/// Each scan of `query` with the condition that is followed for it.
Binding bindToFollowed(pre::QueryOp query) {
  Binding binding;
  anyUpstream(query.getInput(), [&](Operation *op) {
    if (auto scan = dyn_cast<pre::ScanOp>(op))
      binding[keyOf(scan)] = pre::withoutParameters(scan.getPredicateAttr());
    return false;
  });
  return binding;
}

/// Adds the stores that the programs of `piece` read to those of their feeds.
void addNeeds(const Piece &piece, ArrayRef<FeedSpec> specs,
              std::vector<runtime::Needs> &needs) {
  if (const auto *kept = std::get_if<Kept>(&piece.kind))
    return addNeeds(*kept->source, specs, needs);
  const auto *computed = std::get_if<Computed>(&piece.kind);
  if (!computed)
    return;
  for (const Computed::Input &input : computed->inputs)
    addNeeds(*input.piece, specs, needs);
  if (computed->feed)
    computed->program->addNeeds(specs[*computed->feed].span,
                                needs[*computed->feed]);
}

/// A narrower scan reads the feed's own, unless it has panes.
void dropNarrowerScans(runtime::Needs &needs, const runtime::ScanPtr &all) {
  bool listsResets = false;
  for (const auto &[key, scan] : needs.scans)
    listsResets |= scan.listsResets;
  std::erase_if(needs.scans, [&](const auto &scan) {
    return llvm::none_of(needs.chains, [&](const auto &chain) {
      return chain.second.spec->scan->key == scan.first;
    });
  });
  needs.of(all).listsResets = listsResets;
}

double coresIn(DictionaryAttr usage) {
  return usage.getAs<FloatAttr>("query_cores").getValueAsDouble() +
         usage.getAs<FloatAttr>("ingest_cores").getValueAsDouble();
}

Tolerance toleranceOf(pre::AccuracyAttr guarantee) {
  Tolerance tolerance;
  if (!guarantee || guarantee.isExact())
    return tolerance;
  if (metricOf(guarantee) == ErrorMetric::Relative)
    tolerance.relative += guarantee.getError();
  else
    // The upstream's answer alone does not tell how far off a rank is.
    tolerance.absolute = metricOf(guarantee) == ErrorMetric::Absolute
                             ? guarantee.getError() + tolerance.absolute
                             : INFINITY;
  return tolerance;
}

} // namespace

ServedPlan::ServedPlan(Link &link, Setup setup)
    : setup(std::move(setup)), link(link), modules(std::make_unique<Modules>()),
      routes(link.options.memoryBytes / 64),
      wornAfter(link.options.memoryBytes / 64) {}

ServedPlan::~ServedPlan() = default;

void ServedPlan::addFeeds(const Measurements &measured,
                          const ServedPlan *earlier) {
  modules->follows = serve::followsOf(*modules->planned);
  std::vector<FeedSpec> specs;
  for (serve::Follow &follow : modules->follows) {
    OwningOpRef<pre::ScanOp> all = follow.scan.clone();
    all->setPredicateAttr(pre::withoutParameters(all->getPredicateAttr()));
    auto size = measured.sizes.find(follow.selector);
    specs.push_back({{all->getSource()->str(),
                      *prometheus::spellMatchers(all->getPredicateAttr())},
                     size == measured.sizes.end()
                         ? SelectorSize{pre::defaultSeries}
                         : size->second,
                     follow.span,
                     runtime::scanSpecOf(*all)});
  }
  std::vector<runtime::Needs> needs(specs.size());
  for (auto [index, query] : llvm::enumerate(modules->plannedQueries))
    if (query.getInput())
      if (auto placement = modules->place(index, bindToFollowed(query));
          placement && !placement->feeds.empty())
        if (PiecePtr root = cutIntoPieces(query.getInput(), *placement))
          addNeeds(*root, specs, needs);

  for (auto [spec, stores] : llvm::zip_equal(specs, needs)) {
    std::shared_ptr<Feed> &feed = feeds.emplace_back();
    for (const std::shared_ptr<Feed> &old : feedsOf(earlier))
      if (old->serves(spec))
        feed = old;
    if (!feed)
      feed = std::make_shared<Feed>(link, setup, spec);
    dropNarrowerScans(stores, spec.scan);
    feed->require(std::move(stores));
  }
  leftovers = earlier ? earlier->leftovers
                      : std::make_shared<Leftovers>(link.options.memoryBytes);
}

void ServedPlan::addQueries(const Measurements &measured) {
  for (auto [index, query] : llvm::enumerate(modules->plannedQueries)) {
    PlannedQuery &added = queries.emplace_back(PlannedQuery{
        query.getQueryName().str(), query.getText().value_or("").str()});
    Value plan = query.getInput();
    if (!plan) {
      added.forward = {"unplanned"};
      added.why = "It cannot be planned: " +
                  query.getRejected().value_or("it has no result").str() + ".";
      continue;
    }
    modules->byShape[shapeOf(modules->writtenQueries[index].getInput())]
        .push_back(index);
    added.tolerance = toleranceOf(query.getGuaranteeAttr());
    added.asksUpstream = anyUpstream(plan, llvm::IsaPred<UpstreamOp>);
    SmallVector<std::string> parts;
    for (auto [place, follow] : llvm::enumerate(modules->follows))
      if (llvm::is_contained(follow.readers, query)) {
        added.feeds.push_back(place);
        parts.push_back(follow.selector);
      }
    bool keepsSteps = anyUpstream(plan, [](Operation *op) {
      return isa<MaterializeOp>(op) && !panesOf(op->getResult(0));
    });
    if (!parts.empty())
      added.why =
          "It reads followed samples of " + llvm::join(parts, ", ") + ". ";
    if (keepsSteps)
      added.why += "Its earlier steps are kept. ";
    if (!added.why.empty()) {
      added.why += added.asksUpstream ? "The upstream computes the rest." : "";
      added.why = StringRef(added.why).rtrim().str();
      auto ms = query->getAttrOfType<FloatAttr>(baselineLatencyAttrName);
      acceleratedCores += ms.getValueAsDouble() / double(*query.getEvery());
      continue;
    }

    added.forward = {"cheaper"};
    added.why = "Asking the upstream is the cheapest plan within the memory.";
    anyUpstream(plan, [&](Operation *op) {
      auto scan = dyn_cast<pre::ScanOp>(op);
      auto found = measured.obstacles.find(
          scan ? serve::followedSelectorOf(scan).value_or("") : "");
      if (found == measured.obstacles.end())
        return false;
      added.forward = found->second.forward;
      added.why =
          found->first + " is not followed: " + found->second.sentence + ".";
      return true;
    });
  }
  for (auto &[shape, places] : modules->byShape)
    std::ranges::sort(places, {}, [&](size_t place) {
      return std::pair(modules->writtenQueries[place].getTarget().getError(),
                       place);
    });
}

tl::expected<std::shared_ptr<ServedPlan>, std::string>
ServedPlan::make(const Planner &planner, const std::string &workload,
                 const std::vector<LearnedQuery> &learned, Link &link,
                 const Setup &setup, Measurements &measured,
                 const ServedPlan *earlier) {
  std::shared_ptr<ServedPlan> plan(new ServedPlan(link, setup));
  Modules &modules = *plan->modules;
  auto lastError = std::make_shared<std::string>();
  auto failure = [&] { return Problem("planning failed: " + *lastError); };
  modules.planner = planner.fork([lastError](Diagnostic &diagnostic) {
    if (diagnostic.getSeverity() == DiagnosticSeverity::Error)
      *lastError = diagnostic.str();
  });
  if (!modules.planner)
    return failure();
  modules.written = modules.planner->parse(workload, "workload");
  if (!modules.written)
    return failure();
  pre::DeploymentOp deployment =
      *modules.written->getOps<pre::DeploymentOp>().begin();
  describeUpstream(deployment, setup, link.options.memoryBytes);
  addLearned(*modules.written, learned);
  rejectWhatDiffers(*modules.written, setup);
  if (failed(modules.planner->lower(*modules.written)))
    return failure();
  if (auto done = measureScans(*modules.written, link, measured); !done)
    return Problem(done.error());

  modules.planned = modules.written->clone();
  factsOf(setup, measured, earlier)
      .writeTo(*modules.planned->getOps<pre::DeploymentOp>().begin());
  if (failed(modules.planner->plan(*modules.planned)))
    return failure();
  llvm::append_range(modules.writtenQueries,
                     modules.written->getOps<pre::QueryOp>());
  llvm::append_range(modules.plannedQueries,
                     modules.planned->getOps<pre::QueryOp>());
  PlanOp summary = *modules.planned->getOps<PlanOp>().begin();
  plan->cores = coresIn(summary.getUsage());
  plan->asWrittenCores = coresIn(summary.getBaselineUsage());
  plan->addFeeds(measured, earlier);
  plan->addQueries(measured);
  return plan;
}

} // namespace asap::server
