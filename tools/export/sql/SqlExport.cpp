#include "tools/export/sql/SqlExport.h"

#include "dialects/asap/accuracy/Guarantee.h"
#include "dialects/pre/Facts.h"
#include "passes/frontend/sql/Constructs.h"
#include "tools/export/sql/Page.h"
#include "tools/export/sql/Verify.h"
#include "tools/report/TextReport.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"

using namespace mlir;

namespace asap {
namespace {

bool isNameCharacter(char c) { return llvm::isAlnum(c) || c == '_'; }

/// A path that any file system takes, and that is not among `taken`.
std::string pathFor(StringRef queryName, llvm::StringSet<> &taken) {
  constexpr size_t maxLength = 100;
  std::string stem = queryName.take_front(maxLength).str();
  std::ranges::replace_if(stem, std::not_fn(isNameCharacter), '_');
  std::string name = stem;
  for (unsigned n = 2; !taken.insert(StringRef(name).lower()).second; ++n)
    name = stem + "-" + std::to_string(n);
  return "queries/" + name + ".sql";
}

/// Only what is stored or estimated can be cheaper than the engine's own plan.
bool isRewritten(pre::QueryOp query) {
  return !query.getText() ||
         anyUpstream(query.getInput(),
                     llvm::IsaPred<MaterializeOp, SummaryEstimateOp>);
}

/// A SELECT that names only the columns that it needs, and that fails in a time
/// zone where it would be wrong.
sql::Emitted emitChecked(pre::QueryOp query, sql::Environment environment) {
  Reads reads;
  reads.add(query, environment.profile);
  environment.columnsRead = &reads.columns;
  environment.scanCondition = reads.checkZones(environment.profile);
  return sql::emitQuery(query, environment);
}

/// The part of verify.sql for `query`, which is `written` before planning.
std::string verifying(const QueryFile &file, pre::QueryOp written,
                      const std::string &rewritten,
                      const sql::Profile &profile) {
  if (sql::constructsOf(written.getText().value_or("")).contains("placeholder"))
    return "-- " + file.path + " is not compared: it takes parameters.\n";
  std::optional<std::string> text = runnableTextOf(written, profile);
  sql::Emitted original =
      text ? *text
           : emitChecked(written, {.profile = profile, .isExported = true});
  sql::Emitted statement = original.and_then([&](const std::string &select) {
    return writeComparison(file.query, select, rewritten, profile);
  });
  if (!statement)
    return "-- " + file.path + " is not compared: the profile lacks the SQL.\n";
  return "-- " + file.path + ", against " +
         (text ? "its own text" : "an exact translation of its text") + ".\n" +
         *statement;
}

} // namespace

FailureOr<Export> exportToSql(ModuleOp plan, const ScriptOptions &options,
                              function_ref<LogicalResult()> planIt) {
  DictionaryAttr target = pre::Deployment::of(plan).target;
  sql::Profile profile = sql::Profile::of(target);
  auto refuse = [&](const Twine &why) -> LogicalResult {
    return emitError(UnknownLoc::get(plan.getContext()), why);
  };
  auto parts = target.getAs<ArrayAttr>(
      options.cluster.empty() ? "scripts" : "cluster_scripts");
  if (!parts && !options.cluster.empty())
    return refuse("--cluster: the profile of " + profile.name +
                  " has no cluster form");
  OwningOpRef<ModuleOp> unplanned = plan.clone();
  if (failed(planIt()))
    return failure();

  sql::Environment environment{.profile = profile, .isExported = true};
  auto sources = nameStores(plan, environment);
  if (!sources)
    return refuse(sources.error());
  Export made;
  llvm::StringMap<pre::QueryOp> written;
  for (auto query : unplanned->getOps<pre::QueryOp>())
    written[query.getQueryName()] = query;
  std::vector<QueryFile> queries;
  Reads ofQueries;
  llvm::StringSet<> taken;
  for (auto query : plan.getOps<pre::QueryOp>()) {
    if (!query.getInput())
      continue;
    const QueryFile &file = queries.emplace_back(
        query, pathFor(query.getQueryName(), taken), isRewritten(query));
    if (!file.isRewritten) {
      made.files[file.path] = query.getText()->rtrim().str() + "\n";
      continue;
    }
    sql::Emitted select = emitChecked(query, environment);
    if (!select)
      return query.emitError("cannot export '")
             << query.getQueryName() << "': " << select.error();
    ofQueries.add(query, profile);
    made.files[file.path] = *select + ";\n";
    std::string &verify = made.files["verify.sql"];
    verify += (verify.empty() ? "" : "\n") +
              verifying(file, written[query.getQueryName()], *select, profile);
  }

  if (!sources->empty()) {
    auto scripts =
        fillScripts(parts, *sources, ofQueries, environment, options);
    if (!scripts)
      return refuse(scripts.error());
    // A profile's own verify.sql wins.
    scripts->merge(made.files);
    made.files = std::move(*scripts);
  }
  made.files["README.md"] = writePage(plan, queries, *sources);
  llvm::raw_string_ostream report(made.report);
  printTextReport(plan, /*weaker=*/{}, /*listsAll=*/false, report);
  return made;
}

} // namespace asap
