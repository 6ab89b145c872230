#include "tools/report/MeasuredTimes.h"

#include "dialects/pre/Duration.h"
#include "passes/frontend/Origin.h"
#include "passes/select/explain/Quantities.h"
#include "tools/report/Terminal.h"

namespace asap {

void printMeasuredTimes(mlir::ModuleOp module, bool listsAll,
                        llvm::raw_ostream &os) {
  struct Measured {
    pre::QueryOp query;
    /// In milliseconds.
    double run, aMinute;
  };
  std::vector<Measured> all;
  double total = 0;
  for (auto query : module.getOps<pre::QueryOp>())
    if (std::optional<double> seconds = measuredSecondsOf(query);
        seconds && query.getEvery()) {
      double run = *seconds * msPerSecond;
      all.push_back({query, run, run * msPerMinute / *query.getEvery()});
      total += all.back().aMinute;
    }
  if (!(total > 0))
    return;
  llvm::sort(all, [](Measured a, Measured b) {
    return a.aMinute == b.aMinute ? a.query->isBeforeInBlock(b.query)
                                  : a.aMinute > b.aMinute;
  });

  constexpr size_t fewQueries = 10;
  os << "\nMeasured by your server: " << words::number(total)
     << " ms a minute, in the queries that repeat";
  if (!listsAll && all.size() > fewQueries) {
    os << " (the costliest " << fewQueries << ")";
    all.resize(fewQueries);
  }
  os << '\n';
  llvm::SmallVector<terminal::Row> rows = {
      {"", "every", "ms a run", "ms a minute", "share"}};
  for (auto [query, run, aMinute] : all)
    rows.push_back({terminal::shortened(query.getQueryName(), 52),
                    formatDuration(*query.getEvery()), words::number(run),
                    words::number(aMinute),
                    words::number(100 * aMinute / total) + "%"});
  terminal::table(os, rows, "lrrrr");
}

} // namespace asap
