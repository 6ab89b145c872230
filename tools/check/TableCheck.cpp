#include "tools/check/TableCheck.h"

#include "dialects/pre/Expr.h"
#include "dialects/support/Time.h"
#include "passes/target/sql/Emitter.h"
#include "tools/check/Answer.h"
#include "tools/check/QueryColumns.h"
#include "tools/check/TableWeights.h"

using namespace mlir;
using asap::runtime::Answer, asap::runtime::Comparison;

namespace asap::tables {
namespace {

using Result = runtime::RowsOrError;
using Columns = llvm::SmallDenseSet<pre::ColumnAttr>;

} // namespace

std::vector<bool> findEstimates(pre::QueryOp query) {
  DenseMap<Operation *, Columns> estimates;
  auto visit = [&](Operation *op) {
    SmallVector<pre::ColumnAttr> outputs =
        pre::schemaOf(op->getResult(0)).getColumns();
    Columns read, found;
    for (mlir::Value input : op->getOperands()) {
      const Columns &its = estimates[input.getDefiningOp()];
      read.insert_range(its);
      if (isa<pre::ConcatOp, pre::SetOp>(op))
        for (auto [output, column] :
             llvm::zip(outputs, pre::schemaOf(input).getColumns()))
          if (its.contains(column))
            found.insert(output);
    }
    auto readsEstimate = [&](Attribute expr) {
      return pre::anyPart(cast<pre::ExprAttr>(expr), [&](pre::ExprAttr part) {
        if (part.getKind() == pre::ExprKind::Scalar)
          return !estimates[op->getOperand(1 + part.getScalarIndex())
                                .getDefiningOp()]
                      .empty();
        return part.asColumn() && read.contains(part.asColumn());
      });
    };
    if (isa<SummaryEstimateOp>(op)) {
      found.insert(outputs.back());
    } else if (auto project = dyn_cast<pre::ProjectOp>(op)) {
      for (auto [output, expr] : llvm::zip(outputs, project.getExprs()))
        if (readsEstimate(expr))
          found.insert(output);
    } else if (!isa<pre::ConcatOp, pre::SetOp>(op)) {
      found.insert_range(llvm::make_filter_range(
          outputs, [&](auto column) { return read.contains(column); }));
      op->getAttrDictionary().walk([&](pre::MeasureAttr measure) {
        if (llvm::any_of(measure.getArguments(), readsEstimate))
          found.insert(measure.getOutput());
      });
    }
    estimates[op] = std::move(found);
  };
  Operation *root = query.getInput().getDefiningOp();
  visitInputsFirst(
      root, [&](Operation *op) { return estimates.contains(op); }, visit);
  std::vector<bool> isEstimate;
  for (pre::ColumnAttr column : pre::schemaOf(query.getInput()).getColumns())
    isEstimate.push_back(estimates[root].contains(column));
  return isEstimate;
}

namespace {

pre::QueryOp queryAt(ModuleOp module, size_t index) {
  return *std::next(module.getOps<pre::QueryOp>().begin(), ptrdiff_t(index));
}

/// What a query's outermost ORDER BY and LIMIT do.
struct Ending {
  bool isSorted = false, isLimited = false;
  size_t offset = 0;
  /// The sort keys' places, after the query's own columns.
  std::vector<size_t> keys;
};

/// Makes `query` output all its rows, and its sort keys as further columns.
Ending unlimit(pre::QueryOp query) {
  Ending ending;
  auto [op, columns] =
      runtime::traceColumns(query.getInput(), [&](Operation *next) {
        auto limit = dyn_cast<pre::LimitOp>(next);
        if (!limit || limit.getPartition() || ending.isLimited)
          return false;
        ending.offset = limit.getSkip().value_or(0);
        return ending.isLimited = true;
      });
  if (auto sort = dyn_cast<pre::SortOp>(op); sort && !sort.getPartition()) {
    ending.isSorted = true;
    for (auto key : sort.getKeys().getAsRange<pre::SortKeyAttr>()) {
      ending.keys.push_back(columns.size());
      columns.push_back(pre::makeColumn(key.getColumn()));
    }
  }
  runtime::outputColumns(query, op->getResult(0), columns);
  return ending;
}

pre::MeasureAttr withCall(pre::MeasureAttr measure, StringRef name,
                          ArrayRef<pre::ExprAttr> arguments) {
  return pre::MeasureAttr::get(measure.getContext(), name, arguments,
                               measure.getDistinct(), measure.getFilter(),
                               measure.getOutput());
}

/// Makes each quantile's q greater by `shift`.
void shiftQuantiles(ModuleOp module, double shift) {
  MLIRContext *context = module.getContext();
  for (auto op : module.getOps<pre::AggregateOp>())
    op.setMeasuresAttr(ArrayAttr::get(
        context, llvm::map_to_vector(
                     op.getMeasures().getAsRange<pre::MeasureAttr>(),
                     [&](pre::MeasureAttr measure) -> Attribute {
                       if (!measure.getName().starts_with("quantile"))
                         return measure;
                       ArrayRef<pre::ExprAttr> given = measure.getArguments();
                       double q = std::clamp(
                           given[1].asNumber().value_or(0) + shift, 0.0, 1.0);
                       return withCall(measure, measure.getName(),
                                       {given[0], pre::makeNumber(context, q)});
                     })));
}

/// Gives rows that tie the same number, so that a cap on it keeps them all.
void rankTies(ModuleOp module) {
  for (auto op : module.getOps<pre::WindowOp>())
    if (op.getFunction().getName() == "row_number")
      op.setFunctionAttr(withCall(op.getFunction(), "rank", {}));
}

class Checker {
public:
  Checker(ModuleOp written, ModuleOp normalized, const Database &database)
      : normalized(normalized), database(database), unlimited(written.clone()) {
    for (auto query : unlimited->getOps<pre::QueryOp>())
      endings.push_back(sql::isRelational(query) ? unlimit(query) : Ending());
    tied = unlimited->clone();
    rankTies(*tied);
  }

