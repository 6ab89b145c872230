#include "tools/report/HtmlReport.h"

#include "passes/select/Predictions.h"
#include "passes/select/explain/Explanation.h"
#include "tools/report/Explorer.h"
#include "tools/report/Html.h"
#include "tools/report/PlanGraph.h"
#include "tools/report/Words.h"
#include "llvm/ADT/StringExtras.h"

using namespace mlir;

namespace asap {
namespace {

#include "tools/report/Page.inc"

using llvm::formatv;
using namespace html;

constexpr size_t maxLinks = 3;

/// `text`, with what stands between backticks as code.
Html withCode(StringRef text) {
  Html html;
  for (auto [index, part] :
       llvm::enumerate(llvm::to_vector(llvm::split(text, '`'))))
    html += index % 2 ? element("code", escaped(part)) : escaped(part);
  return html;
}

class Page {
public:
  Page(ModuleOp module, ArrayRef<WeakerPlan> weaker)
      : module(module), plan(module, weaker) {
    for (pre::QueryOp query : explorerOrder(plan))
      positions.try_emplace(query, positions.size());
  }

  LogicalResult print(raw_ostream &os) {
    auto data = explorerData(module, plan);
    if (!data)
      return emitError(UnknownLoc::get(module.getContext()), data.error());
    os << opening("ASAP plan", colours()) << "<main>\n" << header();
    if (!plan.planned.empty())
      os << resources() << costliest() << front() << stores() << guarantees()
         << assumptions();
    os << rejected() << explorer()
       << "</main>\n<script type=\"application/json\" id=\"data\">";
    // No `<` is left that could end the script.
    std::string json = formatv("{0}", *data);
    llvm::interleave(llvm::split(json, '<'), os, "\\u003c");
    os << "</script>\n" << element("script", pageScript) << "\n</html>\n";
    return success();
  }

private:
  static std::string colours() {
    std::string rules;
    for (const PlanGraph::Kind &kind : PlanGraph::kinds())
      rules += formatv(".{0} {{ --stroke: {1}; --fill: {2}; }\n", kind.name,
                       kind.stroke, kind.fill);
    return rules;
  }

  Html link(pre::QueryOp query) const {
    return formatv("<a href=\"#q{0}\">{1}</a>", positions.at(query),
                   escaped(query.getQueryName()));
  }

  Html links(ArrayRef<pre::QueryOp> queries) const {
    SmallVector<Html> all;
    for (pre::QueryOp query : queries.take_front(maxLinks))
      all.push_back(link(query));
    if (queries.size() > maxLinks)
      all.push_back("and " +
                    words::count(queries.size() - maxLinks, "more", "more"));
    return llvm::join(all, ", ");
  }

  Html header() const {
    if (plan.planned.empty())
      return element("header", element("h1", plan.count));
    return element(
               "header",
               element("p", plan.count) + element("h1", plan.saving) +
                   element("p", withCode(plan.runner) + " " + plan.gap +
                                    " These are predictions, which <code>"
                                    "asap run --compare</code> measures.")) +
           '\n';
  }

  Html resources() const {
    SmallVector<Html> rows;
    for (const auto &[name, written, planned, matters] : plan.resources)
      if (matters || written != "-" || planned != "-")
        rows.push_back(row({name, written, planned}));
    return section(
        "Resources",
        table("resources", {"", "as written", "planned"}, rows, rows.size()),
        "narrow");
  }

  Html costliest() const {
    std::vector<const Overview::Query *> queries = plan.costliest();
    queries.resize(std::min(queries.size(), maxRows));
    double longest = 0;
    for (const Overview::Query *query : queries)
      longest = std::max(longest, std::max(query->writtenMs, query->plannedMs) *
                                      query->runsPerMinute);
    SmallVector<Html> rows;
    for (const Overview::Query *query : queries) {
      double written = query->writtenMs * query->runsPerMinute,
             planned = query->plannedMs * query->runsPerMinute;
      auto share = [&](double ms) { return longest > 0 ? ms / longest : 0; };
      rows.push_back(
          row({link(query->op), words::milliseconds(written),
               words::milliseconds(planned),
               bar("before", share(written)) + bar("after", share(planned))}));
    }
    return section("The costliest queries, in CPU a minute",
                   table("costliest", {"", "as written", "planned", ""}, rows),
                   "wide");
  }

