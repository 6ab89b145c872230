#include "tools/export/sql/Page.h"

#include "dialects/asap/TimeRange.h"
#include "tools/report/Overview.h"
#include "tools/report/Words.h"

#include "llvm/ADT/StringExtras.h"

using namespace mlir;
using llvm::formatv;

namespace asap {

/// Any text, on one line and with no markup.
static std::string plain(StringRef text) {
  std::string escaped;
  for (char c : text) {
    if (StringRef("\\`*[]<>|&~").contains(c))
      escaped += '\\';
    escaped += llvm::isASCII(c) && !llvm::isPrint(c) ? ' ' : c;
  }
  return escaped;
}

static void printSaving(PlanOp plan, raw_ostream &os) {
  auto cpu = [](DictionaryAttr usage, StringRef key) {
    return words::milliseconds(usage.getAs<FloatAttr>(key).getValueAsDouble() *
                               msPerMinute);
  };
  double cost = plan.getCost().convertToDouble(),
         baseline = plan.getBaseline().convertToDouble();
  if (cost > 0 && baseline >= 1.5 * cost)
    os << formatv("The plan is predicted to cost {0} times less than the "
                  "queries as written.",
                  words::number(baseline / cost));
  else
    os << formatv(
        "The plan is predicted to save {0}% of the cost of the queries as "
        "written.",
        words::number(baseline > 0 ? 100 * (1 - cost / baseline) : 0));
  os << formatv("\nEach minute they take {0} of CPU. The plan takes {1}, and "
                "{2} to keep up its tables.\n",
                cpu(plan.getBaselineUsage(), "query_cores"),
                cpu(plan.getUsage(), "query_cores"),
                cpu(plan.getUsage(), "ingest_cores"));
}

static void printQueries(ModuleOp plan, ArrayRef<QueryFile> files,
                         raw_ostream &os) {
  os << "\n## Queries\n\n| Query | File | Change | Answer |\n| --- | --- | --- "
        "| --- |\n";
  for (QueryFile file : files)
    os << formatv("| {0} | `{1}` | {2} | {3} |\n",
                  plain(file.query.getQueryName()), file.path,
                  file.isRewritten ? "rewritten" : "left as written",
                  plain(words::guarantee(file.query)));
  for (auto query : plan.getOps<pre::QueryOp>())
    if (query.getRejected())
      os << formatv("| {0} | none | not planned: {1} | |\n",
                    plain(query.getQueryName()), plain(*query.getRejected()));
}

static void printNotes(ModuleOp plan, raw_ostream &os) {
  std::string notes;
  for (StringRef assumption : (*plan.getOps<PlanOp>().begin())
                                  .getAssumptionsAttr()
                                  .getAsValueRange<StringAttr>())
    notes += "- Assumed: " + plain(assumption) + ".\n";
  for (auto query : plan.getOps<pre::QueryOp>())
    if (query.getNotes())
      for (StringRef note : query.getNotesAttr().getAsValueRange<StringAttr>())
        notes +=
            "- " + plain(query.getQueryName()) + ": " + plain(note) + ".\n";
  if (!notes.empty())
    os << "\n## Notes\n\n" << notes;
}

static void printTables(ArrayRef<StoredSource> sources, raw_ostream &os) {
  os << "\n## Tables\n\n| Table | Holds | Of | Kept for | Predicted size |\n"
        "| --- | --- | --- | --- | --- |\n";
  for (const StoredSource &source : sources)
    for (const sql::Rollup &rollup : source.rollups) {
      SmallVector<std::string> measures;
      for (sql::Rollup::Measure measure : rollup.measures)
        measures.push_back(toString(measure.panes.getFamily()) + " of " +
                           describeUpdate(measure.panes.getUpdate()));
      std::string holds =
          llvm::join(measures, ", ") + " " +
          pre::toString(PanesOp(rollup.measures[0].panes).getReduction());
      for (const sql::Rollup::Level &level : rollup.levels)
        os << formatv(
            "| `{0}` | {1} | {2} | {3} | {4} |\n", level.table, plain(holds),
            plain(pre::SourceOp(source.table).getSymName()),
            level.retention < forever ? formatDuration(level.retention)
                                      : "ever",
            words::bytes(level.predictedBytes));
    }
}

std::string writePage(ModuleOp plan, ArrayRef<QueryFile> queries,
                      ArrayRef<StoredSource> sources) {
  DictionaryAttr target = pre::Deployment::of(plan).target;
  auto textAt = [&](StringRef key) {
    auto text = target.getAs<StringAttr>(key);
    return text ? text.getValue().rtrim() : "";
  };
  std::string page;
  llvm::raw_string_ostream os(page);
  os << "# A plan for " << plain(textAt("name")) << "\n\n";
  if (llvm::none_of(queries, [](auto &file) { return file.isRewritten; })) {
    os << "No query is predicted to gain, so there is nothing to apply or "
          "undo.\n";
  } else {
    printSaving(*plan.getOps<PlanOp>().begin(), os);
    os << "\n## Apply\n\n"
       << (sources.empty() ? "Nothing is stored. Run each rewritten query in "
                             "place of its original."
                           : textAt("apply"))
       << "\n\n## Verify\n\nBefore you switch, run `verify.sql`, straight "
          "after any backfill or refresh. It runs each\nrewritten query beside "
          "its original, and fails if they differ. So can rows that arrive "
          "while\nit runs, and a tie at a `LIMIT`."
       << "\n\n## Undo\n\n"
       << (sources.empty() ? "Go back to the original queries."
                           : textAt("undo"))
       << '\n';
    if (!sources.empty())
      os << "\nA changed plan has tables of other names. Keep these files "
            "until "
            "you have undone this one.\n";
  }
  printQueries(plan, queries, os);
  if (!sources.empty())
    printTables(sources, os);
  printNotes(plan, os);
  return page;
}

} // namespace asap
