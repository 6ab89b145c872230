// `asap plan`: plans a workload and prints the plan.

#include "passes/export/PlanJson.h"
#include "passes/select/explain/Explanation.h"
#include "tools/asap/Output.h"
#include "tools/asap/Session.h"
#include "tools/report/HtmlReport.h"
#include "tools/report/MeasuredTimes.h"
#include "tools/report/PlanGraph.h"
#include "tools/report/Terminal.h"
#include "tools/report/TextReport.h"
#include "tools/report/WeakerMetrics.h"
#include "tools/report/WhyReport.h"

namespace asap {
namespace {
class PlanCommand : public Command {
public:
  void addFlags(Flags &flags) override {
    flags.addChoice("--format", {"text", "html", "dot", "json", "mlir"},
                    "A report (text by default), or the plan as a graph, a "
                    "plan file or IR",
                    format);
    flags.addSwitch("--all", "List everything in the text report, however long",
                    listsAll);
    flags.addList("--why", "QUERY",
                  "Print a query's candidates and what became of each", asked);
    flags.addChoice("--search", {"optimal", "exhaustive"},
                    "exhaustive tries every plan, to check the solver", search);
    output.addFlag(flags);
    session.addFlags(flags);
    session.addPrometheusFlags(flags);
  }

  Usage checkUsage() const override {
    if (format != "text" && (listsAll || !asked.empty()))
      return tl::unexpected((listsAll ? "--all" : "--why") +
                            std::string(" needs --format text"));
    return session.checkUsage();
  }

  mlir::LogicalResult run() override {
    if (failed(session.load()))
      return mlir::failure();
    auto explained = findAsked();
    if (!explained)
      return reportFailure(explained.error());
    llvm::for_each(*explained, requestExplanation);
    std::string text;
    llvm::raw_string_ostream os(text);
    if (failed(session.getTarget() == TargetKind::Prometheus
                   ? printForPrometheus(*explained, os)
                   : print(*explained, os)))
      return mlir::failure();
    if (format == "text" && asked.empty())
      printMeasuredTimes(session.getModule(), listsAll, os);
    if (failed(output.write(text)))
      return mlir::failure();
    return session.finish();
  }

private:
  solver::Search getSearch() const {
    return search == "exhaustive" ? solver::Search::Exhaustive
                                  : solver::Search::Optimal;
  }

  mlir::LogicalResult print(llvm::ArrayRef<pre::QueryOp> explained,
                            llvm::raw_ostream &os) {
    std::vector<WeakerPlan> weaker;
    if (asked.empty() && (format == "text" || format == "html"))
      weaker = tryWeakerMetrics(session.getModule(), session.getPlanner());
    if (format == "html")
      prepareHtmlReport(session.getModule());
    if (failed(session.plan(getSearch())))
      return mlir::failure();

    if (!explained.empty())
      printWhy(session.getModule(), explained, os);
    else if (format == "text")
      printTextReport(session.getModule(), weaker, listsAll, os);
    else if (format == "mlir")
      os << session.printModule();
    else if (format == "dot")
      printDot(PlanGraph(session.getModule()), os);
    else if (failed(format == "html"
                        ? printHtmlReport(session.getModule(), weaker, os)
                        : exportJson(session.getModule(), os)))
      return mlir::failure();
    return mlir::success();
  }

  mlir::LogicalResult printForPrometheus(llvm::ArrayRef<pre::QueryOp> explained,
                                         llvm::raw_ostream &os) {
    if (format != "text")
      return reportFailure(
          "a plan for Prometheus has no " + format +
          " form: it is the rule files that 'asap export' writes");
    auto outcome = session.planForPrometheus(getSearch());
    if (failed(outcome))
      return mlir::failure();
    if (explained.empty())
      prometheus::printOverview(*outcome, listsAll, os);
    else
      prometheus::printWhy(*outcome, session.getModule(), explained, os);
    return mlir::success();
  }

  tl::expected<std::vector<pre::QueryOp>, std::string> findAsked() {
    std::vector<pre::QueryOp> queries, found;
    llvm::append_range(queries, session.getModule().getOps<pre::QueryOp>());
    std::vector<llvm::StringRef> names;
    names.reserve(queries.size());
    for (pre::QueryOp query : queries)
      names.push_back(query.getQueryName());
    for (const std::string &name : asked) {
      auto at = llvm::find(names, name);
      if (at == names.end())
        return tl::unexpected(
            "--why: no query is named " + quote(name) + "; " +
            terminal::shortened(suggest(name, names), 2 * terminal::lineWidth));
      found.push_back(queries[at - names.begin()]);
    }
    return found;
  }

  Session session;
  Output output;
  std::string format = "text", search = "optimal";
  std::vector<std::string> asked;
  bool listsAll = false;
};
} // namespace

std::unique_ptr<Command> createPlanCommand() {
  return std::make_unique<PlanCommand>();
}

} // namespace asap
