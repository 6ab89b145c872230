#include "tools/report/TextReport.h"

#include "tools/report/Overview.h"
#include "tools/report/Terminal.h"
#include "tools/report/Words.h"
#include "llvm/ADT/MapVector.h"

using namespace mlir;

namespace asap {
namespace {

using namespace terminal;

/// A workload with more queries gets the short report.
constexpr size_t maxQueriesInFull = 20;
constexpr size_t maxNames = 12;
/// What the short report lists.
constexpr size_t topQueries = 8, topStores = 4, topRemarks = 3;

class Report {
public:
  Report(Overview plan, bool listsAll, raw_ostream &os)
      : plan(std::move(plan)), listsAll(listsAll), os(os) {}

  void print() {
    bool isShort = !listsAll && plan.planned.size() + plan.rejected.size() >
                                    maxQueriesInFull;
    os << plan.count << '\n';
    if (!plan.planned.empty())
      printCost();
    isShort ? printShort() : printInFull();
  }

private:
  void printCost() {
    paragraph(os, "", plan.saving);
    paragraph(os, "", plan.runner);
    if (!plan.gap.empty())
      os << plan.gap << '\n';
    SmallVector<Row> rows = {{"Predicted", "as written", "planned"}};
    for (const auto &[name, written, planned, matters] : plan.resources)
      if (matters)
        rows.push_back({name, written, planned});
    os << '\n';
    table(os, rows, "lrr");
    if (plan.front.empty())
      return;
    os << "\nPlans that no other beats in both latency and memory\n";
    rows = {{"latency", "memory"}};
    for (const auto &[latency, memory, isChosen] : plan.front)
      rows.push_back({latency, memory, isChosen ? "this plan" : ""});
    table(os, rows, "rrl");
  }

  void printInFull() {
    if (!plan.planned.empty()) {
      printStores("Stored as samples arrive", /*atIngestion=*/true);
      if (!llvm::all_of(plan.stores,
                        std::mem_fn(&Overview::Store::atIngestion)))
        printStores("Built by queries, and kept between their runs", false);
      printShared();
      printQueries();
      printWeakerMetrics(plan.weakerMetrics);
    }
    if (!plan.rejected.empty())
      os << "\nNot planned\n";
    for (pre::QueryOp query : plan.rejected)
      paragraph(os, "  - ", rejection(query));
    if (plan.assumptions.empty())
      return;
    os << "\nAssumed, for cost only (a workload file can state the facts)\n";
    size_t shown = listsAll ? plan.assumptions.size() : maxNames;
    for (const std::string &text : ArrayRef(plan.assumptions).take_front(shown))
      paragraph(os, "  - ", text);
    if (plan.assumptions.size() > shown)
      os << "  and " << plan.assumptions.size() - shown
         << " more, which --all lists\n";
  }

  static std::string rejection(pre::QueryOp query) {
    return (query.getQueryName() + ": " + *query.getRejected()).str();
  }

  std::string names(ArrayRef<pre::QueryOp> queries) const {
    return listNames(queries, listsAll ? queries.size() : maxNames);
  }

  void printStores(StringRef heading, bool atIngestion) {
    os << '\n' << heading << '\n';
    auto stores = llvm::make_filter_range(plan.stores, [&](const auto &store) {
      return store.atIngestion == atIngestion;
    });
    if (stores.empty())
      os << "  nothing but samples\n";
    for (const Overview::Store &store : stores) {
      std::string label = "  " + store.name + "  ", indent(label.size(), ' ');
      paragraph(os, label, store.what);
      paragraph(os, indent + "size     ", store.size);
      if (!store.levels.empty())
        paragraph(os, indent + "panes    ", store.levels);
      paragraph(os, indent + "read by  ", names(store.readers));
    }
  }

  void printShared() {
    llvm::MapVector<std::string, size_t, std::map<std::string, unsigned>>
        counts;
    for (ArrayRef<pre::QueryOp> queries : plan.shared)
      ++counts[names(queries)];
    if (!counts.empty())
      os << "\nComputed once for queries that run together\n";
    for (auto &[list, count] : counts)
      paragraph(os, "  " + words::count(count, "value", "values") + " for ",
                list);
  }