  Html front() const {
    SmallVector<Html> rows;
    for (const auto &[latency, memory, isChosen] : plan.front)
      rows.push_back(row({isChosen ? "this plan" : "", latency, memory}));
    return rows.empty()
               ? ""
               : section("Plans that no other beats in both latency and memory",
                         table("resources", {"", "latency", "memory"}, rows));
  }

  Html stores() const {
    SmallVector<Html> rows;
    for (const Overview::Store *store : plan.largestStores())
      rows.push_back(row(
          {element("code", escaped(store->what)) +
               element("small",
                       (store->atIngestion ? "Built as data arrives"
                                           : "Built by queries, and kept") +
                           (store->levels.empty() ? "" : ": " + store->levels)),
           store->size, links(store->readers)}));
    return section("What is stored",
                   rows.empty()
                       ? element("p", "Nothing but samples is worth storing.")
                       : table("stores", {"", "size", "read by"}, rows));
  }

  Html guarantees() const {
    SmallVector<Html> items;
    for (Overview::Query query : plan.planned) {
      if (query.op.getGuarantee()->isExact())
        continue;
      Html &item = items.emplace_back(link(query.op) + " is " +
                                      escaped(query.guarantee) + ".");
      for (const auto &[label, text] : query.remarks)
        item += element("small", escaped(label + ": " + text), "warning");
    }
    if (size_t exact = plan.planned.size() - items.size())
      items.insert(items.begin(),
                   items.empty()
                       ? "Every answer is exact."
                       : words::count(exact, "answer is", "answers are") +
                             " exact.");
    llvm::append_range(items, llvm::map_range(plan.weakerMetrics, escaped));
    return section("Guarantees", list(items), "half");
  }

  Html assumptions() const {
    SmallVector<Html> changes, defaults;
    PlanOp summary = *ModuleOp(module).getOps<PlanOp>().begin();
    DenseMap<Attribute, pre::QueryOp> named;
    for (Overview::Query query : plan.planned)
      named[query.op.getQueryNameAttr()] = query.op;
    for (auto trial : summary->getAttrOfType<ArrayAttr>(whatIfAttrName)
                          .getAsRange<DictionaryAttr>()) {
      SmallVector<pre::QueryOp> changed;
      for (Attribute name : trial.getAs<ArrayAttr>("changed"))
        changed.push_back(named.at(name));
      changes.push_back(
          "If " + escaped(trial.getAs<StringAttr>("supposing")) + ", " +
          (changed.empty()
               ? "the plan would be the same."
               : element("b", words::count(changed.size(), "query", "queries") +
                                  " would get another plan") +
                     "." + element("small", links(changed))));
    }
    llvm::append_range(defaults, llvm::map_range(plan.assumptions, escaped));
    if (changes.empty())
      return section("Assumptions",
                     defaults.empty() ? element("p", "None.") : list(defaults),
                     "half");
    return section(
        "Assumptions that would change the plan",
        list(changes) +
            element("details",
                    element("summary",
                            words::count(defaults.size(), "default stands",
                                         "defaults stand") +
                                " in for what a workload file can state") +
                        list(defaults)),
        "half");
  }

  Html rejected() const {
    SmallVector<Html> items;
    for (pre::QueryOp query : plan.rejected)
      items.push_back(link(query) + ": " + escaped(*query.getRejected()));
    return items.empty() ? "" : section("Not planned", list(items));
  }

  static Html explorer() {
    Html legend;
    for (const PlanGraph::Kind &kind : PlanGraph::kinds())
      legend += element("span", kind.meaning.str(), kind.name);
    legend += element("span", "stored", "query stored");
    return formatv(
        "<section id=\"explorer\"><h2>The plan</h2><nav><input type=\"search\" "
        "id=\"search\" placeholder=\"Find a query\" aria-label=\"Find a "
        "query\"><div id=\"queries\"></div></nav><div><div "
        "class=\"legend\">{0}</div><div id=\"detail\"><noscript>The graph "
        "needs JavaScript.</noscript></div></div></section>\n",
        legend);
  }

  ModuleOp module;
  Overview plan;
  DenseMap<pre::QueryOp, size_t> positions;
};

} // namespace

void prepareHtmlReport(ModuleOp workload) {
  llvm::for_each(workload.getOps<pre::QueryOp>(), requestExplanation);
  workload->setAttr(whatIfAttrName, UnitAttr::get(workload.getContext()));
}

LogicalResult printHtmlReport(ModuleOp plan, ArrayRef<WeakerPlan> weaker,
                              raw_ostream &os) {
  return Page(plan, weaker).print(os);
}

} // namespace asap