  /// Comes before `compare` for a query whose error is l1 or l2.
  Status prepareWeights(size_t query, pre::QueryOp planned);
  Comparison compare(const Evaluation &found, const Result &expected,
                     pre::QueryOp planned, const runtime::Guarantee &guarantee);

private:
  Comparison compareRows(const Evaluation &found, const Result &expected,
                         const std::vector<bool> &isEstimate,
                         const runtime::Guarantee &guarantee);
  Comparison compareRanks(const Evaluation &found, Answer &answer,
                          runtime::Guarantee guarantee);
  Result run(ModuleOp module, const Evaluation &like, bool keepsTies = false);

  ModuleOp normalized;
  const Database &database;
  /// The workload as written after `unlimit`, and then after `rankTies` or
  /// `shiftQuantiles`.
  OwningOpRef<ModuleOp> unlimited, tied;
  std::map<double, OwningOpRef<ModuleOp>> shifted;
  std::vector<Ending> endings;
  std::map<size_t, std::pair<OwningOpRef<ModuleOp>, runtime::TableWeights>>
      weights;
};

Status Checker::prepareWeights(size_t query, pre::QueryOp planned) {
  OwningOpRef<ModuleOp> copy = normalized.clone();
  return runtime::TableWeights::widen(queryAt(*copy, query), planned)
      .map([&](const runtime::TableWeights &check) {
        weights.try_emplace(query, std::move(copy), check);
      });
}

Result Checker::run(ModuleOp module, const Evaluation &like, bool keepsTies) {
  return sql::emitQuery(queryAt(module, like.query),
                        {.profile = sql::duckDBProfile(),
                         .now = like.time * 1000,
                         .keepsTies = keepsTies})
      .and_then([&](const std::string &statement) {
        return database.query(statement);
      });
}

/// Tries narrower bounds first, to report how small the error is.
Comparison Checker::compareRanks(const Evaluation &found, Answer &answer,
                                 runtime::Guarantee guarantee) {
  auto rowsAt = [&](double shift) {
    OwningOpRef<ModuleOp> &module = shifted[shift];
    if (!module)
      shiftQuantiles(*(module = unlimited->clone()), shift);
    return run(*module, found).value_or(Rows()).rows;
  };
  Comparison ranks;
  double whole = guarantee.error;
  for (double share : {0.25, 0.5, 1.0}) {
    guarantee.error = share * whole;
    answer.setRankBounds(rowsAt(-guarantee.error), rowsAt(guarantee.error));
    ranks = runtime::compare(*found.result, answer, guarantee);
    if (ranks.misses == 0)
      break;
  }
  return ranks;
}

Comparison Checker::compareRows(const Evaluation &found, const Result &expected,
                                const std::vector<bool> &isEstimate,
                                const runtime::Guarantee &guarantee) {
  if (!found.result || !expected)
    return runtime::compareFailures(found.result, expected);
  auto against = [&](Answer answer) {
    // A plan written by hand may name its columns as it likes.
    if (answer.written.columns.size() == isEstimate.size())
      answer.written.columns = found.result->columns;
    answer.isEstimate = isEstimate;
    answer.isEstimate.resize(answer.written.columns.size());
    return guarantee.metric == ErrorMetric::Rank
               ? compareRanks(found, answer, guarantee)
               : runtime::compare(*found.result, answer, guarantee);
  };

  // The very rows of the query as written need no further query.
  const Ending &ending = endings[found.query];
  Answer same(*expected, expected->rows, 0, {});
  for (auto [place, row] : llvm::enumerate(same.rows))
    row.tie = ending.isSorted ? place : 0;
  Comparison outcome = against(std::move(same));
  if (outcome.misses == 0)
    return outcome;
  // But rows whose sort keys tie may swap, also across the limit.
  Result all = run(*unlimited, found);
  if (!all)
    return outcome;
  size_t count = all->rows.size();
  outcome =
      against({*expected, std::move(all->rows), ending.offset, ending.keys});
  if (outcome.unmatched == 0)
    return outcome;
  // And so may the rows that tie at an inner limit.
  all = run(*tied, found, /*keepsTies=*/true);
  if (!all || all->rows.size() <= count)
    return outcome;
  return against({*expected, std::move(all->rows), 0, {}});
}

Comparison Checker::compare(const Evaluation &found, const Result &expected,
                            pre::QueryOp planned,
                            const runtime::Guarantee &guarantee) {
  std::vector<bool> isEstimate = findEstimates(planned);
  if (!weights.contains(found.query) || !found.result)
    return compareRows(found, expected, isEstimate, guarantee);
  if (Comparison exact =
          compareRows({found.query, found.time, run(normalized, found)},
                      expected, std::vector<bool>(isEstimate.size()), {});
      exact.misses > 0)
    return exact;
  auto &[widened, check] = weights.at(found.query);
  Result all = run(*widened, found);
  return all ? check.compare(*found.result, *all, guarantee)
             : runtime::compareFailures(found.result, all);
}

} // namespace

tl::expected<PlanCheck, std::string>
check(ModuleOp written, ModuleOp normalized, ModuleOp plan,
      const Database &database, const runtime::Schedule &schedule,
      const Observer &ofWritten, const Observer &ofPlan) {
  auto queries = llvm::to_vector(plan.getOps<pre::QueryOp>());
  PlanCheck outcome;
  Checker checker(written, normalized, database);
  for (auto [index, query] : llvm::enumerate(queries)) {
    outcome.queries.push_back(runtime::startCheck(query));
    if (sql::isRelational(query) &&
        runtime::isShareOfNorm(outcome.queries.back().guarantee.metric))
      if (Status status = checker.prepareWeights(index, query); !status)
        return tl::unexpected(
            ("cannot check '" + query.getQueryName() + "': " + status.error())
                .str());
  }

  auto replayWith = [&](ModuleOp module, Observer observer, auto take) {
    observer.onEvaluation =
        [take, next = observer.onEvaluation](const Evaluation &evaluation) {
          take(evaluation);
          if (next)
            next(evaluation);
        };
    return replay(module, database, schedule, observer);
  };
  std::map<std::pair<size_t, int64_t>, Result> expected;
  auto unplanned = replayWith(written, ofWritten, [&](const Evaluation &found) {
    expected.emplace(std::pair(found.query, found.time), found.result);
  });
  if (!unplanned)
    return tl::unexpected(unplanned.error());
  auto planned = replayWith(plan, ofPlan, [&](const Evaluation &found) {
    runtime::QueryCheck &query = outcome.queries[found.query];
    auto wanted = expected.extract({found.query, found.time});
    Comparison comparison =
        wanted ? checker.compare(found, wanted.mapped(), queries[found.query],
                                 query.guarantee)
               : Comparison::mismatch("only the plan evaluated the query");
    if (comparison.misses > 0)
      comparison.firstMiss.insert(0, "at " + formatTime(found.time) + ": ");
    query.add(comparison);
  });
  if (!planned)
    return tl::unexpected(planned.error());
  for (const auto &[when, result] : expected)
    outcome.queries[when.first].add(
        Comparison::mismatch("the plan did not evaluate the query"));
  outcome.planned = *planned;
  outcome.unplanned = *unplanned;
  return outcome;
}

} // namespace asap::tables