  static Row rowOf(const Overview::Query &query) {
    return {pre::QueryOp(query.op).getQueryName().str(),
            query.every,
            words::milliseconds(query.writtenMs),
            words::milliseconds(query.plannedMs),
            query.reads,
            query.guarantee};
  }

  void printQueries() {
    SmallVector<Row> rows = {
        {"", "every", "as written", "planned", "reads", "guarantee"}};
    llvm::append_range(rows, llvm::map_range(plan.planned, rowOf));
    os << "\nQueries, with the CPU time of one run\n";
    table(os, rows, "lrrrll", [&](size_t row) {
      if (row > 0)
        for (const auto &[label, text] : plan.planned[row - 1].remarks)
          paragraph(os, "      " + label + ": ", text);
    });
  }

  void printWeakerMetrics(ArrayRef<std::string> sentences) {
    for (const std::string &sentence : sentences)
      paragraph(os << '\n', "", sentence);
  }

  void printShort() {
    if (!plan.planned.empty()) {
      printLargestStores();
      printCostliest();
      printWeakerMetrics(ArrayRef(plan.weakerMetrics).take_front());
    }
    std::vector<std::string> rejections, warnings;
    llvm::append_range(rejections, llvm::map_range(plan.rejected, rejection));
    for (Overview::Query &query : plan.planned)
      for (const auto &[label, text] : query.remarks)
        if (label == "warning")
          warnings.push_back(query.op.getQueryName().str() + ": " + text);
    printFirst("Not planned", rejections);
    printFirst("Warnings", warnings);
    printFirst("Assumed, for cost only", plan.assumptions);
    os << "\nFor more: --format html, --all to list everything, or --why "
          "QUERY.\n";
  }

  void printLargestStores() {
    std::vector<const Overview::Store *> stores = plan.largestStores();
    if (stores.empty()) {
      os << "\nNothing is stored but samples.\n";
      return;
    }
    os << "\nStored" << ofTotal(topStores, stores.size(), "largest") << '\n';
    SmallVector<Row> rows;
    for (const Overview::Store *store : ArrayRef(stores).take_front(topStores))
      rows.push_back({store->name, words::bytes(store->bytes),
                      words::count(store->readers.size(), "reader", "readers"),
                      shortened(store->what, 66)});
    table(os, rows, "lrrl");
  }

  void printCostliest() {
    std::vector<const Overview::Query *> queries = plan.costliest();
    os << "\nQueries" << ofTotal(topQueries, queries.size(), "costliest")
       << ", with the CPU time of one run\n";
    SmallVector<Row> rows = {{"", "every", "as written", "planned", "reads"}};
    for (const Overview::Query *query :
         ArrayRef(queries).take_front(topQueries)) {
      Row &row = rows.emplace_back(rowOf(*query));
      row[0] = shortened(row[0], 50);
      row[4] = shortened(row[4], 16);
    }
    table(os, rows, "lrrrl");
    if (size_t estimates = llvm::count_if(plan.planned, [](auto &query) {
          return !pre::QueryOp(query.op).getGuarantee()->isExact();
        }))
      os << "  " << words::count(estimates, "answer is", "answers are")
         << " estimated within target, and any others are exact.\n";
    else
      os << "  Every answer is exact.\n";
  }

  static std::string ofTotal(size_t shown, size_t total, StringRef which) {
    if (total <= shown)
      return "";
    return llvm::formatv(" (the {0} {1} of {2:N})", which, shown, total);
  }

  void printFirst(StringRef heading, ArrayRef<std::string> lines) {
    if (!lines.empty())
      os << '\n'
         << heading << ofTotal(topRemarks, lines.size(), "first") << '\n';
    for (const std::string &line : lines.take_front(topRemarks))
      os << "  - " << shortened(line, lineWidth - 4) << '\n';
  }

  Overview plan;
  bool listsAll;
  raw_ostream &os;
};

} // namespace

void printTextReport(ModuleOp plan, ArrayRef<WeakerPlan> weaker, bool listsAll,
                     raw_ostream &os) {
  Report(Overview(plan, weaker), listsAll, os).print();
}

} // namespace asap
