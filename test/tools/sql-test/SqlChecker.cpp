#include "test/tools/sql-test/SqlChecker.h"

#include "dialects/asap/Ops.h"
#include "dialects/support/Time.h"
#include "passes/frontend/sql/Schema.h"
#include "tools/check/TableWeights.h"
#include "tools/runtime/tables/TableRuntime.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/xxhash.h"

#include <random>

using namespace mlir;
using asap::runtime::spellRows;
using llvm::formatv;

namespace asap::test {

/// For a script that names no time: 2024-03-01T00:00:00Z.
constexpr int64_t defaultTime = 1'709'251'200'000;
constexpr StringRef checkedAlready = "it has been checked";

static std::string withParameters(std::string text, ArrayAttr values) {
  for (size_t number = values ? values.size() : 0; number > 0; --number) {
    std::string name = "$" + std::to_string(number);
    std::string literal =
        formatv("'{0}'", cast<StringAttr>(values[number - 1]).getValue());
    for (size_t at; (at = text.find(name)) != std::string::npos;)
      text.replace(at, name.size(), literal);
  }
  return text;
}

/// Rejects each query that an earlier plan has run with the same ops, unless it
/// may share a value with another. Returns whether any is left.
static bool keepNewQueries(ModuleOp plan, DenseSet<size_t> &seen) {
  DenseMap<Value, size_t> hashes;
  bool isAnyNew = false, isAnyShared = false;
  SmallVector<pre::QueryOp> known;
  for (Operation &op : plan.getOps()) {
    size_t hash = llvm::hash_combine(op.getName(), op.getAttrDictionary());
    auto query = dyn_cast<pre::QueryOp>(op);
    if (query)
      hash = llvm::hash_value(query.getQueryName());
    for (Value input : op.getOperands())
      hash = llvm::hash_combine(hash, hashes.lookup(input));
    if (op.getNumResults() == 1)
      hashes[op.getResult(0)] = hash;
    isAnyShared |= isa<MaterializeOp>(op) && !panesOf(op.getResult(0));
    if (!query || !query.getInput())
      continue;
    bool isNew = seen.insert(hash >> 1).second;
    isAnyNew |= isNew;
    if (!isNew)
      known.push_back(query);
  }
  if (!isAnyShared)
    for (pre::QueryOp query : known)
      query.reject(checkedAlready);
  return isAnyNew;
}

tl::expected<SqlChecker, std::string>
SqlChecker::create(const SqlScript &script, TestPlanner &planner, Tally &tally,
                   Options options) {
  auto database = tables::Database::open(/*threads=*/1);
  if (!database)
    return tl::unexpected(database.error());
  for (const auto &[place, text] : script.setup)
    if (Status status = database->execute(text); !status)
      return fail("{0}: {1}", place, status.error());
  auto oracle = Oracle::create(*database);
  if (!oracle)
    return tl::unexpected(oracle.error());
  for (const sql::Table &table : script.tables)
    if (auto time = sql::toSchema(&planner.getContext(), table).getTime())
      if (Status status = oracle->hideLaterRows(table.name, time.getName());
          !status)
        return tl::unexpected(status.error());
  return SqlChecker(script, planner, tally, options, *database, *oracle);
}

tl::unexpected<std::string> SqlChecker::blame(size_t query,
                                              StringRef why) const {
  return fail("{0}: the query {1}\n{2}", queries[query].place, why,
              queries[query].text);
}

tl::expected<SqlChecker::Outcomes, std::string>
SqlChecker::run(ModuleOp module) {
  std::vector<runtime::Schedule> schedules = script.schedules;
  if (schedules.empty())
    schedules.push_back(runtime::Schedule::atInstants({defaultTime}));
  Outcomes outcomes;
  auto keep = [&](const tables::Evaluation &evaluation) {
    outcomes.emplace(When(evaluation.query, evaluation.time),
                     evaluation.result);
  };
  for (const runtime::Schedule &schedule : schedules) {
    auto statistics = tables::replay(module, database, schedule, {keep});
    if (!statistics)
      return fail("{0}: the workload cannot run: {1}", queries.front().place,
                  statistics.error());
    tally.panesMerged += statistics->panesMerged;
  }
  return outcomes;
}

Status SqlChecker::checkStated(size_t query, const Outcome &last) const {
  if (!queries[query].mayFail && queries[query].fails == last.has_value())
    return blame(query, last ? "must fail, and does not in DuckDB"
                             : "fails in DuckDB: " + last.error());
  if (!last)
    return {};
  const auto &[columns, rows] = *last;
  if (options.print)
    llvm::outs() << queries[query].place << ": " << spellRows(rows) << '\n';
  if (const auto &stated = queries[query].returns) {
    auto sorted = [](StringRef text) {
      auto parts = llvm::to_vector(llvm::split(text, "; "));
      llvm::sort(parts);
      return parts;
    };
    if (sorted(*stated) != sorted(spellRows(rows)))
      return blame(query, "returns " + spellRows(rows) +
                              " in DuckDB, and not " + *stated);
  }
  for (size_t i = 0; options.requireRows && i < columns.size(); ++i)
    if (llvm::all_of(rows, [&](auto &row) { return row[i].isNull(); }))
      return blame(query, "has no value in '" + columns[i] + "'");
  return {};
}

Status SqlChecker::askOracle(ModuleOp written, const Outcomes &unplanned) {
  std::vector<const Outcome *> last(queries.size());
  for (When when : llvm::make_first_range(unplanned))
    last[when.first] =
        &(expected[when] = oracle.run(texts[when.first], when.second));
  for (auto [index, query] : llvm::enumerate(written.getOps<pre::QueryOp>())) {
    if (!query.getRejected() && !last[index])
      return blame(index, "never runs");
    Status status =
        checkStated(index, last[index] ? *last[index]
                                       : oracle.run(texts[index], defaultTime));
    if (!status)
      return status;
    if (query.getRejected() && !queries[index].fails)
      return blame(index, "is rejected: " + query.getRejected()->str());
  }
  return {};
}

tl::expected<runtime::Comparison, std::string>
SqlChecker::compareOne(When when, const Outcome &found,
                       const runtime::Guarantee &guarantee) {
  const Outcome &wanted = expected.at(when);
  if (!found || !wanted)
    return runtime::compareFailures(found, wanted);
  std::tuple key(when, guarantee.metric, guarantee.error);
  if (!answers.contains(key)) {
    auto answer =
        oracle.widen(texts[when.first], when.second, *wanted, guarantee);
    if (!answer)
      return fail("cannot be checked: {0}", answer.error());
    answers.emplace(key, std::move(*answer));
  }
  return compare(*found, answers.at(key), guarantee);
}

tl::expected<SqlChecker::Compare, std::string>
SqlChecker::compareByNorm(size_t query, pre::QueryOp planned) {
  // Only the normal form has a top-k. Its exact plans meet DuckDB elsewhere.
  Module copy = planner.normalize(asWritten);
  auto all = llvm::to_vector(copy->getOps<pre::QueryOp>());
  for (pre::QueryOp other : all)
    if (other != all[query])
      other.reject("it is not being checked");
  auto check = runtime::TableWeights::widen(all[query], planned);
  if (!check)
    return tl::unexpected(check.error());
  return run(*copy).map([&](Outcomes weights) -> Compare {
    return [this, check = *check,
            weights = std::move(weights)](When when, const Outcome &found,
                                          const runtime::Guarantee &guarantee)
               -> tl::expected<runtime::Comparison, std::string> {
      const Outcome &exact = weights.find(when)->second;
      if (!found || !exact)
        return compareOne(when, found, {});
      return check.compare(*found, *exact, guarantee);
    };
  });
}

Status SqlChecker::compareAll(ModuleOp module, const Outcomes &found) {
  auto times = llvm::to_vector_of<When>(llvm::make_first_range(found));
  times.erase(llvm::unique(times), times.end());
  auto ops = llvm::to_vector(module.getOps<pre::QueryOp>());
  auto isDue = [&](When when) {
    return ops[when.first].getRejected() != checkedAlready;
  };
  if (!llvm::equal(times, llvm::make_filter_range(
                              llvm::make_first_range(expected), isDue)))
    return fail("the plan runs other queries, or at other times");
  for (auto [index, query] : llvm::enumerate(module.getOps<pre::QueryOp>())) {
    if (query.getRejected() == checkedAlready)
      continue;
    runtime::QueryCheck check = runtime::startCheck(query);
    tl::expected<Compare, std::string> compare =
        Compare(std::bind_front(&SqlChecker::compareOne, this));
    if (runtime::isShareOfNorm(check.guarantee.metric))
      compare = compareByNorm(index, query);
    if (!compare)
      return blame(index, "cannot be checked: " + compare.error());
    for (const auto &[when, outcome] : found) {
      if (when.first != index)
        continue;
      std::string at = "at " + formatTime(when.second) + " ";
      auto comparison = (*compare)(when, outcome, check.guarantee);
      if (!comparison)
        return blame(index, at + comparison.error());
      if (comparison->misses > 0)
        comparison->firstMiss.insert(0, at);
      check.add(*comparison);
    }
    if (Status status = tally.addQuery(check); !status)
      return blame(index, status.error());
  }
  return {};
}

Status SqlChecker::check(ArrayRef<SqlScript::Query> workload) {
  queries = workload;
  expected.clear();
  answers.clear();
  Module written = planner.lower(
      script.printWorkload(workload, planner.getContext()), "workload.mlir");
  if (!written)
    return fail("the workload is not valid");
  asWritten = *written;
  texts.clear();
  for (auto [query, op] : llvm::zip(workload, written->getOps<pre::QueryOp>()))
    texts.push_back(withParameters(query.text, op.getParametersAttr()));
  auto unplanned = run(*written);
  if (unplanned)
    if (Status status = askOracle(*written, *unplanned); !status)
      return status;
  auto judge = [&](ModuleOp module, const auto &outcomes, StringRef what) {
    return outcomes
        .and_then(
            [&](const Outcomes &found) { return compareAll(module, found); })
        .map_error([&](const std::string &why) {
          return formatv("{0}\n{1}:\n{2}", why, what, module).str();
        });
  };
  if (Status status = judge(*written, unplanned, "unplanned"); !status)
    return status;

  std::vector<Module> plans;
  if (!options.unplanned && !expected.empty()) {
    auto found = planner.everyPlan(*written);
    if (failed(found))
      return blame(0, "is in a workload that cannot be planned");
    plans = std::move(*found);
  }
  if (options.mostPlans > 0 && plans.size() > options.mostPlans) {
    std::mt19937_64 random(llvm::xxh3_64bits(workload.front().text));
    for (size_t i = 1; i < options.mostPlans; ++i)
      std::swap(plans[i], plans[i + random() % (plans.size() - i)]);
    plans.resize(options.mostPlans);
  }
  DenseSet<size_t> seen;
  llvm::erase_if(plans, [&](const Module &plan) {
    return !keepNewQueries(plan.get(), seen);
  });
  for (Module &plan : plans)
    if (Status status = judge(*plan, run(*plan), "the plan"); !status)
      return status;
  tally.addWorkload(plans);
  return {};
}

} // namespace asap::test
